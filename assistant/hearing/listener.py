"""Listens to the microphone, survives its loss, and never takes our own voice for the user's."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from assistant.core import console, phrases
from assistant.core.messages import Event, Fault, Heard, Notice, UserStarted
from assistant.core.settings import Settings
from assistant.devices.microphone import RATE, AudioBlock, Microphone
from assistant.devices.processes import HelperError
from assistant.hearing.echo import is_echo
from assistant.hearing.endpointing import Endpointer, VoiceDetector
from assistant.hearing.recognisers import Recogniser
from model.core.errors import Cancelled

RETRY_SECONDS = 2.0
LATE_ECHO_SECONDS = 0.3


class OwnVoice(Protocol):
    def was_audible(self, moment: float) -> bool: ...

    def said_since(self, moment: float) -> str: ...


@dataclass
class _Attempt:
    """Recognition of an utterance so far. It is dropped if the user goes on talking."""

    samples: np.ndarray
    dropped: bool = False
    text: str | None = ""

    def check(self) -> None:
        if self.dropped:
            raise Cancelled


class Listener:
    """`capture` and `recognise` each run on their own thread, so no sound is lost to a model."""

    def __init__(
        self,
        settings: Settings,
        recogniser: Recogniser,
        own_voice: OwnVoice,
        post: Callable[[Event], None],
    ) -> None:
        self._settings, self._recogniser = settings, recogniser
        self._own_voice, self._post = own_voice, post
        self._detector, self._endpointer = VoiceDetector(), Endpointer()
        self._work: queue.Queue[Callable[[], None]] = queue.Queue()
        self._attempt: _Attempt | None = None
        self._microphone: Microphone | None = None
        self._on = self._finish_now = False
        self._closed = threading.Event()
        self.tried = threading.Event()
        """Set once the microphone has either delivered sound or failed."""
        self.working: bool | None = None
        self.has_heard_sound = False
        """A muted microphone gives perfect silence, which a room never does."""

    def configure(self, settings: Settings) -> None:
        self._settings = settings

    def listen(self, on: bool) -> None:
        self._on = on
        self._finish_now |= not on

    def close(self) -> None:
        self._closed.set()
        if self._microphone:
            self._microphone.close()

    def capture(self) -> None:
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
                self._end_utterance(keep=False)
                continue
            except HelperError:
                if self._microphone:
                    self._microphone.close()
                self._end_utterance(keep=False)
                if working is not False and not self._closed.is_set():
                    self._post(Fault(phrases.MICROPHONE_LOST if working else phrases.NO_MICROPHONE))
                self.working = False
                self.tried.set()
            self._closed.wait(RETRY_SECONDS)

    def recognise(self) -> None:
        while True:
            with suppress(Cancelled):
                self._work.get()()

    def _begin(self, samples: np.ndarray) -> _Attempt:
        attempt = _Attempt(samples)
        self._work.put(partial(self._transcribe, attempt))
        return attempt

    def _transcribe(self, attempt: _Attempt) -> None:
        attempt.check()
        try:
            attempt.text = self._recogniser.transcribe(attempt.samples, attempt.check)
        except Exception as error:
            console.debug(error)
            self._post(Fault(phrases.FAILED))

    def _report(self, attempt: _Attempt, ours: str) -> None:
        text = attempt.text
        self._post(Heard("" if ours and (text is None or is_echo(text, ours)) else text))

    def _drop_attempt(self) -> None:
        if self._attempt:
            self._attempt.dropped, self._attempt = True, None

    def _feed(self, block: AudioBlock) -> None:
        self.has_heard_sound = self.has_heard_sound or bool(block.samples.any())
        finish, self._finish_now = self._finish_now, False
        deafened = not self._settings.headset and self._own_voice.was_audible(block.time)
        if finish or deafened or not self._on:
            self._end_utterance()
            self._detector.reset()
            return
        was_in_speech = self._endpointer.in_speech
        ended = self._endpointer.feed(block.samples, self._detector(block.samples))
        if self._endpointer.in_speech and not was_in_speech:
            self._post(UserStarted())
        if not self._endpointer.in_lull:
            self._drop_attempt()
        elif self._attempt is None:
            self._attempt = self._begin(self._endpointer.so_far())
        if ended:
            self._end_utterance()

    def _end_utterance(self, keep: bool = True) -> None:
        started = self._endpointer.in_speech
        samples = self._endpointer.take()
        if not started:
            return
        if samples is None or not keep:
            self._drop_attempt()
            self._work.put(partial(self._post, Heard("")))
        else:  # a wireless speaker or a leaky headset can bring our words back late
            began = time.time() - len(samples) / RATE
            attempt, self._attempt = self._attempt or self._begin(samples), None
            ours = self._own_voice.said_since(began - LATE_ECHO_SECONDS)
            self._work.put(partial(self._report, attempt, ours))
