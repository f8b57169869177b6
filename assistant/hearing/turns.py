"""Cuts the microphone's sound into the user's turns, and has each one recognised.

Recognition starts at the first lull. Its words then say how long to wait for more.
"""

import math
import queue
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from assistant.core import console, pauses, phrases
from assistant.core.messages import Event, Fault, Heard, UserStarted
from assistant.core.settings import Settings
from assistant.devices.microphone import BLOCK, AudioBlock
from assistant.devices.playback import RATE, Playback
from assistant.hearing.echo import LONGEST_ECHO, Canceller, is_echo
from assistant.hearing.endpointing import SPEECH, START, Endpointer, VoiceDetector
from assistant.hearing.recognisers import Recogniser
from model.core.errors import Cancelled

CLEAR_OF_US = 5
"""With fewer blocks of voice after our own has died away, a turn may be nothing but its echo."""
MISSED_BLOCKS, SAME_BREATH = 6, 0.3
"""A turn has lost its start, if it begins so many seconds after so much voice went unheard."""


class Speech(Protocol):
    @property
    def playback(self) -> Playback: ...

    def was_audible(self, moment: float) -> bool: ...

    def reader_was_audible(self, moment: float) -> bool: ...


@dataclass
class _Attempt:
    """Recognition of a turn so far. It is dropped if the user goes on talking."""

    samples: np.ndarray
    over_us: bool
    dropped: bool = False
    text: str | None = ""
    patience: float = pauses.LONG

    def check(self) -> None:
        if self.dropped:
            raise Cancelled


class Turns:
    """`feed` and `recognise` each run on their own thread, so no sound is lost to a model."""

    def __init__(
        self,
        recogniser: Recogniser,
        speech: Speech,
        post: Callable[[Event], None],
        patience: Callable[[str], float] = lambda _: pauses.USUAL,
    ) -> None:
        """`patience` gives the seconds of silence that end a turn with these words."""
        self._recogniser, self._speech, self._post = recogniser, speech, post
        self._patience = patience
        self._detector, self._endpointer = VoiceDetector(), Endpointer()
        self._canceller = Canceller(speech.playback)
        self._work: queue.Queue[Callable[[], None]] = queue.Queue()
        self._attempt: _Attempt | None = None
        self._began = self._last_voice = self._gap = -math.inf
        self._clear, self._over_us, self._on_a_clean_line = 0, False, False
        self._unheard, self._missed_at = 0, -math.inf
        self.names: Sequence[str] = ()
        """From the print in view."""

    def recognise(self) -> None:
        while True:
            with suppress(Cancelled):
                self._work.get()()

    def feed(self, block: AudioBlock, settings: Settings, wanted: bool = True) -> None:
        ours = not settings.headset and self._speech.was_audible(block.time)
        cancels = settings.interrupt and not settings.headset and settings.listening == "hands-free"
        samples = self._canceller.clean(block) if cancels else block.samples
        own_voice = ours and cancels and not self._speech.reader_was_audible(block.time)
        if not wanted or (ours and not own_voice):
            self.end()
            self._detector.reset()
            return
        voice = self._detector(samples)
        if cancels and self._canceller.only_echo and not self._endpointer.in_speech:
            voice = 0.0
        if own_voice:
            self._canceller.note(voice > SPEECH)
        deaf = ours and not self._canceller.works
        self._unheard = self._unheard + 1 if deaf and voice > SPEECH else 0
        if self._unheard >= MISSED_BLOCKS:
            self._missed_at = block.time
        if deaf:
            self.end()
        else:
            self._follow(samples, voice, block.time, ours)

    def _follow(self, samples: np.ndarray, voice: float, now: float, ours: bool) -> None:
        endpointer, was_in_speech = self._endpointer, self._endpointer.in_speech
        too_long = endpointer.feed(samples, voice, clipped=ours and self._canceller.is_clean)
        if not endpointer.in_speech:
            return
        if not was_in_speech:
            self._began, self._clear, self._over_us = now - START * BLOCK / RATE, 0, ours
            self._on_a_clean_line = self._canceller.is_clean
            self._gap = self._began - self._last_voice
            self._post(UserStarted())
        if voice > SPEECH:
            self._last_voice, self._clear = now, self._clear + (not ours)
        if not endpointer.in_lull:
            self._drop_attempt()
        elif self._attempt is None:
            self._attempt = self._begin(endpointer.so_far())
        patience = self._attempt.patience if self._attempt else pauses.USUAL
        if too_long or endpointer.silence >= patience:
            self.end()

    def end(self, keep: bool = True) -> None:
        """Ends the turn that is under way, if there is one."""
        started = self._endpointer.in_speech
        samples = self._endpointer.take()
        if not started:
            return
        leak = self._over_us and self._canceller.is_ours(self._began - 0.05, self._last_voice)
        if samples is None or leak or not keep:
            self._drop_attempt()
            self._work.put(partial(self._post, Heard("")))
        else:
            attempt, self._attempt = self._attempt or self._begin(samples), None
            ours = self._speech.playback.words(self._began - LONGEST_ECHO, self._last_voice)
            if self._on_a_clean_line and attempt.over_us:  # our own "stop" must not hide the user's
                ours = re.sub(r"(?i)\bstop\w*", "", ours)
            clipped = self._began - self._missed_at < SAME_BREATH
            self._work.put(partial(self._report, attempt, ours, self._gap, clipped))

    def _begin(self, samples: np.ndarray) -> _Attempt:
        attempt = _Attempt(samples, self._over_us and self._clear < CLEAR_OF_US)
        self._work.put(partial(self._transcribe, attempt))
        return attempt

    def _transcribe(self, attempt: _Attempt) -> None:
        attempt.check()
        try:
            attempt.text = self._recogniser.transcribe(
                attempt.samples, attempt.check, self.names, attempt.over_us
            )
            attempt.patience = self._patience(attempt.text) if attempt.text else pauses.USUAL
        except Exception as error:
            console.debug(error)
            self._post(Fault(phrases.FAILED))

    def _report(self, attempt: _Attempt, ours: str, gap: float, clipped: bool) -> None:
        text, over_us = attempt.text, attempt.over_us
        echo = over_us if text is None else bool(ours) and is_echo(text, ours, over_us)
        self._post(Heard("" if echo else text, over_us, gap, clipped))

    def _drop_attempt(self) -> None:
        if self._attempt:
            self._attempt.dropped, self._attempt = True, None
