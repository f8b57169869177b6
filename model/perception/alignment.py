"""Lays one frame of a steady view over another, and finds where the two differ."""

import cv2
import numpy as np

from model.core.scene import Box, Pixels

CORNERS, FEWEST_CORNERS = 600, 20
NOISE, OF_CONTRAST = 10, 0.08
"""A spot may differ by so many levels, and by this share of the contrast around it."""
TREMOR = 0.01
"""A move of this share of the frame brings no new print into it."""


def corners_of(grey: np.ndarray) -> np.ndarray | None:
    return cv2.goodFeaturesToTrack(cv2.blur(grey, (3, 3)), CORNERS, 0.05, 12)


def alignment(grey: np.ndarray, other: np.ndarray, corners: np.ndarray | None) -> np.ndarray | None:
    """From the other frame to the first. It follows the page, as print has the most corners."""
    if corners is None or len(corners) < FEWEST_CORNERS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(grey, other, corners, corners.copy(), maxLevel=4)
    if found.sum() < FEWEST_CORNERS:
        return None
    move, fitting = cv2.findHomography(moved[found > 0], corners[found > 0], cv2.RANSAC, 1.0)
    return move if move is not None and fitting.sum() > 0.4 * len(corners) else None


class Comparison:
    """It errs towards finding a change, which only costs a new reading. One digit is enough."""

    def __init__(self, old: Pixels, new: Pixels) -> None:
        self._changed, self._drift = np.full((1, 1), old is not new), 0.0
        if old is new or old.shape != new.shape:
            return
        grey, other = (cv2.cvtColor(x, cv2.COLOR_RGB2GRAY) for x in (old, new))
        size, before = grey.shape[::-1], cv2.blur(old, (3, 3))
        if (move := alignment(grey, other, corners_of(grey))) is not None:
            new = np.asarray(cv2.warpPerspective(new, move, size, flags=cv2.INTER_CUBIC), np.uint8)
            ends = np.array([[(0, 0), (size[0], 0), size, (0, size[1])]], np.float32)
            self._drift = float(np.abs(cv2.perspectiveTransform(ends, move) - ends).max())
        contrast = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
        allowed = cv2.convertScaleAbs(contrast, alpha=OF_CONTRAST, beta=NOISE)
        self._changed = cv2.absdiff(before, cv2.blur(new, (3, 3))) > allowed

    def is_same(self, box: Box) -> bool:
        """What has drifted out of the frame counts as changed."""
        return not box.cut(self._changed).any()

    @property
    def all_same(self) -> bool:
        edge = round(self._drift) + 3 if self._drift > 0.1 else 0
        height, width = self._changed.shape[:2]
        inside = self._changed[edge : height - edge, edge : width - edge]
        return self._drift <= TREMOR * max(height, width) and not inside.any()
