"""The helper process that finds the running screen reader, and hands it text."""

import queue
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, Protocol

from assistant.devices.processes import Parent, serve
from assistant.devices.screen_reader.voice_over import VoiceOver
from model.core.files import data_folder

LOOK_EVERY, RETRY_AFTER, POLL_SECONDS = 2.0, 60.0, 0.05
BACKENDS = ("NVDA", "JAWS", "ORCA", "ZOOM_TEXT")
"""Prism's other backends are mostly plain synthesisers, which would be a second voice."""


class Driver(Protocol):
    name: str
    reports_end: bool

    @property
    def speaking(self) -> bool: ...

    def running(self) -> bool: ...

    def output(self, text: str) -> None:
        """To speech, and to braille where there is any."""

    def braille(self, text: str) -> None: ...

    def stop(self) -> None: ...

    def idle(self) -> None: ...


@cache
def _context() -> Any:
    import prism

    return prism.Context()


class Prism:
    """Raises if that screen reader is not there."""

    def __init__(self, backend: str) -> None:
        import prism

        self._backend = _context().create(prism.BackendId[backend])
        self._can = self._backend.features
        self.name, self.reports_end = self._backend.name, self._can.supports_is_speaking

    @property
    def speaking(self) -> bool:
        return bool(self.reports_end and self._backend.speaking)

    def running(self) -> bool:
        return bool(self._backend.features.is_supported_at_runtime)

    def output(self, text: str) -> None:
        (self._backend.output if self._can.supports_output else self._backend.speak)(text)

    def braille(self, text: str) -> None:
        if self._can.supports_braille:
            self._backend.braille(text)

    def stop(self) -> None:
        with suppress(Exception):  # some complain when there is nothing to stop
            self._backend.stop()

    def idle(self) -> None:
        pass


def _candidates() -> Iterator[Callable[[], Driver]]:
    if sys.platform == "darwin":
        yield VoiceOver
        return
    yield from (partial(Prism, backend) for backend in BACKENDS)
    if sys.platform == "linux":
        from assistant.devices.screen_reader.old_orca import OldOrca

        yield OldOrca


def _find() -> Driver | None:
    for make in _candidates():
        with suppress(Exception):  # each has its own way of not being there
            if (driver := make()).running():
                return driver
    return None


def _is_quiet(driver: Driver) -> bool:
    """NVDA reports success for text that its speech mode drops. Our add-on leaves word of that."""
    return driver.name == "NVDA" and (data_folder() / "nvda-is-quiet").exists()


def _use(parent: Parent, driver: Driver) -> None:
    """Returns when the screen reader quits, and raises when it fails."""
    speaking = unstopped = False
    due = time.monotonic() + LOOK_EVERY
    quiet = None
    while True:
        if (now_quiet := _is_quiet(driver)) != quiet:
            quiet = now_quiet
            parent.send("reader", driver.name, driver.reports_end, quiet)
        with suppress(queue.Empty):
            match parent.inbox.get(timeout=POLL_SECONDS):
                case ("say", text):
                    if not driver.running():
                        parent.send("refused")
                        return
                    try:
                        driver.output(text)
                    except Exception:
                        parent.send("refused")
                        raise
                    unstopped = True
                    parent.send("taken")
                case ("braille", text):
                    driver.braille(text)
                case ("stop",) if unstopped:  # what it says of its own is not ours to cut short
                    unstopped = False
                    driver.stop()
        driver.idle()
        if driver.speaking != speaking:
            speaking = not speaking
            parent.send("speaking", speaking)
        if time.monotonic() > due:
            due = time.monotonic() + LOOK_EVERY
            if not driver.running():
                return


def _serve(parent: Parent) -> None:
    while True:
        pause = LOOK_EVERY
        if driver := _find():
            try:
                _use(parent, driver)
            except Exception:
                pause = RETRY_AFTER
        parent.send("reader", "", False, False)
        deadline = time.monotonic() + pause
        with suppress(queue.Empty):
            while True:
                if parent.inbox.get(timeout=max(deadline - time.monotonic(), 0))[0] == "say":
                    parent.send("refused")


if __name__ == "__main__":
    serve(_serve)
