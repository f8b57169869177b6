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
"""A wireless speaker or a leaky headset can bring our words back this late."""
LEAST_KEPT = 0.1
"""A block that keeps less of its amplitude than this was nearly all echo."""
ONSET, TRIAL, JUDGED = (round(seconds * RATE / BLOCK) for seconds in (0.4, 2.5, 6))
MOST_LEAKING = 0.2
ALIKE_AS_CAPTURED, ALIKE_AS_CLEANED = 0.62, 0.22
"""In simulated rooms, a user's voice stays below both, and a leak after a glitch does not."""


class Canceller:
    """WebRTC's echo canceller, and a running check on whether it works in this room."""

    def __init__(self, playback: Playback) -> None:
        self._playback, self._canceller = playback, EchoCanceller(RATE)
        self._captured, self._cleaned = np.zeros(0, np.float32), np.zeros(FRAME, np.float32)
        self._leaks: deque[bool] = deque(maxlen=JUDGED)
        self._lately: deque[tuple[float, np.ndarray, np.ndarray]] = deque(maxlen=JUDGED)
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
        self._lately.append((start, near, cleaned))
        ready = np.concatenate([self._cleaned, cleaned])
        self._cleaned = ready[BLOCK:]
        return ready[:BLOCK]

    def is_ours(self, start: float, end: float) -> bool:
        """Whether this stretch is a copy of what we played, at any delay.

        A glitch shifts the echo, which then gets through until the canceller has found it again.
        """
        if not (blocks := [one for one in self._lately if start <= one[0] <= end]):
            return False
        times, *sounds = zip(*blocks, strict=True)
        captured, cleaned = map(np.concatenate, sounds)
        count = len(captured) + round(LONGEST_ECHO * RATE)
        played = self._playback.samples(times[0] - LONGEST_ECHO, count)
        return played is not None and (
            _likeness(captured, played) > ALIKE_AS_CAPTURED
            or _likeness(cleaned, played) > ALIKE_AS_CLEANED
        )


def _likeness(part: np.ndarray, whole: np.ndarray) -> float:
    """Their highest correlation. Low notes are played down, as any two voices share those."""
    part, whole = np.diff(part), np.diff(whole).astype(np.float64)
    size, places = 2 ** len(whole).bit_length(), len(whole) - len(part) + 1
    products = np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(part, size).conj())[:places]
    running = np.concatenate([[0], np.cumsum(whole**2)])
    energies = running[len(part) :] - running[:places]
    scales = np.sqrt((energies + 1e-3 * energies.max()) * (part**2).sum()) + 1e-9
    return float((np.abs(products) / scales).max())


def is_echo(heard: str, said: str, over_us: bool = False) -> bool:
    """Whether the microphone caught a stretch of our own words.

    A word or two counts only if it came `over_us`, as the user may repeat a command that we named.
    """
    words, ours = tokens(heard), " ".join(tokens(said))
    text = " ".join(words)
    if len(words) < 3:
        return text == ours or (over_us and f" {text}" in f" {ours}")
    return bool(ours) and len(text) <= 1.3 * len(ours) and fuzz.partial_ratio(text, ours) >= 85
