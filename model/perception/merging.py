"""Aligns several frames of one steady view, and merges them into a clearer picture.

Each frame has other noise, and the glare on a hand-held page moves. Where a frame shows something
else than the sharpest one does, such as a digit that has changed, it is not used.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from model.core.errors import CancelCheck, never_cancelled
from model.core.scene import Pixels
from model.perception.alignment import alignment, corners_of
from model.perception.quality import sharpness

FRAMES = 8
ENLARGED, LARGEST = 1.5, 2880
"""Frames lie a part of a pixel apart, so together they fill a finer grid."""
WINDOW, WIDE_WINDOW = 7, 41
"""Pixels: over which two frames are compared, and over which the print's contrast is judged."""
NOISE, AGREEMENT, GLARE = 30.0, 0.55, 6.0
"""In levels of grey, the noise is squared. Under glare, paper is lighter by the last."""
BLUR, SHARPENING = 1.4, 2.2


class Merge:
    """One that is cancelled goes on from the frame that it had reached."""

    def __init__(self, frames: Sequence[Pixels]) -> None:
        alike = (x for x in frames if x.shape == frames[-1].shape)
        self._first, *others = sorted(alike, key=sharpness, reverse=True)
        self._left = [self._first, *(x for x in others if not np.array_equal(x, self._first))]
        self._grey = cv2.cvtColor(self._first, cv2.COLOR_RGB2GRAY)
        self._corners, self._look = corners_of(self._grey), _Look(self._grey)
        height, width = self._grey.shape
        self._scale = min(max(LARGEST / max(height, width), 1), ENLARGED)
        self._large = round(width * self._scale), round(height * self._scale)
        self._total = np.zeros((*self._large[::-1], 3), np.float32)
        self._weights, self._count = np.zeros_like(self._grey, np.float32), 0

    def picture(self, check: CancelCheck = never_cancelled) -> Pixels:
        """The sharpest frame as it is, if no other can be aligned with it."""
        while self._left:
            check()
            self._add(self._left.pop(0))
        if self._count < 2:
            return self._first
        mean = self._total / _for_each_colour(self._weights, self._large)
        # Noise falls with the root of the count, which leaves room to undo some of the lens's blur.
        amount = SHARPENING * min(self._count / FRAMES, 1) ** 0.5
        soft = cv2.GaussianBlur(mean, (0, 0), BLUR * self._scale)
        sharp = cv2.addWeighted(mean, 1 + amount, soft, -amount, 0)
        return np.asarray(sharp.clip(0, 255), np.uint8)

    def _add(self, frame: Pixels) -> None:
        own, size = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), frame.shape[1::-1]
        move = np.eye(3) if frame is self._first else alignment(self._grey, own, self._corners)
        if move is None:
            return
        aligned = cv2.warpPerspective(own, move, size, borderMode=cv2.BORDER_REPLICATE)
        weight = _Look(aligned).weight_beside(self._look)
        weight *= cv2.warpPerspective(np.ones_like(own), move, size, flags=cv2.INTER_NEAREST)
        scale, large = self._scale, self._large
        enlarge = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        fine = cv2.warpPerspective(
            frame, enlarge @ move, large, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        self._total += cv2.multiply(fine, _for_each_colour(weight, large), dtype=cv2.CV_32F)
        self._weights, self._count = self._weights + weight, self._count + 1


def merged(frames: Sequence[Pixels], check: CancelCheck = never_cancelled) -> Pixels:
    return Merge(frames).picture(check)


def _for_each_colour(weight: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """NumPy is slow to broadcast over so short an axis."""
    return cv2.cvtColor(cv2.resize(weight, size), cv2.COLOR_GRAY2RGB)


class _Look:
    def __init__(self, grey: np.ndarray) -> None:
        smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1)
        self.detail = smooth - cv2.blur(smooth, (WINDOW,) * 2)
        self.energy = cv2.blur(self.detail**2, (WINDOW,) * 2)
        self.contrast = cv2.blur(self.energy, (WIDE_WINDOW,) * 2) + 1
        self.paper = cv2.blur(smooth, (WIDE_WINDOW,) * 2)

    def weight_beside(self, first: "_Look") -> np.ndarray:
        """More where its print has more contrast, and next to none where it shows other print."""
        shared = cv2.blur(self.detail * first.detail, (WINDOW,) * 2)
        agrees = 2 * shared + NOISE > AGREEMENT * (self.energy + first.energy + NOISE)
        washed_out = (first.paper > self.paper + GLARE) & (first.contrast < self.contrast / 2)
        usable = cv2.erode((agrees | washed_out).astype(np.uint8), np.ones((WINDOW,) * 2, np.uint8))
        better = np.minimum(self.contrast / first.contrast, 30) ** 2
        return np.asarray(cv2.blur(usable * better, (5, 5)) + 1e-4, np.float32)
