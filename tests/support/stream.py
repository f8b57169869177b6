"""A network camera on loopback, which can be unplugged, frozen, and shown something else."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from tests.support.pictures import handheld


class StreamCamera:
    def __init__(self, picture):
        self.state = "working"
        self.show(picture)
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    camera._serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/camera.mjpg"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def show(self, picture):
        random = np.random.default_rng(0)
        shaken = [handheld(picture, random)[..., ::-1] for _ in range(3)]
        self.frames = [cv2.imencode(".jpg", frame)[1].tobytes() for frame in shaken]

    def _serve(self, request):
        if self.state == "unplugged":
            return
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for number in range(20_000):
            if self.state == "unplugged":
                return
            if self.state in ("working", "repeating"):
                frame = self.frames[number % 3 if self.state == "working" else 0]
                head = (
                    f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame)}\r\n\r\n"
                )
                request.wfile.write(head.encode() + frame + b"\r\n")
            time.sleep(0.06)

    def close(self):
        self.state = "unplugged"
        self._server.shutdown()
        self._server.server_close()
