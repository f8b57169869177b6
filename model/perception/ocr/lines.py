"""Turns recognised crops into lines and words, in rows and in reading order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from model.core import phrases
from model.core.scene import Box, Line, Orientation, Pixels, Rule, Scene, Side, Word
from model.perception.ocr.crops import crop_of, ink_of, levelling, size_of
from model.perception.ocr.engines import Reading

EDGE_MARGIN = 0.12
"""A line counts as cut off when it ends within this many of its own heights from the edge."""
_ESTIMATED = re.compile(r"(\d+(?:[.,]\d+)?(?:[mc]?[lL]|k?g))[e\u212e]")
"""A European pack's amount has a sign after it, which OCR takes for a letter e."""


class TextRegion(NamedTuple):
    quad: np.ndarray
    """(4, 2) pixels of the upright picture, clockwise from the top left of the first letter."""
    reading: Reading
    disputed: bool = False
    on_display: bool = False
    ticked: bool | None = None
    beyond_frame: frozenset[Side] = frozenset()
    covered: frozenset[Side] = frozenset()
    struck: tuple[bool, ...] = ()
    """For each character, if any of them is struck out."""
    filled_in: bool = False


def set_out(
    scene: Scene,
    found: list[TextRegion],
    rules: Sequence[Rule] = (),
    level: np.ndarray | None = None,
) -> Scene:
    """The Scene with this print. The `rules` are in pixels of the picture as `level` turns it."""
    level = levelling([one.quad for one in found]) if level is None or not rules else level
    upright, side = (
        scene.upright if scene.orientation != Orientation() else scene.image,
        max(scene.image.shape),
    )
    lay = partial(lay_out, upright=upright, orientation=scene.orientation, level=level)
    marked = [_with_struck_marked(one) for one in found] if any(x.struck for x in found) else []
    return replace(
        scene,
        lines=lay([one for one in map(_less_the_struck, found) if one.reading.text.strip()]),
        in_full=lay(marked),
        rules=tuple(Rule(x.upright, *(value / side for value in x[1:])) for x in rules),
    )


def lay_out(
    found: list[TextRegion],
    upright: Pixels,
    orientation: Orientation,
    level: np.ndarray | None = None,
) -> tuple[Line, ...]:
    level = levelling([one.quad for one in found]) if level is None else level
    lines = [_line(one, upright, level, orientation) for one in found]
    return tuple(
        replace(line, row=number) for number, row in enumerate(_rows(lines)) for line in row
    )


def _less_the_struck(region: TextRegion) -> TextRegion:
    if not region.struck:
        return region
    standing, (text, confidences) = [not struck for struck in region.struck], region.reading
    left = Reading("".join(compress(text, standing)), tuple(compress(confidences, standing)))
    return region._replace(reading=left)


def _with_struck_marked(region: TextRegion) -> TextRegion:
    text, confidences = region.reading
    flags = "".join(" " if c == " " else ".x"[x] for c, x in zip(text, region.struck, strict=False))
    for start, end in reversed([run.span() for run in re.finditer(r"x(?:[x ]*x)?", flags)]):
        said = phrases.STRUCK_OUT.format(text=text[start:end].strip("-"))
        text = text[:start] + said + text[end:]
        confidences = (*confidences[:start], *[min(confidences)] * len(said), *confidences[end:])
    return region._replace(reading=Reading(text, confidences))


def _bounds(points: np.ndarray) -> Box:
    return Box(*map(float, (*points.min(axis=0), *points.max(axis=0))))


def _line(found: TextRegion, upright: Pixels, level: np.ndarray, orientation: Orientation) -> Line:
    quad, (text, confidences) = found.quad, found.reading
    size = np.array(upright.shape[1::-1], np.float32)

    spans = [(0, len(text)), *(match.span() for match in re.finditer(r"\S+", text))]
    shares = (np.array(spans) / len(text))[:, [0, 1, 1, 0], None]
    corners = (quad[[0, 0, 3, 3]] * (1 - shares) + quad[[1, 1, 2, 2]] * shares) / size
    corners = orientation.restore(corners.clip(0, 1).reshape(-1, 2)).reshape(-1, 4, 2)
    box, *boxes = (Box(*x) for x in np.hstack([corners.min(1), corners.max(1)]).tolist())
    words = tuple(
        Word(_plain(text[start:end]), own, float(min(confidences[start:end])))
        for (start, end), own in zip(spans[1:], boxes, strict=True)
    )
    return Line(
        text=" ".join(word.text for word in words),
        box=box,
        confidence=float(np.mean(confidences)),
        words=words,
        page=_page_box(quad @ level / size.max()),
        cut_off=_touches_edge(quad, size) and not _is_whole_figure(quad, upright),
        disputed=found.disputed,
        on_display=found.on_display,
        ticked=found.ticked,
        beyond_frame=found.beyond_frame,
        covered=found.covered,
        filled_in=found.filled_in,
    )


def _page_box(quad: np.ndarray) -> Box:
    """Bounds through the middles of the sides, which a slight slant does not inflate."""
    return _bounds((quad + np.roll(quad, 1, axis=0)) / 2)


def _plain(word: str) -> str:
    """Full-width forms become ordinary ones. Fractions and powers stay as they are printed."""
    if amount := _ESTIMATED.fullmatch(word):
        return amount[1]
    if word.isascii() and word.isprintable():
        return word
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
    ends = np.full(len(lines), np.inf)
    for line in sorted(lines, key=lambda line: line.page.left):
        apart = np.abs(ends - line.page.centre[1])
        near = np.flatnonzero(apart < line.page.height).tolist()
        fitting = (n for n in near if _share_row(rows[n][-1].page, line.page))
        if (number := min(fitting, key=apart.__getitem__, default=len(rows))) == len(rows):
            rows.append([])
        rows[number].append(line)
        ends[number] = line.page.centre[1]
    return sorted(rows, key=lambda row: row[0].page.centre[1])
