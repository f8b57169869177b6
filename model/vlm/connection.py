"""The link to a model server. It reaches the address that was named, and no other.

Requests run on a thread of their own, so that a cancel need not wait for a silent server.
"""

import asyncio
import base64
import os
import queue
import re
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Generic, TypeVar

import httpx2
import openai

from model.core import phrases
from model.core.errors import CancelCheck
from model.core.servers import KEY_VARIABLE, Address
from model.vlm.runner import RunnerError

T = TypeVar("T")
CONNECT_SECONDS, POLL_SECONDS = 4.0, 0.02
_HEADERS = ("host", "accept", "content-type", "content-length", "user-agent")
"""No other is sent. The library adds a user's OpenAI account from the environment."""


def open_client(address: Address) -> openai.AsyncOpenAI:
    """It follows no redirect, uses no proxy, and tries nothing twice."""
    authorisation = _authorisation(address)

    async def set_headers(request: httpx2.Request) -> None:
        for name in [name for name in request.headers if name not in _HEADERS]:
            del request.headers[name]
        if authorisation:
            request.headers["authorization"] = authorisation

    transport = httpx2.AsyncClient(
        follow_redirects=False,
        trust_env=False,
        limits=httpx2.Limits(max_keepalive_connections=0),  # a stale one would pass for a fault
        event_hooks={"request": [set_headers]},
    )
    return openai.AsyncOpenAI(
        base_url=address.url,
        api_key="unused",
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        http_client=transport,
    )


def _authorisation(address: Address) -> str:
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        if not (key.isascii() and key.isprintable()):
            raise RunnerError(phrases.SERVER_BAD_KEY.format(variable=KEY_VARIABLE), lasting=True)
        return f"Bearer {key}"
    return address.login and f"Basic {base64.b64encode(address.login.encode()).decode()}"


class Arrivals(Generic[T]):
    """What a request has brought so far."""

    def __init__(self) -> None:
        self._queue: queue.SimpleQueue[T | RunnerError] = queue.SimpleQueue()
        self.put = self._queue.put

    def take(self, seconds: float, check: CancelCheck) -> T:
        """Raises `RunnerError` if the request has failed, or brings nothing in that time."""
        deadline = time.monotonic() + seconds
        while True:
            check()
            with suppress(queue.Empty):
                arrived = self._queue.get(timeout=POLL_SECONDS)
                if isinstance(arrived, RunnerError):
                    raise arrived
                return arrived
            if time.monotonic() > deadline:
                raise RunnerError(phrases.SERVER_SLOW)


@contextmanager
def requested(request: Callable[[Arrivals[T]], Coroutine[Any, Any, None]]) -> Iterator[Arrivals[T]]:
    """Leaving the block closes the socket, which stops the server's work."""
    arrivals = Arrivals[T]()

    async def guarded() -> None:
        try:
            await request(arrivals)
        except Exception as error:  # a server can send anything
            arrivals.put(error if isinstance(error, RunnerError) else RunnerError(_cause(error)))

    running = asyncio.run_coroutine_threadsafe(guarded(), _loop())
    try:
        yield arrivals
    finally:
        running.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model server", daemon=True).start()
    return loop


def _cause(error: Exception) -> str:
    """Always in our own words. A server's may repeat the key, or the print."""
    if isinstance(error, openai.APIStatusError):
        return _refusal(error.status_code, str(error.body).lower())
    if isinstance(error, openai.APIConnectionError | httpx2.TransportError):
        unreached = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
        return phrases.SERVER_UNREACHABLE if unreached else phrases.SERVER_DIED
    return phrases.SERVER_DIED if isinstance(error, openai.APIError) else phrases.SERVER_NONSENSE


def _refusal(status: int, message: str) -> str:
    if httpx2.codes.is_redirect(status):
        return phrases.SERVER_REDIRECTS
    if status in (httpx2.codes.UNAUTHORIZED, httpx2.codes.FORBIDDEN):
        return phrases.SERVER_WANTS_KEY.format(variable=KEY_VARIABLE)
    if status in (httpx2.codes.SERVICE_UNAVAILABLE, httpx2.codes.TOO_MANY_REQUESTS):
        return phrases.SERVER_BUSY
    if re.search(r"context (size|length|window)", message):
        return phrases.SERVER_CONTEXT
    if re.search(r"image input|multimodal|support (images|vision)", message):
        return phrases.SERVER_BLIND
    return phrases.SERVER_ERROR.format(status=status)
