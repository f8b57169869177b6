"""What is drawn round and beside a piece of print: a button's face, a tick box, a highlight."""

from typing import NamedTuple

import cv2
import numpy as np

from model.core.scene import Pixels
from model.perception.screen.pieces import Rect, grey

EDGE, APART = 5, 9
"""Levels of grey: a step that is no smooth shading, and two colours that can be told apart."""
MARK, VIVID = 24, 55
"""The contrast of a tick, and the gap between the channels of a colour that is no grey."""


class Holder(NamedTuple):
    """A tick box or a radio button."""

    place: Rect
    round: bool
    marked: bool


class Look(NamedTuple):
    ground: np.ndarray
    ink: np.ndarray

    @property
    def contrast(self) -> float:
        return float(np.abs(self.ink - self.ground).max())


def differs(colour: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.abs(colour - other).max() > APART)


def is_vivid(colour: np.ndarray) -> bool:
    return bool(np.ptp(colour) > VIVID)


def commonest(image: Pixels) -> np.ndarray:
    colours, counts = np.unique(image.reshape(-1, 3) @ [65536, 256, 1], return_counts=True)
    return np.array(np.unravel_index(colours[counts.argmax()], (256,) * 3), float)


def look_of(image: Pixels, place: Rect) -> Look:
    pixels = place.grown(2, 2).cut(image).reshape(-1, 3).astype(float)
    ground = np.median(pixels, axis=0)
    order = np.abs(pixels - ground).sum(1).argsort()
    return Look(ground, pixels[order[-max(len(order) // 40, 1) :]].mean(0))


class Surfaces:
    """The window, cut at every edge into areas of one colour or one smooth shading."""

    def __init__(self, image: Pixels) -> None:
        steps = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        smooth = (steps.max(-1) <= EDGE).astype(np.uint8)
        _, self._labels, self._stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)

    def under(self, place: Rect) -> Rect:
        """The bounds of the one that this print lies on."""
        labels = place.grown(3, 2).cut(self._labels)
        if not labels.any():
            return place
        left, top, width, height, _ = self._stats[np.bincount(labels[labels > 0]).argmax()].tolist()
        return Rect(left, top, left + width, top + height)


def holder_at(image: Pixels, start: Rect) -> Holder | None:
    """Just before some print, or as its first mark. A letter O or D is smaller, or has no gap."""
    size = start.height
    zone = Rect(start.left, start.top, start.left, start.bottom).grown(3.4 * size, 0.9 * size + 2)
    patch = zone.cut(image)
    drawn = (np.abs(patch - commonest(patch)).max(-1) > APART).astype(np.uint8)
    found = []
    for outline in cv2.findContours(drawn, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        place = Rect(x, y, x + width, y + height).moved(zone.left, zone.top)
        level = abs(place.centre[1] - start.centre[1]) < 0.4 * size
        whole = x > 0 and y > 0 and x + width < drawn.shape[1] and y + height < len(drawn)
        square = 0.84 < width / height < 1.2 and max(0.75 * size, 8) < height < 2.3 * size
        if not (level and whole and square and place.left < start.left + size / 3):
            continue
        fill = cv2.contourArea(cv2.convexHull(outline)) / ((width - 1) * (height - 1))
        solid = cv2.contourArea(outline) / ((width - 1) * (height - 1))
        rows, space = drawn[y + 2 : y + height - 2], max(height // 4, 3)
        before, after = rows[:, max(x - space, 0) : x], rows[:, x + width : x + width + space]
        # A dotted ring may stand near, to show the focus.
        apart = max(before.mean(0).max(), after.mean(0).max() * (place.right > start.left)) < 0.6
        if solid > 0.66 and apart:
            found.append(_holder(image, place, fill < 0.87))
    return max(filter(None, found), key=lambda one: one.place.width, default=None)


def _holder(image: Pixels, place: Rect, is_round: bool) -> Holder | None:
    """None for an icon, whose middle has more than one colour on another."""
    rim = max(round(place.width * (0.28 if is_round else 0.24)), 3)
    inside = place.grown(-rim, -rim).cut(image)
    pixels = inside.reshape(-1, 3).astype(float)
    if np.linalg.svd(pixels - pixels.mean(0), compute_uv=False)[1] > 14 * len(pixels) ** 0.5:
        return None
    levels, ring = grey(inside), place.grown(1 - rim, 1 - rim).cut(image)
    dot = np.abs(levels.mean() - np.median(grey(ring)[[0, -1]])) > MARK
    return Holder(place, is_round, bool(np.ptp(levels) > MARK or dot or is_vivid(pixels.mean(0))))
