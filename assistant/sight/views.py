"""Decides when the view is steady, and when it is new, from small grey copies of the frames."""

from typing import NamedTuple

import cv2
import numpy as np

from assistant.core.messages import ViewLeft, ViewSteady
from model.core.scene import Pixels

SIZE = (128, 96)
STEADY_SECONDS = 0.6
STEADY_CHANGE, STEADY_SHIFT = 0.2, 0.05
NEW_CHANGE, NEW_SHIFT = 0.3, 0.2
NEW_BRIGHTNESS = 60
FAINT = 4.0
"""Detail weaker than this many squared grey levels is sensor noise."""


def miniature(frame: Pixels) -> Pixels:
    """Halving has a fast path in OpenCV, and leaves little for the slow, exact one."""
    small: np.ndarray = frame
    while small.shape[1] >= 2 * SIZE[0] and small.shape[0] >= 2 * SIZE[1]:
        small = cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2))
    return np.asarray(cv2.resize(small, SIZE, interpolation=cv2.INTER_AREA), np.uint8)


def thumbnail(frame: Pixels) -> np.ndarray:
    small = frame if frame.shape[1::-1] == SIZE else miniature(frame)
    return cv2.transform(small.astype(np.float32), np.full((1, 3), 1 / 3))


class _Signature(NamedTuple):
    brightness: float
    detail: np.ndarray

    @classmethod
    def of(cls, grey: np.ndarray) -> "_Signature":
        detail = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 4)
        return cls(float(grey.mean()), detail)


def _unlike(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.mean((a - b) ** 2) / (np.mean(a**2) + np.mean(b**2) + FAINT))


def _differs(old: _Signature, new: _Signature, change: float, shift: float) -> bool:
    """Compares detail once a hand's small shift is undone, so exposure and tremor do not count."""
    if abs(old.brightness - new.brightness) > NEW_BRIGHTNESS:
        return True
    a, b = old.detail, new.detail
    if _unlike(a, b) <= change:
        return False
    (dx, dy), _ = cv2.phaseCorrelate(a, b)
    if not np.hypot(dx, dy) <= shift * SIZE[0]:
        return True
    move = np.array([[1, 0, -dx], [0, 1, -dy]], np.float32)
    return _unlike(a, cv2.warpAffine(b, move, SIZE)) > change


class ViewTracker:
    def __init__(self) -> None:
        self._anchor: _Signature | None = None
        self._view: _Signature | None = None
        self.still_since = 0.0
        self.steady = False

    @property
    def between_views(self) -> bool:
        return self._view is None

    def feed(self, grey: np.ndarray, now: float) -> ViewLeft | ViewSteady | None:
        look = _Signature.of(grey)
        if self._anchor is None or _differs(self._anchor, look, STEADY_CHANGE, STEADY_SHIFT):
            self._anchor, self.still_since = look, now
        self.steady = now - self.still_since >= STEADY_SECONDS
        if self._view is not None and _differs(self._view, look, NEW_CHANGE, NEW_SHIFT):
            self._view = None
            return ViewLeft()
        if self._view is None and self.steady:
            self._view = look
            return ViewSteady()
        return None
