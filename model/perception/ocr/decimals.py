"""Price tags and thermometers set their decimals in smaller digits, often with no point.

OCR reads a large 64 with a small 90 as 6490, or as two figures.
"""

import re
from itertools import permutations

import cv2
import numpy as np

from model.core.scene import Pixels
from model.perception.ocr.crops import crop_of, size_of
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion

SMALLER = 0.76
"""A decimal is at most this share of the other digits' height."""
ALIKE, NARROWER = 0.82, 0.88
"""In some type, a 0 is shorter than a 3. But it is no narrower."""
HEIGHT, SEGMENT_GAP = 96, 4
"""Pixels. A figure is looked at this high, and its parts are joined over such a gap."""
_SIGN = r"(?:[^\w\s]|[A-Z]{1,2})? ?"
_PRICE = re.compile(rf"{_SIGN}(\d{{1,4}}) ?\d\d")
_UNITS, _DECIMALS = re.compile(rf"{_SIGN}\d{{1,4}}[.,]?"), re.compile(r"[.,]?\d\d?")


def with_decimals(image: Pixels, found: list[TextRegion]) -> list[TextRegion]:
    figures = [one for one in found if _UNITS.fullmatch(one.reading.text.strip())]
    for large, small in permutations(figures, 2):
        unused = sum(one is large or one is small for one in found) == 2
        if unused and _are_one_figure(large, small):
            rest = (one for one in found if one is not large and one is not small)
            found = [*rest, _joined(large, small)]
    return [_with_point(image, one) for one in found]


def _are_one_figure(large: TextRegion, small: TextRegion) -> bool:
    """The small digits stand close after the large ones. One raised digit is a footnote's mark."""
    text, (width, height) = small.reading.text.strip(), size_of(large.quad)
    if not _DECIMALS.fullmatch(text) or not 0.25 < size_of(small.quad)[1] / height < SMALLER:
        return False
    axes = (large.quad[[1, 3]] - large.quad[0]) / np.array([[width], [height]])
    along, down = ((small.quad - large.quad[0]) @ axes.T).T
    close = -0.4 < (along.min() - width) / height < 0.3 and along.mean() > width - 0.1 * height
    return bool(close and (0.5 if len(text) == 1 else 0.1) < down.mean() / height < 0.9)


def _joined(large: TextRegion, small: TextRegion) -> TextRegion:
    text = ".".join(one.reading.text.strip(" .,") for one in (large, small))
    least = min(*large.reading.confidences, *small.reading.confidences)
    along = large.quad[1] - large.quad[0]
    more = along * max(((small.quad - large.quad[1]) @ along).max() / (along @ along), 0)
    return large._replace(
        quad=large.quad + np.outer([0, 1, 1, 0], more).astype(np.float32),
        reading=Reading(text, (least,) * len(text)),
        disputed=large.disputed or small.disputed,
    )


def _with_point(image: Pixels, region: TextRegion) -> TextRegion:
    text, confidences = region.reading
    figure = _PRICE.fullmatch(text)
    if not figure or not _ends_in_raised_cents(
        _glyphs(crop_of(image, region.quad)), text[: figure.end(1)].replace(" ", "")
    ):
        return region
    marked = (*confidences[: figure.end(1)], min(confidences), *confidences[-2:])
    return region._replace(reading=Reading(f"{text[: figure.end(1)]}.{text[-2:]}", marked))


def _glyphs(crop: Pixels) -> np.ndarray:
    """The left, top, width and height of each, from the left. What meets the rim is not print."""
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(
        grey, (grey.shape[1] * HEIGHT // len(grey), HEIGHT), None, 0, 0, cv2.INTER_CUBIC
    )
    stroke = np.ones((HEIGHT // 4, HEIGHT // 4), np.uint8)
    dark, light = (
        cv2.morphologyEx(grey, x, stroke) for x in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    middle = np.s_[HEIGHT // 4 : -HEIGHT // 4]
    ink = dark if grey[middle].mean() < np.median(grey[middle]) else light
    ink = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)[1]
    ink = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((SEGMENT_GAP, 1), np.uint8))
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:, :4]
    inside = (boxes[:, :2] > 0).all(1) & (boxes[:, :2] + boxes[:, 2:] < ink.shape[::-1]).all(1)
    glyphs = boxes[inside & (boxes[:, 3] > 0.22 * HEIGHT)]
    return glyphs[np.argsort(glyphs[:, 0])]


def _ends_in_raised_cents(glyphs: np.ndarray, units: str) -> bool:
    """The two may have run together. One small digit is too often only a blur, and is left."""
    is_large = glyphs[:, 3] > SMALLER * glyphs[:, 3].max(initial=0)
    after = np.flatnonzero(is_large).max(initial=0) + 1
    large, small = glyphs[is_large], glyphs[after:]
    if not 0 < len(large) <= len(units) or not 0 < len(small) <= 2:
        return False
    (_, top, _, height), short = large[-1], small[:, 3].max()
    span = small[-1, 0] + small[-1, 2] - small[0, 0]
    two = small[:, 3].min() > ALIKE * short if len(small) == 2 else span > 1.1 * short
    raised = (small[:, 1] + small[:, 3]).max() < top + 0.8 * height
    narrower = span / 2 < NARROWER * large[:, 2].max() or set(units) == {"1"}
    return bool(two and raised and narrower and short > 0.35 * height)
