"""The app's end of the screen reader's helper process."""

import math
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from assistant.devices.processes import Child, HelperError

HELPER = "assistant.devices.screen_reader.helper"
PATIENCE_SECONDS = 8.0
DETECTION_SECONDS = 3.0
RESTART_SECONDS = 30.0
"""After a hang. macOS holds our first words until the user has answered its consent dialog."""
STARTS_WITHIN = 0.5
WORDS_A_MINUTE = 250
"""A guess at a screen reader's speed. It only keeps hints from piling up behind an answer."""


class ScreenReader:
    """`on_change` is told which one speaks for us, and whether it reports the end of its speech."""

    def __init__(self, on_change: Callable[[str, bool], None] = lambda *_: None) -> None:
        self.name, self.reports_end = "", False
        self.quiet = False
        """It is set to drop our speech, and so gets only braille."""
        self.audible = (0.0, 0.0)
        """When it last began and ceased to speak, whatever about, if it tells."""
        self._on_change = on_change
        self._known = threading.Event()
        self._replies: queue.Queue[str] = queue.Queue()
        self._busy_until = 0.0
        self._child: Child | None = None
        self._closed = threading.Event()
        if sys.platform != "linux" or os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            threading.Thread(target=self._keep_helper, name="screen reader", daemon=True).start()
        else:
            self._known.set()

    @property
    def probably_talking(self) -> bool:
        return time.monotonic() < self._busy_until

    def wait_until_known(self) -> str:
        """Its name. Even the first words must not be said over it in another voice."""
        if not self._known.wait(DETECTION_SECONDS):
            self._known.set()
        return self.name

    def say(self, text: str, stop: threading.Event, on_start: Callable[[], None]) -> None:
        """Returns at its end, or at once if that cannot be known. Raises `HelperError`."""
        if not text:
            return
        self._hand_over(text)
        on_start()
        if stop.is_set():
            self._send("stop")
        elif self.reports_end:
            handed = time.time()
            while not stop.wait(0.02) and self.name:
                waited = time.time() - handed > STARTS_WITHIN or self.audible[1] > handed
                if waited and self.audible[1] < math.inf:
                    break
        else:
            seconds = 60 * len(text.split()) / WORDS_A_MINUTE
            self._busy_until = max(self._busy_until, time.monotonic()) + seconds

    def braille(self, text: str) -> None:
        self._send("braille", text)

    def stop(self) -> None:
        self._busy_until = 0.0
        self._send("stop")

    def close(self) -> None:
        self._on_change = lambda *_: None
        self._closed.set()
        if self._child:
            self._child.close()

    def _send(self, *message: str) -> None:
        if self._child and self.name:
            self._child.send(*message)

    def _hand_over(self, text: str) -> None:
        self._send("say", text)
        try:
            reply = self._replies.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            reply = "hung"
            if self._child:
                self._child.close()
        if reply != "taken":
            self._changed("", False)
            raise HelperError("the screen reader did not take the text")

    def _changed(self, name: str, reports_end: bool, quiet: bool = False) -> None:
        if (name, reports_end, quiet) != (self.name, self.reports_end, self.quiet):
            self.name, self.reports_end, self.quiet = name, reports_end, quiet
            self.audible, self._busy_until = (0.0, 0.0), 0.0
            self._on_change("" if quiet else name, reports_end and not quiet)
        self._known.set()

    def _keep_helper(self) -> None:
        while not self._closed.is_set():
            self._replies = queue.Queue()
            with suppress(HelperError), closing(Child(HELPER)) as self._child:
                self._listen(self._child)
            self._changed("", False)
            self._replies.put("ended")
            self._closed.wait(RESTART_SECONDS)

    def _listen(self, child: Child) -> None:
        while not self._closed.is_set():
            match child.receive(None):
                case ("reader", name, reports_end, quiet):
                    self._changed(name, reports_end, quiet)
                case ("speaking", True):
                    self.audible = (time.time(), math.inf)
                case ("speaking", False):
                    self.audible = (self.audible[0], time.time())
                case (reply,):
                    self._replies.put(reply)
