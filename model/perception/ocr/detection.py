"""Finds runs of print: in strips where the picture is large, and from afar where the print is."""

from typing import NamedTuple

import cv2
import numpy as np

from model.core.errors import CancelCheck
from model.core.pictures import detailed_part, shrink
from model.core.scene import Pixels
from model.perception.ocr.crops import shared_area, size_of
from model.perception.ocr.curves import bent_cores
from model.perception.ocr.engines import MIN_DETECTION_SIDE, Engine

DETECTION_SIDE, FAR_SIDE = 1600, 320
MAX_ASPECT = 4
TINY = 13
"""The detector loses lines that are fewer pixels high than this."""
STRIP_PIXELS, MAX_STRIP_WIDTH, OVERLAP = 2_500_000, 4096, 128


class Found(NamedTuple):
    quads: np.ndarray
    bent: list[np.ndarray]
    """The core of each run that no quad fits, as points."""


def detect(
    engine: Engine, image: Pixels, side: int = DETECTION_SIDE, least: int = MIN_DETECTION_SIDE
) -> Found:
    """In one look, at a longer side of at most `side`, and a shorter one of at least `least`."""
    part, corner = detailed_part(image)
    small = shrink(part, side)
    height, width = small.shape[:2]
    # The detector enlarges the short side, which would make a thin strip enormous.
    thinnest = max(max(height, width) // MAX_ASPECT, 32)
    padding = (0, max(thinnest - height, 0), 0, max(thinnest - width, 0))
    padded = cv2.copyMakeBorder(small, *padding, cv2.BORDER_CONSTANT, value=small.mean((0, 1)))
    quads, chances = engine.detect(np.asarray(padded, np.uint8), least)
    scale = np.array([part.shape[1] / width, part.shape[0] / height])
    quads = (np.minimum(quads, [width, height]) * scale + corner).astype(np.float32)
    if chances is None or any(padding):
        return Found(quads, [])
    scale = np.divide(part.shape[1::-1], chances.shape[::-1])
    return Found(quads, [core * scale + corner for core in bent_cores(chances)])


def from_afar(engine: Engine, image: Pixels, side: int = FAR_SIDE) -> np.ndarray:
    """At this size, dots and segments merge into strokes, and a huge figure is seen whole."""
    return detect(engine, image, side, 32).quads


def with_small_print(
    engine: Engine, image: Pixels, quads: np.ndarray, check: CancelCheck
) -> np.ndarray:
    """If one look shrank the print too far, looks again at full size, a strip at a time."""
    shrunk = max(image.shape[:2]) / DETECTION_SIDE
    heights = np.array([min(size_of(quad)) for quad in quads])
    tiny = np.sum(heights < TINY * shrunk) >= min(3, max(len(quads), 1))
    if shrunk < 1.3 or not (tiny or _is_a_screenshot(image)):
        return quads
    scale = min(MAX_STRIP_WIDTH / image.shape[1], 1)
    whole, small = shrink(image, round(max(image.shape[:2]) * scale)), []
    tall = min(max(STRIP_PIXELS // whole.shape[1], MIN_DETECTION_SIDE), DETECTION_SIDE)
    for top in range(0, max(len(whole) - OVERLAP, 1), tall - OVERLAP):
        check()
        strip = whole[top : top + tall]
        # A line belongs to the strip that holds its middle, away from either edge.
        first, last = OVERLAP / 2 * (top > 0), tall - OVERLAP / 2 * (top + tall < len(whole))
        for quad in detect(engine, strip, max(strip.shape[:2]), 32).quads:
            if first <= quad[:, 1].mean() < last:
                small.append((quad + np.array([0, top])) / scale)
    large = [
        quad
        for quad in quads
        if np.ptp(quad[:, 1]) * scale > OVERLAP and _stands_alone(quad, small, scale)
    ]
    kept = [quad for quad in small if not any(shared_area(quad, x) > 0.5 for x in large)]
    return np.array([*large, *kept], np.float32).reshape(-1, 4, 2)


def _stands_alone(quad: np.ndarray, small: list[np.ndarray], scale: float) -> bool:
    """Print too tall for a strip's overlap, and not several small lines that ran together."""
    inside = [x for x in small if shared_area(x, quad) > 0.5]
    return (
        sum(min(size_of(x)) * scale < OVERLAP / 2 < min(size_of(quad)) * scale for x in inside) < 2
    )


def _is_a_screenshot(image: Pixels) -> bool:
    """No camera gives so many neighbours of exactly one colour."""
    sample = image[::7, ::7, 1]
    return bool(np.mean(sample[:, 1:] == sample[:, :-1]) > 0.7) if sample.shape[1] > 1 else False
