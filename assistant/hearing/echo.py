"""Tells our own voice from the user's: by cancelling its sound, and then by its words."""

from collections import deque

import numpy as np
from pywebrtc_audio import EchoCanceller
from rapidfuzz import fuzz

from assistant.devices.microphone import BLOCK, AudioBlock
from assistant.devices.playback import RATE, Playback
from model.core.words import tokens

FRAME = RATE // 100
LONGEST_ECHO = 0.8
LEAST_KEPT = 0.1
"""A block that keeps less of its amplitude than this was nearly all echo."""
ONSET, TRIAL, JUDGED = (round(seconds * RATE / BLOCK) for seconds in (0.4, 2.5, 6))
MOST_LEAKING = 0.2


class Canceller:
    """WebRTC's echo canceller, and a running check on whether it works in this room."""

    def __init__(self, playback: Playback) -> None:
        self._playback, self._canceller = playback, EchoCanceller(RATE)
        self._captured, self._cleaned = np.zeros(0, np.float32), np.zeros(FRAME, np.float32)
        self._leaks: deque[bool] = deque(maxlen=JUDGED)
        self.only_echo = False
        """Of the last block."""

    @property
    def works(self) -> bool:
        """Whether a voice was seldom left in the microphone's sound while we lately spoke."""
        return len(self._leaks) >= TRIAL and sum(self._leaks) <= MOST_LEAKING * len(self._leaks)

    @property
    def is_clean(self) -> bool:
        """Whether none at all was left, in the seconds before this moment."""
        return self.works and not any(list(self._leaks)[-TRIAL:-ONSET])

    def note(self, voiced: bool) -> None:
        """Whether a voice was found in a cleaned block, during our own speech."""
        self._leaks.append(voiced)

    def clean(self, block: AudioBlock) -> np.ndarray:
        """The block without our sound, 10 ms late. It costs nothing while we are silent."""
        start = block.time - len(self._captured) / RATE
        captured = np.concatenate([self._captured, block.samples])
        whole = len(captured) // FRAME * FRAME
        near, self._captured = captured[:whole], captured[whole:]
        far = self._playback.samples(start, len(near), LONGEST_ECHO)
        cleaned = near if far is None else self._canceller.process(near, far)
        self.only_echo = far is not None and bool(cleaned.std() < LEAST_KEPT * near.std())
        ready = np.concatenate([self._cleaned, cleaned])
        self._cleaned = ready[BLOCK:]
        return ready[:BLOCK]


def is_echo(heard: str, said: str, over_us: bool = False) -> bool:
    """Whether the microphone caught a stretch of our own words.

    A word or two counts only if it came `over_us`, as the user may repeat a command that we named.
    """
    words, ours = tokens(heard), " ".join(tokens(said))
    text = " ".join(words)
    if len(words) < 3:
        return text == ours or (over_us and f" {text}" in f" {ours}")
    return bool(ours) and len(text) <= 1.3 * len(ours) and fuzz.partial_ratio(text, ours) >= 85
