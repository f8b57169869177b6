"""Where print may go on unseen: past the frame's edge, or under a finger or a sticker.

OCR reads "Take 4 tablets" as clearly when "once a week" is hidden, so only the pixels can tell.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from model.core.scene import SIDES, Pixels, Side
from model.perception.ocr.crops import size_of
from model.perception.ocr.lines import TextRegion

HEIGHT, LONGEST = 14, 60
"""A line is looked at this many pixels high, and at most so many of its heights long."""
BRINK = 2
"""The frame's edge, in those pixels. It lies within the box of a line that runs out of view."""
AROUND = 3
"""This and the distances below are in heights of the line."""
NO_ROOM = 0.7
"""With less blank paper before the frame's edge, a next word or line could be just beyond it."""
NEXT_LINE = 1.6
"""Ink that the frame cuts within this distance is what is left of the next line."""
COVER_REACH = 1.1
THICK = 0.6
"""No stroke of a letter or rule of a table is this thick."""
SAME_PAPER, INK = 14, 30
"""Levels of colour: between neighbouring points of one surface, and between it and ink."""


def with_surroundings(image: Pixels, found: list[TextRegion]) -> list[TextRegion]:
    quads = [one.quad for one in found]
    return [_surrounded(image, x, quads) if min(size_of(x.quad)) >= 2 else x for x in found]


def _surrounded(image: Pixels, region: TextRegion, others: list[np.ndarray]) -> TextRegion:
    width, height = size_of(quad := region.quad)
    length, room = round(HEIGHT * min(max(width / height, 0.5), LONGEST)), AROUND * HEIGHT
    corners = np.array([(0, 0), (length, 0), (0, HEIGHT)], np.float32) + room
    move = cv2.getAffineTransform(quad[[0, 1, 3]].astype(np.float32), corners)
    size = length + 2 * room, HEIGHT + 2 * room
    patch = cv2.warpAffine(image, move, size, borderMode=cv2.BORDER_REPLICATE)
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * image.shape[1::-1]
    in_view = _filled(size, [frame], move)
    paper, ink = _paper_and_ink(np.asarray(patch, np.uint8), length)

    def beside(mask: np.ndarray, side: Side, reach: float, inset: int = 0) -> np.ndarray:
        far, near = round(reach * HEIGHT), room + inset
        before, along, after = slice(room - far, near), slice(near, -near), slice(-near, far - room)
        if side in ("start", "end"):
            return mask[along, before if side == "start" else after]
        return mask[before if side == "above" else after, along]

    brink = in_view & ~_shrunk(in_view, BRINK)
    beyond: list[Side] = [x for x in SIDES if beside(brink & paper, x, NO_ROOM, BRINK + 1).any()]
    sliced = brink & paper & ink
    beyond += [x for x in SIDES[2:] if beside(sliced, x, NEXT_LINE).any(axis=0).sum() > HEIGHT / 2]

    # A label is convex, so whatever bites into its paper lies on top of it.
    points = cv2.findNonZero((paper & in_view).astype(np.uint8))
    outline = [] if points is None else [cv2.convexHull(points)[:, 0]]
    foreign = _filled(size, outline, np.eye(2, 3)) & in_view & ~paper
    cover = _grown(_shrunk(foreign, THICK * HEIGHT / 2), THICK * HEIGHT / 2)
    covered: list[Side] = [x for x in SIDES[:2] if beside(cover, x, COVER_REACH).mean() > 0.25]
    # Under a line, a patch that bears print of its own is a banner, and hides nothing.
    under = beside(cover, "below", COVER_REACH)
    if under.sum() > HEIGHT**2 and not _bears_print(cover, _filled(size, others, move)):
        covered.append("below")
    return region._replace(beyond_frame=frozenset(beyond), covered=frozenset(covered))


def _paper_and_ink(patch: Pixels, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The surface that the line is on, with any print on it, and that print."""
    room = AROUND * HEIGHT
    line = patch[room:-room, room:-room]
    dark_ink = line.mean() < np.median(line.mean(axis=2))
    square = np.ones((round(THICK * HEIGHT) | 1,) * 2, np.uint8)
    bare = cv2.morphologyEx(patch, cv2.MORPH_CLOSE if dark_ink else cv2.MORPH_OPEN, square)
    ink = cv2.absdiff(bare, patch).max(axis=2) > INK
    paper, steps = np.zeros(np.add(bare.shape[:2], 2), np.uint8), (SAME_PAPER,) * 3
    middle = room + length // 2, room + HEIGHT // 2
    cv2.floodFill(bare, paper, middle, (0,), steps, steps, 4 | cv2.FLOODFILL_MASK_ONLY)
    return paper[1:-1, 1:-1] > 0, ink


def _bears_print(cover: np.ndarray, printed: np.ndarray) -> bool:
    return bool(_shrunk(cover & printed, THICK * HEIGHT / 2).any())


def _filled(size: tuple[int, int], outlines: Sequence[np.ndarray], move: np.ndarray) -> np.ndarray:
    mask = np.zeros(size[::-1], np.uint8)
    for outline in outlines:
        moved = (outline @ move[:, :2].T + move[:, 2]).round().astype(np.int32)
        cv2.fillConvexPoly(mask, moved, (1,))
    return mask > 0


def _shrunk(mask: np.ndarray, by: float) -> np.ndarray:
    return cv2.erode(mask.astype(np.uint8), np.ones((2 * round(by) + 1,) * 2, np.uint8)) > 0


def _grown(mask: np.ndarray, by: float) -> np.ndarray:
    return ~_shrunk(~mask, by)
