"""Finds the ruled lines of a page, which part the cells of its tables."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from model.core.scene import Pixels, Rule
from model.perception.ocr.crops import levelling, size_of

HEIGHT, LARGEST = 18, 2000
"""Pixels. The page is looked at with its lines this high, and no side longer than the second."""
LONG, TALL, THICK = 2.5, 0.95, 0.45
"""In heights of a line: the least length of a level rule and an upright one, and the most width."""
CONTRAST = 22
FEWEST_LINES = 4


def find_rules(image: Pixels, quads: Sequence[np.ndarray], height: float = 0) -> list[Rule]:
    """In pixels of the levelled picture. With no `quads` of print, give the `height` of a line."""
    if not height and len(quads) < FEWEST_LINES:
        return []
    height = height or float(np.median([min(size_of(quad)) for quad in quads]))
    scale, level = min(HEIGHT / max(height, 1), LARGEST / max(image.shape), 1), levelling(quads)
    frame = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * image.shape[1::-1]) @ level * scale
    corner, unit = frame.min(0), height * scale
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    if np.ptp(grey) < CONTRAST or unit < 4:
        return []
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    move, size = np.column_stack([level.T, -corner]), np.ptp(frame, axis=0).round().astype(int)
    grey = cv2.warpAffine(grey, move, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
    print_at = [quad @ level * scale - corner for quad in quads]
    middles = np.array([quad.mean(0) for quad in print_at]).reshape(-1, 2).astype(int)
    around = cv2.blur(grey, (HEIGHT * 2,) * 2)[*middles.clip(0, size - 1).T[::-1]]
    if np.median(around if quads else grey[::9, ::9]) < 70:
        grey = 255 - grey
    found = []
    for upright in (False, True):
        turned = [quad[:, ::-1] if upright else quad for quad in print_at]
        lines = _strokes(grey.T.copy() if upright else grey, unit, TALL if upright else LONG)
        along, across = corner[::-1] if upright else corner
        for start, end, first, last in lines:
            if not any(_is_a_letter(x, start, end, (first + last) / 2, upright) for x in turned):
                ends = np.add((start, end, first, last), (along, along, across, across)) / scale
                found.append(Rule(upright, *ends.tolist()))
    return found


def _strokes(grey: np.ndarray, unit: float, length: float) -> Iterator[tuple[float, ...]]:
    """Thin dark ones that run along the rows. They may lean a little, as perspective makes them."""
    across = np.ones((round(THICK * unit) | 1, 1), np.uint8)
    ink = (cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, across) > CONTRAST).astype(np.uint8)
    crossed = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, across.T) > CONTRAST
    thick = cv2.dilate(ink, np.ones((2, 1), np.uint8))
    bridged = np.where(crossed, cv2.morphologyEx(thick, cv2.MORPH_CLOSE, np.ones((1, 7))), thick)
    long = cv2.morphologyEx(
        bridged, cv2.MORPH_OPEN, np.ones((1, round(length * unit) | 1), np.uint8)
    )
    _, parts, stats, _ = cv2.connectedComponentsWithStats(long)
    for number, (x, y, width, height, area) in enumerate(stats[1:], 1):
        if area / width <= THICK * unit + 2 and height < 0.12 * width + THICK * unit + 2:
            rows, columns = np.nonzero(parts[y : y + height, x : x + width] == number)
            slope, first = np.polyfit(columns, rows + y, 1)
            yield x, x + width, first, first + slope * width


def _is_a_letter(quad: np.ndarray, start: float, end: float, at: float, upright: bool) -> bool:
    """A stroke of large type lies within its line, and so do letters that have run together."""
    (left, top), (right, bottom) = quad.min(0), quad.max(0)
    inset = 0 if upright else 0.18 * (bottom - top)
    return bool(top + inset < at < bottom - inset and left - 2 <= start and end <= right + 2)


def cut_at_rules(
    quads: Iterable[np.ndarray], rules: Sequence[Rule], level: np.ndarray
) -> Iterator[np.ndarray]:
    """The detector joins the print of two cells where it comes close to the rule between them."""
    bars = [x for x in rules if x.upright and sum(x.meets(y, 0.01 * x.length) for y in rules) > 1]
    for quad in quads:
        (left, top), (right, bottom) = (quad @ level).min(0), (quad @ level).max(0)
        middle, room = (top + bottom) / 2, 0.6 * (bottom - top)
        cuts = [x.at(middle) for x in bars if x.start < top + 2 and x.end > bottom - 2]
        shares = [
            (x - left) / (right - left) for x in sorted(cuts) if left + room < x < right - room
        ]
        gap = 0.1 * room / max(right - left, 1)
        starts, ends = [0, *(x + gap for x in shares)], [*(x - gap for x in shares), 1]
        for start, end in zip(starts, ends, strict=True):
            share = np.array([start, end, end, start], np.float32)[:, None]
            if end > start:
                yield quad[[0, 0, 3, 3]] * (1 - share) + quad[[1, 1, 2, 2]] * share
