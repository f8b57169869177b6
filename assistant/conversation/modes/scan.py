"""Gathers the sides of an object as it is turned, and forgets them once it leaves the view.

Sides of two objects must never be mixed, so any of these starts afresh:
- no print has been seen for a few seconds;
- between two looks, the place where the print was showed neither side's colours;
- that place has taken on the colours of the surroundings;
- a side has come back with another number or name on it.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from rapidfuzz import fuzz

from assistant.conversation.modes.live_reading import same_line
from assistant.core import phrases
from assistant.sight.views import miniature
from model.answering.text.headline import headline
from model.core.scene import Box, Line, Pixels, Scene
from model.core.words import numbers, squashed

MAX_SIDES = 12
BLANK_SECONDS, ABANDONED_SECONDS = 4.0, 30.0
GAP_SECONDS = 0.2
ALIKE = 0.3
FEATURELESS = 16


def _palette(pixels: np.ndarray) -> np.ndarray:
    """Coarse, and then smeared, so that a change of exposure keeps most of it."""
    counts, _ = np.histogramdd(pixels.reshape(-1, 3), 6, [(0, 256)] * 3)
    for axis in range(3):
        padded = np.pad(counts, [(1, 1) if one == axis else (0, 0) for one in range(3)])
        counts = np.sum([padded.take(range(start, start + 6), axis) for start in range(3)], axis=0)
    return counts / max(counts.sum(), 1)


def _alike(a: np.ndarray, b: np.ndarray) -> bool:
    return bool(np.minimum(a, b).sum() >= ALIKE)


def _clear(scene: Scene) -> list[Line]:
    return [line for line in scene.lines if line.confidence >= 0.85 and len(line.text) > 2]


def _is_in(line: Line, lines: Sequence[Line]) -> bool:
    text = squashed(line.text)
    return any(text in squashed(other.text) or same_line(line.text, other.text) for other in lines)


class _Patch:
    """Where the print of one side is, and the colours there and around it."""

    def __init__(self, scene: Scene) -> None:
        boxes, small = np.array([line.box for line in _clear(scene)]), miniature(scene.image)
        self.place = Box(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))
        self.colours = _palette(self.place.cut(small))
        rim = (small[:6], small[-6:], small[:, :8], small[:, -8:])
        self.surroundings = _palette(np.concatenate([part.reshape(-1, 3) for part in rim]))

    def shows_in(self, small: Pixels) -> bool:
        grey = cv2.GaussianBlur(small.mean(axis=2, dtype=np.float32), (0, 0), 1)
        there = _alike(self.colours, _palette(self.place.cut(small)))
        return there and np.ptp(grey) > FEATURELESS

    def has_given_way_to(self, small: Pixels) -> bool:
        now = _palette(self.place.cut(small))
        return not _alike(self.colours, now) and _alike(self.surroundings, now)


class Scan:
    def __init__(self, tell: Callable[[str], None], now: float) -> None:
        self._tell = tell
        self._sides: list[Scene] = []
        self._look: _Patch | None = None
        self._count = 0
        self.print_seen_at = now
        self.abandoned = False

    def others(self, scene: Scene) -> list[Scene]:
        """The sides that have something which this one lacks, the newest first."""
        return [x for x in self._sides[::-1] if not all(_is_in(y, scene.lines) for y in _clear(x))]

    def step(self, scene: Scene, passed: Sequence[tuple[float, Pixels]], now: float) -> None:
        """`passed` are timed miniatures of the frames from the last print to this Scene."""
        look = _Patch(scene) if _clear(scene) else None
        if self._look and self._has_left(self._look, look, scene, passed, now):
            self._start_afresh(phrases.SCAN_AFRESH)
        elif any(_is_look_alike(side, scene) for side in self._sides):
            self._start_afresh(phrases.SCAN_OTHER)
        if look:
            self._look, self.print_seen_at = look, now
            self._gather(scene)
        self.abandoned = now - self.print_seen_at > ABANDONED_SECONDS

    def _has_left(
        self,
        last: _Patch,
        look: _Patch | None,
        scene: Scene,
        passed: Sequence[tuple[float, Pixels]],
        now: float,
    ) -> bool:
        if last.has_given_way_to(miniature(scene.image)) and not self._is_known(scene):
            return True
        if look is None:
            return now - self.print_seen_at > BLANK_SECONDS or scene.quality.flaw in (
                "dark",
                "blank",
            )
        missing_since = None
        for at, small in passed:
            there = last.shows_in(small) or look.shows_in(small)
            missing_since = None if there else missing_since or at
            if missing_since and at - missing_since >= GAP_SECONDS:
                return True
        return False

    def _is_known(self, scene: Scene) -> bool:
        """The last side, moved across the view."""
        lines = _clear(scene)
        return bool(lines) and all(_is_in(line, self._sides[-1].lines) for line in lines)

    def _start_afresh(self, why: str) -> None:
        self._sides, self._look, self._count = [], None, 0
        self._tell(why)

    def _gather(self, scene: Scene) -> None:
        lines = _clear(scene)
        known = [line for side in self._sides for line in _clear(side)]
        whole = [line for line in known if not line.cut_off]
        if all(_is_in(line, known if line.cut_off else whole) for line in lines):
            return
        fresh = [
            x for x in lines if not _is_in(x, known) and not any(_is_in(y, [x]) for y in known)
        ]
        if sum(len(line.text) for line in fresh) * 2 >= sum(len(line.text) for line in lines):
            self._count += 1
            self._tell(phrases.SIDE_SEEN.format(number=self._count))
        self._sides = [*self.others(scene)[: MAX_SIDES - 1][::-1], scene]


def _is_look_alike(side: Scene, scene: Scene) -> bool:
    """Mostly the same print, but a number or the name has changed."""
    old, new = ([x for x in _clear(one) if not x.cut_off] for one in (side, scene))
    gone = [line for line in old if not _is_in(line, new)]
    names = headline(side)

    def replaces(line: Line, was: Line) -> bool:
        telling = numbers(line.text) != numbers(was.text) or was in names
        return telling and fuzz.ratio(line.text, was.text) >= 75

    come = [line for line in new if not _is_in(line, old)]
    changed = [line for line in come if any(replaces(line, was) for was in gone)]
    return bool(changed) and len(changed) == len(come) and len(come) < len(new)
