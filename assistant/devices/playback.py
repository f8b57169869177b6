"""When each sample was played or captured, so that an echo can be lined up with its source."""

import math
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

RATE = 16000
"""Of all that is heard."""
SLIP_SECONDS = 0.03


class SampleClock:
    """Times a stream by counting its samples, as the moments at which they move are uneven.

    It is set again only when the stream has slipped, as an echo canceller must then learn afresh.
    """

    def __init__(self, rate: float) -> None:
        self._rate, self._count, self._check_at = rate, 0, rate
        self._origin = self._earliest = math.inf

    @property
    def now(self) -> float:
        """The Unix time of the next sample."""
        return self._origin + self._count / self._rate

    def moved(self, samples: int, at: float | None = None) -> None:
        self._count += samples
        origin = (time.time() if at is None else at) - self._count / self._rate
        self._earliest = min(self._earliest, origin)
        if origin < self._origin - SLIP_SECONDS:
            self._origin = origin
        if self._count >= self._check_at:
            if self._earliest > self._origin + SLIP_SECONDS:
                self._origin = self._earliest
            self._earliest, self._check_at = math.inf, self._count + self._rate


@dataclass
class Played:
    start: float
    samples: np.ndarray
    words: str
    """Empty for a cue."""
    end: float
    """Earlier than its samples' end, if it was cut short."""


class Playback:
    """The last sounds that went to the loudspeaker. One thread adds, and any may read."""

    def __init__(self) -> None:
        self._played: deque[Played] = deque(maxlen=24)

    def add(self, start: float, samples: np.ndarray, words: str) -> Played:
        self._played.append(played := Played(start, samples, words, start + len(samples) / RATE))
        return played

    def _during(self, start: float, end: float) -> list[Played]:
        return [one for one in self._played.copy() if one.start <= end and start <= one.end]

    def samples(self, start: float, count: int, linger: float = 0) -> np.ndarray | None:
        """None if nothing was played then, or for `linger` seconds before."""
        if not (found := self._during(start - linger, start + count / RATE)):
            return None
        sound = np.zeros(count, np.float32)
        for one in found:
            offset = round((start - one.start) * RATE)
            part = one.samples[: round((one.end - one.start) * RATE)][max(offset, 0) :]
            room = sound[max(-offset, 0) :]
            room[: len(part)] = part[: len(room)]
        return sound

    def words(self, start: float, end: float) -> str:
        """Roughly those that were spoken in this time, and one more on each side."""
        said = []
        for one in self._during(start, end):
            words, seconds = one.words.split(), max(len(one.samples), 1) / RATE
            first, last = (
                (x - one.start) / seconds * len(words) for x in (start, min(end, one.end))
            )
            said += words[max(math.floor(first) - 1, 0) : math.ceil(last) + 1]
        return " ".join(said)

    def spoke(self, start: float, end: float) -> bool:
        return any(one.words for one in self._during(start, end))
