"""Finds the print on a PDF's page that is not in its text layer: pictures, stamps and entries."""

import re
from collections.abc import Sequence

import cv2
import numpy as np
from rapidfuzz import fuzz

from model.core import phrases
from model.core.pdf_page import Entry
from model.core.scene import Box, Pixels
from model.core.words import squashed
from model.perception.ocr.crops import quad_of
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion

EDGE, STROKE, RULED = 40, 15, 45
"""Ink differs from its ground by so many levels. In pixels, a stroke is narrower than the second
figure, and a straight one that is longer than the third is a rule."""
LEAST_HEIGHT, LEAST_MARKS = 5, 2
MARGIN = 40
BLACK, BAR = 130, (0.6, 2.0)
"""A redaction is no lighter than the first figure, and between so many lines high."""
BORNE_OUT = 80
"""Of 100: how like an entry the print in its place must be."""


def unexplained(bare: Pixels, ticks: Sequence[Box]) -> Box | None:
    """Around every place where two or more marks of a letter's size stand side by side."""
    grey = cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY)
    if np.ptp(grey) < EDGE:
        return None
    square = np.ones((STROKE, STROKE), np.uint8)
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, square)
    light = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, square) * (cv2.blur(grey, square.shape) < 150)
    words = [word for ink in (dark, light) for word in _words(ink > EDGE, ticks)]
    if not words:
        return None
    corners = np.reshape(words, (-1, 2))
    low, high = corners.min(0) - MARGIN, corners.max(0) + MARGIN
    return Box(*(np.clip([low, high], 0, grey.shape[::-1]) / grey.shape[::-1]).ravel().tolist())


def _words(inked: np.ndarray, ticks: Sequence[Box]) -> list[tuple[int, int, int, int]]:
    if not inked.any():
        return []
    ink = inked.astype(np.uint8)
    for shape in ((1, RULED), (RULED, 1)):
        inked = inked & (cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) == 0)
    for left, top, right, bottom in np.add(np.reshape(ticks, (-1, 4)), (-2, -2, 2, 2)).astype(int):
        inked[max(top, 0) : bottom, max(left, 0) : right] = False
    marks = cv2.connectedComponentsWithStats(inked.astype(np.uint8))[2][1:].astype(int)
    marks = marks[(marks[:, 3] >= LEAST_HEIGHT) & (marks[:, 2] > 2)]
    lettered = np.zeros_like(ink)
    for x, y, width, height, _ in marks:
        lettered[y + height // 3 : y + height, max(x - height // 2, 0) : x + width] = 1
    _, groups, places, _ = cv2.connectedComponentsWithStats(lettered)
    counts = np.bincount(groups[marks[:, 1] + marks[:, 3] - 1, marks[:, 0]], minlength=len(places))
    long = (places[:, 2] > 3 * places[:, 3]) & (places[:, 4] > 0) & (counts > 0)
    return [(x, y - h, x + w, y + h) for x, y, w, h, _ in places[(counts >= LEAST_MARKS) | long]]


def with_redactions(image: Pixels, found: list[TextRegion], height: float) -> list[TextRegion]:
    """A solid black or grey bar, as high as a line and among the print, stands where words were."""
    black = cv2.inRange(cv2.cvtColor(image, cv2.COLOR_RGB2HSV), (0, 0, 0), (180, 40, BLACK))
    solid = cv2.erode(black, np.ones((round(BAR[0] * height) | 1,) * 2, np.uint8))
    if not solid.any():
        return found
    places, bars = [Box(*one.quad.min(0), *one.quad.max(0)) for one in found], []
    for x, y, width, tall, area in cv2.connectedComponentsWithStats(black)[2][1:].tolist():
        bar = Box(x, y, x + width, y + tall)
        shaped = BAR[0] < tall / height < BAR[1] and width > 1.5 * tall and area == bar.area
        if shaped and any(_is_in_line(bar, place) for place in places):
            reading = Reading(phrases.BLACKED_OUT, (1.0,) * len(phrases.BLACKED_OUT))
            bars.append(TextRegion(quad_of(bar), reading))
    return found + bars


def _is_in_line(bar: Box, words: Box) -> bool:
    """Level with them, or where the next line would start. A heading's underline is neither."""
    under = abs(bar.left - words.left) < words.height and 0 < bar.top - words.bottom < bar.height
    return words.top < bar.centre[1] < words.bottom or (under and words.height < 1.3 * bar.height)


def with_entries(
    found: list[TextRegion], entries: Sequence[Entry], height: float
) -> list[TextRegion]:
    """An entry's own text replaces what OCR read in its place, which may be only the start of it.

    If the page shows something else there, the page is believed.
    """
    for entry in entries:
        left, top, right, bottom = entry.box
        there = [((left, top) <= x).all() and (x <= (right, bottom)).all() for x in _middles(found)]
        shown = [one for one, inside in zip(found, there, strict=True) if inside]
        if all(_bears_out(one.reading, entry.text) for one in shown):
            found = [one for one, inside in zip(found, there, strict=True) if not inside]
            found += _regions(entry, height, [x.quad for x in shown])
    return found


def _middles(found: list[TextRegion]) -> list[np.ndarray]:
    return [one.quad.mean(0) for one in found]


def _bears_out(shown: Reading, text: str) -> bool:
    """Its last letter may be cut in half."""
    read, typed = (
        squashed(shown.text[:-1] if len(shown.text) > len(text) / 2 > 6 else shown.text),
        squashed(text),
    )
    figures = re.sub(r"\D", "", read) in re.sub(r"\D", "", typed)
    return shown.confidence < 0.9 or (figures and fuzz.partial_ratio(read, typed) >= BORNE_OUT)


def _regions(entry: Entry, height: float, shown: list[np.ndarray]) -> list[TextRegion]:
    rows = [" ".join(row.split()) for row in entry.text.splitlines() if row.strip()]
    box, height = entry.box, min(height, entry.box.height / len(rows))
    top = box.centre[1] - height * len(rows) / 2 if box.height < 3 * height else box.top
    if len(shown) == len(rows) == 1:
        top = float(shown[0][:, 1].mean()) - height / 2
    return [
        TextRegion(
            quad_of(Box(box.left, top + n * height, box.right, top + (n + 1) * height)),
            Reading(row, (1.0,) * len(row)),
            filled_in=True,
        )
        for n, row in enumerate(rows)
    ]
