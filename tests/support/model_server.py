"""A model server on loopback, which replies or fails as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE = 30
"""Seconds. Only a test that fails waits this long."""


def chunk(content=None, end=None, logprob=None, **delta):
    choice = {"index": 0, "delta": {"content": content, **delta}, "finish_reason": end}
    if logprob is not None:
        choice["logprobs"] = {"content": [{"token": content, "logprob": logprob}]}
    return {"choices": [choice]}


def says(*texts, end="stop"):
    """With the empty first chunk and the closing usage chunk of a real server."""
    return sends(chunk(), *map(chunk, texts), chunk(end=end), {"choices": []}, "[DONE]")


def sends(*events):
    def reply(call):
        call.start()
        for event in events:
            call.event(event)

    return reply


def answers(status, body="", kind="application/json", **headers):
    def reply(call):
        call.start(status, kind, **headers)
        call.wfile.write(body.encode())

    return reply


def stalls(*texts):
    """Goes silent until the client hangs up. With no text, it sends not even a header."""

    def reply(call):
        if texts:
            sends(*map(chunk, texts))(call)
        call.server.stalled.set()
        call.connection.settimeout(PATIENCE)
        if not call.connection.recv(1):
            call.server.hung_up.set()

    return reply


def endless(event):
    def reply(call):
        call.start()
        while not call.server.closed.wait(0.001):
            call.event(event)

    return reply


class _Call(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        models = [{"id": name} for name in self.server.names]
        pages = {"/v1/models": {"data": models}, "/api/tags": {"models": self.server.tags}}
        if self.server.listing:
            self.server.listing(self)
        else:
            answers(200 if self.path in pages else 404, json.dumps(pages.get(self.path)))(self)

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers.append(self.headers)
        self.server.requests.append(self.body)
        with suppress(OSError):
            (self.server.reply if self.path == "/v1/chat/completions" else answers(404))(self)

    def start(self, status=200, kind="text/event-stream", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def event(self, data):
        text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        self.wfile.write(f"data: {text}\n\n".encode())

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Call)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.names, self.tags, self.listing = ["qwen3-vl:4b-instruct"], [], None
        self.reply = says("A", " tin.")
        self.requests, self.headers = [], []
        self.stalled, self.hung_up, self.closed = (threading.Event() for _ in range(3))
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()
