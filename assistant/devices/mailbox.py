"""Takes requests from the user's other programs: the NVDA add-on, and a second start.

A request is a small JSON file in a folder that only this user may enter. So there is no port or
pipe for anyone else to reach, and a sender never waits on us. Its removal is the receipt.
"""

import json
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from assistant.core import console, phrases
from assistant.core import messages as m
from model.core.files import data_folder, write_atomically

VERSION = 1
LOOK_EVERY, MOST_BYTES = 0.15, 1000


def _meaning(path: Path) -> m.Message:
    with suppress(ValueError, RecursionError):
        match path.stat().st_size <= MOST_BYTES and json.loads(path.read_bytes()):
            case {"version": 1, "do": "listen"}:
                return m.TalkKey(by_request=True)
            case {"version": 1, "do": "screen" | "buttons" | "watch" | "choose" as name}:
                return m.Requested(name)
            case {"version": 1, "do": "show"}:
                return m.ComeForward()
            case {
                "version": 1,
                "do": "describe" | "read" as then,
                "box": [int(left), int(top), int(width), int(height)],
            } if min(width, height) > 0:
                return m.LookAtScreen(then, (left, top, left + width, top + height))
    return m.Fault(phrases.ODD_REQUEST)


class Mailbox:
    """Of several assistants, the one that holds the lock takes the requests."""

    def __init__(self) -> None:
        self._folder = data_folder() / "requests"
        self._closed, self._claiming = threading.Event(), threading.Lock()
        self._release: Callable[[], None] | None = None

    def claim(self) -> bool:
        """False while another assistant has it. Raises `OSError`."""
        from filelock import FileLock, Timeout

        with self._claiming, suppress(Timeout):
            if self._release is None and not self._closed.is_set():
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                self._folder.chmod(0o700)
                lock = FileLock(self._folder.with_suffix(".lock"), thread_local=False)
                lock.acquire(blocking=False)
                self._release = lock.release
                for stale in self._folder.iterdir():  # that screen is long gone
                    stale.unlink(missing_ok=True)
        return self._release is not None

    def hand_over(self) -> bool:
        """Whether an assistant was running already, and has been asked to come forward."""
        with suppress(OSError):
            if not self.claim():
                request = json.dumps({"version": VERSION, "do": "show"})
                write_atomically(self._folder / f"{uuid4().hex}.json", request)
                if sys.platform == "win32":  # only what the user started may pass the focus on
                    import ctypes

                    ctypes.windll.user32.AllowSetForegroundWindow(-1)
                return True
        return False

    def serve(self, post: Callable[[m.Message], None]) -> None:
        """Returns once it is closed. A sender whose request is not taken tells the user so."""
        while not self._closed.wait(LOOK_EVERY):
            try:
                for path in sorted(self._folder.glob("*.json")) if self.claim() else ():
                    with suppress(OSError):  # it was taken back, or a virus scanner has it open
                        request = _meaning(path)
                        path.unlink()
                        post(request)
            except OSError as error:
                console.note(f"qc-assistant: other programs cannot reach it: {error}")
                return

    def close(self) -> None:
        with self._claiming:
            self._closed.set()
            if self._release:
                self._release()
                self._release = None
