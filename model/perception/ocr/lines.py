"""Turns recognised crops into lines and words, in rows and in reading order."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from model.core.scene import Box, Line, Orientation, Pixels, Side, Word
from model.perception.ocr.crops import crop_of, ink_of, size_of
from model.perception.ocr.engines import Reading

EDGE_MARGIN = 0.12
"""A line counts as cut off when it ends within this many of its own heights from the edge."""


class TextRegion(NamedTuple):
    quad: np.ndarray
    """(4, 2) pixels of the upright picture, clockwise from the top left of the first letter."""
    reading: Reading
    disputed: bool = False
    on_display: bool = False
    ticked: bool | None = None
    beyond_frame: frozenset[Side] = frozenset()
    covered: frozenset[Side] = frozenset()


def lay_out(found: list[TextRegion], upright: Pixels, orientation: Orientation) -> tuple[Line, ...]:
    if not found:
        return ()
    level = _levelling(found)
    lines = [_line(one, upright, level, orientation) for one in found]
    return tuple(
        replace(line, row=number) for number, row in enumerate(_rows(lines)) for line in row
    )


def _levelling(found: list[TextRegion]) -> np.ndarray:
    """The rotation that undoes the page's tilt: the median over its lines, weighted by length."""
    edges = np.array([one.quad[1] - one.quad[0] for one in found])
    angles = np.arctan2(edges[:, 1], edges[:, 0])
    weights = np.linalg.norm(edges, axis=1) * (np.abs(angles) < np.pi / 3)
    order = np.argsort(angles)
    middle = np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)
    tilt = angles[order][middle] if weights.any() else 0.0
    return np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])


def _bounds(points: np.ndarray) -> Box:
    return Box(*map(float, (*points.min(axis=0), *points.max(axis=0))))


def _line(found: TextRegion, upright: Pixels, level: np.ndarray, orientation: Orientation) -> Line:
    quad, (text, confidences) = found.quad, found.reading
    size = np.array(upright.shape[1::-1], np.float32)

    def box(start: float, end: float) -> Box:
        top, bottom = quad[1] - quad[0], quad[2] - quad[3]
        corners = [quad[0] + top * start, quad[0] + top * end]
        corners += [quad[3] + bottom * start, quad[3] + bottom * end]
        return _bounds(orientation.restore(np.clip(np.array(corners) / size, 0, 1)))

    words = tuple(
        Word(
            _plain(match.group()),
            box(match.start() / len(text), match.end() / len(text)),
            float(min(confidences[match.start() : match.end()])),
        )
        for match in re.finditer(r"\S+", text)
    )
    return Line(
        text=" ".join(word.text for word in words),
        box=box(0, 1),
        confidence=float(np.mean(confidences)),
        words=words,
        page=_page_box(quad @ level / size.max()),
        cut_off=_touches_edge(quad, size) and not _is_whole_figure(quad, upright),
        disputed=found.disputed,
        on_display=found.on_display,
        ticked=found.ticked,
        beyond_frame=found.beyond_frame,
        covered=found.covered,
    )


def _page_box(quad: np.ndarray) -> Box:
    """Bounds through the middles of the sides, which a slight slant does not inflate."""
    return _bounds((quad + np.roll(quad, 1, axis=0)) / 2)


def _plain(word: str) -> str:
    """Full-width forms become ordinary ones. Fractions and powers stay as they are printed."""
    return "".join(
        unicodedata.normalize("NFKC", c) if "\uff01" <= c <= "\uff5e" or c in "\u2103\u2109" else c
        for c in word
        if c.isprintable()
    )


def _touches_edge(quad: np.ndarray, size: np.ndarray) -> bool:
    margin = max(EDGE_MARGIN * float(np.linalg.norm(quad[3] - quad[0])), 2.0)
    middles = (quad + np.roll(quad, 1, axis=0)) / 2
    return bool((middles < margin).any() or (middles > size - 1 - margin).any())


def _is_whole_figure(quad: np.ndarray, image: Pixels) -> bool:
    """The detector leaves so much room round a huge figure that only its ink can tell."""
    width, height = size_of(quad)
    if height < len(image) / 4 or width > 3 * height:
        return False
    crop = crop_of(image, quad)
    stats = cv2.connectedComponentsWithStats(ink_of(crop))[2][1:]
    glyphs = stats[
        (stats[:, 3] > 0.3 * len(crop)) & (stats[:, 4] > 0.15 * stats[:, 2] * stats[:, 3])
    ]
    room = np.column_stack([glyphs[:, :2], crop.shape[1::-1] - glyphs[:, :2] - glyphs[:, 2:4]])
    return bool(len(glyphs) and room.min() > 0.06 * len(crop))


def _share_row(a: Box, b: Box) -> bool:
    shorter, taller = sorted((a.height, b.height))
    beside = min(a.right, b.right) - max(a.left, b.left) < 0.5 * min(a.width, b.width)
    level = abs(a.centre[1] - b.centre[1]) < 0.5 * (shorter + taller) / 2
    return beside and level and taller < 2.5 * shorter


def _rows(lines: list[Line]) -> list[list[Line]]:
    """Grow rows from the left, each line joining the row whose last line is most level with it."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.page.left):
        fitting = [row for row in rows if _share_row(row[-1].page, line.page)]
        if fitting:
            y = line.page.centre[1]
            min(fitting, key=lambda row: abs(row[-1].page.centre[1] - y)).append(line)
        else:
            rows.append([line])
    return sorted(rows, key=lambda row: row[0].page.centre[1])
