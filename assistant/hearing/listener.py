"""Listens to the microphone, and survives its loss."""

import threading
from collections.abc import Callable

from assistant.core import phrases
from assistant.core.messages import Event, Fault, Notice
from assistant.core.settings import Settings
from assistant.devices import privacy
from assistant.devices.microphone import AudioBlock, Microphone
from assistant.devices.processes import HelperError
from assistant.hearing.turns import Turns

RETRY_SECONDS = 2.0


class Listener:
    def __init__(
        self, settings: Settings, turns: Turns, post: Callable[[Event], None], shut: bool = False
    ) -> None:
        """If `shut`, the microphone is not opened before its sound is first wanted."""
        self._settings, self.turns, self._post = settings, turns, post
        self._microphone: Microphone | None = None
        self._on = self._finish_now = False
        self._closed = threading.Event()
        self.tried = threading.Event()
        """Set once the microphone has delivered sound or failed, or if it is kept shut."""
        self._may_open = threading.Event()
        (self.tried if shut else self._may_open).set()
        self.working: bool | None = None
        self.has_heard_sound = False
        """A muted microphone gives perfect silence, which a room never does."""

    def configure(self, settings: Settings) -> None:
        self._settings = settings

    def listen(self, on: bool) -> None:
        self._on = on
        self._finish_now |= not on
        if on:
            self._may_open.set()

    def close(self) -> None:
        self._closed.set()
        self._may_open.set()
        if self._microphone:
            self._microphone.close()

    def capture(self) -> None:
        self._may_open.wait()
        while not self._closed.is_set():
            name, working = self._settings.microphone, self.working
            try:
                microphone = self._microphone = Microphone(name)
                microphone.read()
                if working is False:
                    self._post(Notice(phrases.MICROPHONE_BACK))
                if not microphone.found_named:
                    self._post(Fault(phrases.OTHER_MICROPHONE))
                working = self.working = True
                self.tried.set()
                while name == self._settings.microphone:
                    self._feed(microphone.read())
                microphone.close()
                self.turns.end(keep=False)
                continue
            except HelperError:
                if self._microphone:
                    self._microphone.close()
                self.turns.end(keep=False)
                if working is not False and not self._closed.is_set():
                    fault = phrases.MICROPHONE_LOST if working else phrases.NO_MICROPHONE
                    withheld = privacy.is_withheld("microphone")
                    self._post(Fault(phrases.MICROPHONE_WITHHELD if withheld else fault))
                self.working = False
                self.tried.set()
            self._closed.wait(RETRY_SECONDS)

    def _feed(self, block: AudioBlock) -> None:
        self.has_heard_sound = self.has_heard_sound or bool(block.samples.any())
        finish, self._finish_now = self._finish_now, False
        self.turns.feed(block, self._settings, self._on and not finish)
