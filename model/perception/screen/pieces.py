"""Cuts a window's print into the pieces that can be pressed apart, and reads them."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from model.core.scene import Pixels
from model.core.words import printable
from model.perception.ocr.engines import Engine

USUAL_PIXELS, MOST_PIXELS, MOST_ZOOM = 450_000, 2_600_000, 1.6
"""A small window is enlarged towards the first. The detector never gets more than the second."""
INK = 28
"""Levels of grey between a letter and its ground, even if it is greyed out."""
GAP = 0.85
"""In heights of a line's letters. A space between words is about half of this."""
ON_A_GRID, FEWEST_LETTERS = 0.8, 8


class Rect(NamedTuple):
    """In pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, across: float, down: float) -> "Rect":
        x, y = round(across), round(down)
        return Rect(max(self.left - x, 0), max(self.top - y, 0), self.right + x, self.bottom + y)

    def moved(self, x: int, y: int) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def holds(self, other: "Rect") -> bool:
        """Its middle."""
        x, y = other.centre
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def cut(self, array: np.ndarray) -> np.ndarray:
        return array[self.top : self.bottom, self.left : self.right]


class Piece(NamedTuple):
    text: str
    place: Rect
    confidence: float


def grey(image: Pixels) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def runs(marks: np.ndarray, gap: float = 0) -> list[tuple[int, int]]:
    """The start and end of each run of true marks. Those up to `gap` apart are one."""
    found = np.flatnonzero(marks)
    parts = np.split(found, np.flatnonzero(np.diff(found) > gap + 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def find_lines(engine: Engine, image: Pixels, zoom: float | None = None) -> list[Rect]:
    area = image.shape[0] * image.shape[1]
    zoom = zoom or float(np.clip((USUAL_PIXELS / area) ** 0.5, 1, MOST_ZOOM))
    zoom = min(zoom, (MOST_PIXELS / area) ** 0.5)
    small = cv2.resize(
        image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
    )
    room = (0, 32 - len(small) % 32, 0, 32 - small.shape[1] % 32)  # or it would be stretched to fit
    padded = np.asarray(cv2.copyMakeBorder(small, *room, cv2.BORDER_REPLICATE), np.uint8)
    quads = (engine.detect(padded, 32).quads / zoom).clip(0, image.shape[1::-1])
    found = [Rect(*map(round, (*quad.min(0), *quad.max(0)))) for quad in quads]
    return [one for one in found if min(one.width, one.height) > 3]


def letters_in(levels: np.ndarray, line: Rect) -> Rect:
    """The rows that its letters are in, without the margin or a border above or below."""
    patch = line.cut(levels).astype(np.int16)
    strokes = (np.abs(np.diff(patch)) > INK / 2).sum(1)
    rows = runs(strokes > max(np.percentile(strokes, 10), 0), 1) or [(0, line.height)]
    top, bottom = max(rows, key=lambda run: strokes[slice(*run)].sum())
    return line._replace(top=line.top + top, bottom=line.top + bottom)


def _fixed_width(inked: np.ndarray, height: int) -> float:
    """Of each letter, if they all lie on one grid, as in a terminal. A space is as wide. Else 0."""
    middles, widths = np.mean(runs(inked) or [(0, 0)], axis=1), np.linspace(0.5, 1.1, 240) * height
    fits = np.abs(np.exp(2j * np.pi * middles / widths[:, None]).mean(1))
    return float(widths[fits.argmax()]) * (
        len(middles) >= FEWEST_LETTERS and fits.max() > ON_A_GRID
    )


def split(levels: np.ndarray, line: Rect) -> Iterator[Rect]:
    """At gaps wider than a space, as in a menu bar. A border is no letter: it has no ends here."""
    rows = letters_in(levels, line)
    tall = rows._replace(top=max(rows.top - 1, 0), bottom=rows.bottom + 1)
    inked = np.ptp(tall.cut(levels), axis=0) > INK
    gap = max(GAP * max(rows.height, 0.6 * line.height), 2 * _fixed_width(inked, rows.height))
    for start, end in runs(inked, gap):
        yield rows._replace(left=line.left + start, right=line.left + end)


def read_piece(engine: Engine, image: Pixels, place: Rect) -> Piece:
    """`place` is tight round the letters. All round them is painted in their ground's colour."""
    crop, margin = place.grown(1, 1).cut(image), max(round(place.height / 3), 2)
    ground = np.median(np.concatenate([crop[0], crop[-1]]), axis=0).tolist()
    framed = cv2.copyMakeBorder(
        crop, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=ground
    )
    reading = engine.recognise(np.asarray(framed, np.uint8))
    return Piece(" ".join(printable(reading.text).split()), place, reading.confidence)


def in_rows(places: list[Rect]) -> list[list[int]]:
    """Their indices, in reading order."""
    rows: list[list[int]] = []
    for n in sorted(range(len(places)), key=lambda n: places[n].centre[1]):
        first = places[rows[-1][0]] if rows else None
        if first and places[n].centre[1] - first.centre[1] < 0.7 * max(first.height, 8):
            rows[-1].append(n)
        else:
            rows.append([n])
    return [sorted(row, key=lambda n: places[n].left) for row in rows]
