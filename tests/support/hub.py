"""A model hub on loopback. It serves one model from a folder, and can stall part of the way."""

import hashlib
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "1" * 40


class Hub:
    def __init__(self, name, folder):
        self._name, self._files = name, {path.name: path.read_bytes() for path in folder.iterdir()}
        self._hashes = {
            file: hashlib.sha256(data).hexdigest() for file, data in self._files.items()
        }
        self.head = COMMIT
        """What its API calls the newest commit. A stale mirror holds the files of another."""
        self.stall_at, self.starts = None, []
        """How far into the weights to send, and where each request for them began."""
        self._closed = threading.Event()
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    hub._serve(self)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def _content(self, path):
        if self._name not in path or (self.head != COMMIT and self.head in path):
            return None
        if "/tree/" in path:
            rows = [
                {"type": "file", "path": file, "size": len(data), "oid": self._hashes[file][:40]}
                for file, data in self._files.items()
            ]
            return json.dumps(rows).encode()
        if path.startswith("/api/"):
            return json.dumps({"id": self._name, "sha": self.head}).encode()
        return self._files.get(path.rpartition("/")[2])

    def _serve(self, request):
        path = request.path.partition("?")[0]
        if (content := self._content(path)) is None:
            request.send_error(404)
            return
        start = int(re.search(r"\d+", request.headers.get("Range", "0"))[0])
        request.send_response(206 if start else 200)
        request.send_header("Content-Length", len(content) - start)
        request.send_header("ETag", self._hashes.get(path.rpartition("/")[2], "none"))
        request.send_header("X-Repo-Commit", COMMIT)
        request.end_headers()
        if request.command == "GET":
            weights = path.endswith(".safetensors")
            self.starts += [start] * weights
            request.wfile.write(memoryview(content)[start : self.stall_at if weights else None])
            if weights and self.stall_at:
                self._closed.wait()

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
