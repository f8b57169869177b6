"""Finds print that has been struck out. OCR reads straight through the stroke."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from model.core.scene import Box, Pixels
from model.perception.ocr.crops import crop_of, size_of
from model.perception.ocr.lines import TextRegion

HEIGHT, SMALLEST = 40, 14
"""Pixels. A line is looked at this high. In a lower one, letters blur into a stroke."""
WAIST = slice(15, 27)
"""The rows that the middle of a stroke can be in. An underline is lower."""
RISES, SHORT = range(-33, 34, 3), 8
"""Rows, from end to end. Only a line of under so many heights is struck from corner to corner."""
LONG, WHOLE = 2.2, 1.1
"""In heights of the line: the least length of a stroke, and of one through all of a short line."""
DARK, PAPER = 0.45, 0.3
"""As shares of the print's own darkness: the least all along a stroke, and the most beside it."""
CLEARANCE, REACH = 5, 9
"""Rows. Between two letters there is only paper, from the first distance to the second."""
EVEN = 0.72
"""A stroke is nowhere paler than this share of its usual darkness."""
FEWEST_GAPS, LETTERED = 2, 0.2
"""A stroke crosses so many gaps, and has letters over and under this share of it."""
CONTRAST = 40
MOST, STRAIGHT = 0.6, 0.9
"""In a PDF: the share of a word that a stroke spans, and the least correlation of its pixels."""


def with_strikes(image: Pixels, region: TextRegion) -> TextRegion:
    (width, height), text = size_of(region.quad), region.reading.text
    if height < SMALLEST or width < WHOLE * height or region.on_display:
        return region
    size = round(width * HEIGHT / height), HEIGHT
    ink = _darkness(np.asarray(cv2.resize(crop_of(image, region.quad), size), np.uint8))
    inked = np.flatnonzero((ink[WAIST] > DARK).any(axis=0))
    if len(inked) < 2 or not (crossed := _crossed(ink, int(np.ptp(inked)))).any():
        return region
    places = np.linspace(inked[0], inked[-1], len(text) + 1).astype(int)
    struck = [False] * len(text)
    for start, end in (word.span() for word in re.finditer(r"\S+", text)):
        struck[start:end] = [bool(crossed[places[start] : places[end] + 1].mean() > 0.55)] * (
            end - start
        )
    return region._replace(struck=tuple(struck) * any(struck))


def _darkness(crop: Pixels) -> np.ndarray:
    """From 0 for paper to about 1 for print, whether that is dark or light."""
    grey, tall = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.ones((HEIGHT // 2, HEIGHT // 2))
    dark = grey[8:-8].mean() < np.median(grey[[*range(2, 8), *range(-8, -2)]])
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT if dark else cv2.MORPH_TOPHAT, tall)
    return np.asarray(ink / max(float(np.percentile(ink[WAIST], 90)), CONTRAST), np.float32)


def _crossed(ink: np.ndarray, span: int) -> np.ndarray:
    """The columns that a stroke passes through. Letters that only touch are paler between."""
    width = ink.shape[1]
    least = round(min(LONG * HEIGHT, max(0.92 * span, WHOLE * HEIGHT))) | 1
    crossed, bar = np.zeros(width, bool), np.ones((1, least), np.uint8)
    for rise in RISES if width < SHORT * HEIGHT else RISES[7:16]:
        shear = np.array([[1, 0, 0], [rise / width, 1, -rise / 2]], np.float32)
        level = cv2.warpAffine(ink, shear, (width, HEIGHT))
        thick = cv2.dilate((level > DARK).astype(np.uint8), np.ones((2, 1), np.uint8))
        strokes = cv2.morphologyEx(thick, cv2.MORPH_OPEN, bar, borderValue=(0,))
        for row in np.flatnonzero(strokes[WAIST].any(axis=1)) + WAIST.start:
            along = strokes[row] > 0
            if _is_a_stroke(level[row - REACH : row + REACH + 1, along]):
                crossed |= along
    return crossed


def _is_a_stroke(band: np.ndarray) -> bool:
    """Along the band's middle row."""
    depth = REACH - CLEARANCE + 1
    over, under, middle = band[:depth], band[-depth:], band[REACH - 1 : REACH + 2].max(axis=0)
    gaps = np.maximum(over.max(axis=0), under.max(axis=0)) < PAPER
    letters = min((side.max(axis=0) > DARK).mean() for side in (over, under))
    count = np.count_nonzero(np.diff(gaps.astype(int)) == 1)
    if not gaps.any():
        return False
    stroke = np.median(middle[gaps])
    even = np.percentile(middle, 3) > EVEN * stroke
    thin = np.median(band[[REACH - CLEARANCE + 1, CLEARANCE - REACH - 2]][:, gaps]) < 0.25 * stroke
    return bool(
        count >= max(FEWEST_GAPS, len(gaps) / HEIGHT / 1.5) and letters > LETTERED and even and thin
    )


def struck_words(bare: Pixels, words: Sequence[Box]) -> list[bool]:
    """For one line of a PDF, drawn `bare` of its letters. Each word's box ends at its foot."""
    slanted = _slanting_strokes(bare, words[0]._replace(right=words[-1].right))

    def share(word: Box, start: int, end: int) -> float:
        return (min(end, word.right) - max(start, word.left)) / max(word.width, 1)

    return [
        _has_a_level_stroke(bare, word) or any(share(word, *x) > MOST for x in slanted)
        for word in words
    ]


def _slanting_strokes(bare: Pixels, line: Box) -> list[tuple[int, int]]:
    """The two ends of each straight one that passes from over the line's middle to under it."""
    around = np.add(line, np.multiply((-1, -1, 1, 1), line.height)).round().clip(0).astype(int)
    left, top, right, bottom = around.tolist()
    ground = bare[top:bottom, left:right].astype(np.int16)
    ink = np.abs(ground - np.median(ground, axis=(0, 1))).max(axis=2) > CONTRAST
    _, parts, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    strokes = []
    for number, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
        middle, room = line.centre[1] - top, 0.25 * line.height
        crosses = 0 < y < middle - room and middle + room < y + height < len(ink)
        if crosses and width > line.height and area / width < 0.4 * line.height:
            rows, columns = np.nonzero(parts == number)
            straight = abs(np.corrcoef(rows, columns)[0, 1]) > STRAIGHT
            strokes += [(left + x, left + x + width)] * bool(straight)
    return strokes


def _has_a_level_stroke(bare: Pixels, word: Box) -> bool:
    left, top, right, foot = (max(round(x), 0) for x in word)
    ground = bare[top : foot + 1, left:right].astype(np.int16)
    if min(ground.shape[:2]) < 3:
        return False
    ink = np.abs(ground - np.median(ground, axis=0)).max(axis=2) > CONTRAST
    waist = ink[round(0.22 * len(ink)) : round(0.8 * len(ink))]
    edged = ink[0].all() or ink[-1].all()  # the rim of a shaded cell
    return bool(waist.any(axis=0).mean() > MOST and ink.mean() < 0.4 and not edged)
