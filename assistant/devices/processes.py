"""Helper processes for audio, the window, the screen reader and downloads.

Native libraries can hang or abort when a device or display goes away, PortAudio lists devices only
once for each process, and Python's lock stalls sound and windows while a model is imported. A
process for each job answers all three: it is killed and started again. A helper ends when its
parent's pipe closes, so none outlives the app, however that dies.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from assistant.core import exiting
from model.core.errors import first_line

OPENING_SECONDS = 10.0


class HelperError(Exception):
    """A helper, or the device behind it, failed. The message names the cause."""


def _pump(source: IO[bytes], inbox: "queue.Queue[Any]") -> None:
    with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError), source:
        while True:
            inbox.put(pickle.load(source))


class Child:
    """The parent's end. Messages are tuples whose first item names them."""

    def __init__(self, module: str, *arguments: str) -> None:
        if exiting.under_way:
            raise HelperError("the program is ending")
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent to handle
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise HelperError(first_line(error)) from error
        exiting.cleanups.add(self._kill)
        self._sending = threading.Lock()
        self._inbox: queue.Queue[tuple[Any, ...]] = queue.Queue()
        threading.Thread(target=self._listen, name=module, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        _pump(self._process.stdout, self._inbox)
        self._inbox.put(("error", "its helper process ended"))

    def send(self, *message: Any) -> None:
        assert self._process.stdin
        try:
            with self._sending:
                pickle.dump(message, self._process.stdin)
                self._process.stdin.flush()
        except (OSError, ValueError):
            pass  # the next `receive` gives the helper's own last words

    def poll(self, timeout: float | None) -> tuple[Any, ...] | None:
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            return None
        if message[0] == "error":
            raise HelperError(message[1])
        return message

    def receive(self, timeout: float | None) -> tuple[Any, ...]:
        if (message := self.poll(timeout)) is None:
            raise HelperError("it stopped responding")
        return message

    def _kill(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)

    def close(self) -> None:
        self._kill()
        exiting.cleanups.discard(self._kill)
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def take_stream(descriptor: int) -> int:
    """Moves a standard stream out of the way of libraries that print to it or probe it.

    On Windows, a library that probes a pipe as it loads waits for whoever is reading that pipe.
    """
    moved, nothing = os.dup(descriptor), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, descriptor)
    os.close(nothing)
    return moved


class Parent:
    """The helper's end."""

    def __init__(self) -> None:
        self.inbox: queue.Queue[tuple[Any, ...]] = queue.Queue()
        self._outbox, self._sending = os.fdopen(take_stream(1), "wb"), threading.Lock()
        self._source = os.fdopen(take_stream(0), "rb")
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        _pump(self._source, self.inbox)
        os._exit(0)

    def send(self, *message: Any) -> None:
        with self._sending:
            pickle.dump(message, self._outbox)
            self._outbox.flush()


def serve(work: Callable[..., None]) -> None:
    """Run `work(parent, *arguments)` as a helper, and tell the parent why if it fails."""
    parent = Parent()
    try:
        work(parent, *sys.argv[1:])
    except Exception as error:
        parent.send("error", first_line(error))
    finally:
        os._exit(0)


class RestartingHelper:
    """A device behind a helper process, which is started afresh after a failure.

    The helper's first message says what it opened, and whether that is the one that was named.
    """

    def __init__(self, name: str = "") -> None:
        self._name = name
        self._child: Child | None = None
        self._opened: Any = None
        self.found_named = True
        self._opening_seconds = OPENING_SECONDS

    def start(self) -> Child:
        """Begins opening the device, without waiting for it."""
        if self._child is None:
            self._child, self._opened = Child(type(self).__module__, self._name), None
        return self._child

    @contextmanager
    def _in_use(self) -> Iterator[Child]:
        child = self.start()
        try:
            if self._opened is None:
                _, self._opened, self.found_named = child.receive(self._opening_seconds)
            yield child
        except HelperError:
            self.close()
            raise

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()
