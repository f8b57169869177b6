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


def merged(frames: Sequence[Pixels], check: CancelCheck = never_cancelled) -> Pixels:
    """The sharpest as it is, if no other can be aligned with it."""
    frames = [x for x in frames if x.shape == frames[-1].shape]
    first, *others = sorted(frames, key=sharpness, reverse=True)
    grey, size = cv2.cvtColor(first, cv2.COLOR_RGB2GRAY), first.shape[1::-1]
    corners = corners_of(grey)
    scale = min(max(LARGEST / max(size), 1), ENLARGED)
    large = round(size[0] * scale), round(size[1] * scale)
    enlarge = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
    total, weights, count = (
        np.zeros((*large[::-1], 3), np.float32),
        np.zeros_like(grey, np.float32),
        0,
    )
    reference = _Look(grey)
    for frame in (first, *(x for x in others if not np.array_equal(x, first))):
        check()
        own = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
        if (move := np.eye(3) if frame is first else alignment(grey, own, corners)) is None:
            continue
        aligned = cv2.warpPerspective(own, move, size, borderMode=cv2.BORDER_REPLICATE)
        weight = _Look(aligned).weight_beside(reference)
        weight *= cv2.warpPerspective(np.ones_like(own), move, size, flags=cv2.INTER_NEAREST)
        fine = cv2.warpPerspective(
            frame, enlarge @ move, large, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        total += cv2.multiply(fine, _for_each_colour(weight, large), dtype=cv2.CV_32F)
        weights, count = weights + weight, count + 1
    if count < 2:
        return first
    total /= _for_each_colour(weights, large)
    # Noise falls with the root of the count, and that leaves room to undo some of the lens's blur.
    amount, soft = (
        SHARPENING * min(count / FRAMES, 1) ** 0.5,
        cv2.GaussianBlur(total, (0, 0), BLUR * scale),
    )
    return np.asarray(cv2.addWeighted(total, 1 + amount, soft, -amount, 0).clip(0, 255), np.uint8)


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
