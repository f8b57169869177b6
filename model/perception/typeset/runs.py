"""Gathers a PDF's letters into runs, as OCR would have found them."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from model.core.pdf_page import Glyph
from model.core.scene import Box, Rule

WIDE_GAP, STRETCHED, TOUCHING = 0.9, 2.0, 0.05
"""In heights of a line. A wide gap ends a run, unless it is a space that was stretched to fit."""
SLANTED, FAINT, HUGE = 8, 110, 2.5
"""A watermark is this many degrees off square, or so faint and so many times the usual size."""


class Run(NamedTuple):
    glyphs: list[Glyph]
    box: Box
    turns: int = 0
    """Quarter turns, anticlockwise. Its letters' boxes have been turned back, and its own not."""


def watermarks_apart(glyphs: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The page's own letters, and those of its watermarks."""
    usual = median(one.box.height for one in glyphs) if glyphs else 0

    def is_a_mark(one: Glyph) -> bool:
        slanted = abs((one.angle + 45) % 90 - 45) > SLANTED
        return slanted or (0 < one.contrast < FAINT and one.box.height > HUGE * usual)

    pieces = {one.piece for one in glyphs if is_a_mark(one)}
    return [x for x in glyphs if x.piece not in pieces], [x for x in glyphs if x.piece in pieces]


def turns_of(glyph: Glyph) -> int:
    return round(glyph.angle / 90) % 4


def runs_of(glyphs: list[Glyph], rules: Sequence[Rule]) -> list[Run]:
    runs = list[Run]()
    for turns in sorted({turns_of(one) for one in glyphs}):
        own = [one for one in glyphs if turns_of(one) == turns]
        if turns:
            own = [x._replace(box=_turned(x.box, turns), ink=_turned(x.ink, turns)) for x in own]
        upright = [] if turns else [rule for rule in rules if rule.upright]
        for run in _joined(_in_sequence(own, upright), upright):
            runs.append(Run(run, _turned(bounds([x.box for x in run]), -turns), turns))
    return runs


def bounds(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _turned(box: Box, turns: int) -> Box:
    for _ in range(turns % 4):
        box = Box(-box.bottom, box.left, -box.top, box.right)
    return box


def _is_level(a: Box, b: Box) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.3 * min(a.height, b.height)


def _is_ruled_off(a: Glyph, b: Glyph, rules: Sequence[Rule]) -> bool:
    y = b.box.centre[1]
    return any(a.ink.right - 1 <= x.at(y) <= b.ink.left + 1 and x.start < y < x.end for x in rules)


def _in_sequence(glyphs: list[Glyph], rules: Sequence[Rule]) -> list[list[Glyph]]:
    """As the file draws them, one after another."""
    runs = [glyphs[:1]]
    for one in glyphs[1:]:
        last, box = runs[-1][-1], one.box
        gap, height = box.left - last.box.right, max(box.height, last.box.height)
        follows = last.box.left - 0.3 * height <= box.left and gap < WIDE_GAP * height
        apart = gap > TOUCHING * height
        if follows and _is_level(last.box, box) and not (apart and _is_ruled_off(last, one, rules)):
            runs[-1].append(one._replace(spaced=False) if one.spaced and not apart else one)
        else:
            runs.append([one])
    return runs


def _joined(runs: list[list[Glyph]], rules: Sequence[Rule]) -> list[list[Glyph]]:
    """A word that was put in later joins its line, and so do the words of a stretched line."""
    runs = sorted(runs, key=lambda run: run[0].box.left)
    left, top, right, bottom = np.array([bounds([x.box for x in run]) for run in runs]).T
    height, middle = bottom - top, (top + bottom) / 2
    worded = np.array([sum(x.letter.isalpha() for x in run) > len(run) / 2 for run in runs])
    for n, run in enumerate(runs):
        rise, gaps = np.abs(middle - middle[n]) / height[n], (left[n] - right) / height[n]
        before = np.flatnonzero(
            (rise < 0.3) & (gaps > -0.2) & (gaps < STRETCHED) & (left < left[n])
        )
        if not len(before) or not runs[m := before[gaps[before].argmin()]]:
            continue
        over = (rise > 0.5) & (rise < 1.6) & (left < right[m]) & (right > left[n]) & worded
        sides = len(set(np.sign(middle[over] - middle[n])))
        stretched = worded[m] and worded[n] and sides > (gaps[m] > 1.4)
        alike = 0.7 < height[m] / height[n] < 1.4 and not _is_ruled_off(runs[m][-1], run[0], rules)
        if alike and (gaps[m] < WIDE_GAP / 2 or stretched):
            first = run[0]._replace(spaced=bool(gaps[m] > 0.15))
            runs[n], runs[m], left[n], right[m] = [*runs[m], first, *run[1:]], [], left[m], -np.inf
    return [run for run in runs if run]
