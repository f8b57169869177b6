"""Finds where a page's tables are, and what divides them: ruled lines, or else clear gutters."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from model.core.layout import Lines
from model.core.scene import Box, Line, Rule
from model.perception.layout.rows import is_figure, is_mark

SLACK, GUTTER, ROW_SPACE = 0.5, 0.8, 2.2
"""In heights of a line: how near rules must come, the least gutter, and the most between rows."""
MOST_RULES = 300
HEADER_CELLS, HEADING_WORDS = 3, 4
"""With no rules, only a header of so many short headings shows that print is a table."""


class Divider(NamedTuple):
    """The rules that lie in one line. A merged cell is a gap between them."""

    rules: tuple[Rule, ...]
    """The longest is first."""
    drawn: bool = True

    def at(self, along: float) -> float:
        return self.rules[0].at(along)

    def share_of(self, start: float, end: float) -> float:
        lengths = (min(end, rule.end) - max(start, rule.start) for rule in self.rules)
        return sum(length for length in lengths if length > 0) / max(end - start, 1e-9)


class Grid(NamedTuple):
    lines: Lines
    box: Box
    bars: list[Divider]
    """Between its columns."""
    shelves: list[Divider]
    """Between its bands. A band is one row, or several if they are not ruled apart."""

    def column_of(self, line: Line) -> int:
        x, y = line.page.centre
        return sum(bar.at(y) < x for bar in self.bars)

    def band_of(self, line: Line) -> int:
        x, y = line.page.centre
        return sum(shelf.at(x) < y for shelf in self.shelves)


def ruled_grids(lines: Lines, rules: Sequence[Rule]) -> Iterator[Grid]:
    """The smallest first, as a page's border may have a table inside it."""
    height = median(line.page.height for line in lines)
    for group in sorted(_touching(rules, SLACK * height), key=lambda x: _around(x).area):
        box = _around(group)
        grid = _ruled(group, tuple(line for line in lines if _holds(box, line)), box, height)
        if grid and (end := _end_of_its_columns(grid)):
            higher = [x for x in group if not x.upright or x.start < end - SLACK * height]
            inside = tuple(line for line in grid.lines if line.page.centre[1] < end)
            grid = _ruled(higher, inside, box._replace(bottom=end), height)
        if grid:
            yield grid


def _ruled(rules: list[Rule], lines: Lines, box: Box, height: float) -> Grid | None:
    """A title or a note that runs across the whole frame is no part of the table."""
    upright = [
        x for bar in _dividers([x for x in rules if x.upright], lines, height) for x in bar.rules
    ]
    top, bottom = (
        min((x.start for x in upright), default=0),
        max((x.end for x in upright), default=0),
    )
    inside = tuple(line for line in lines if top < line.page.centre[1] < bottom)
    if not (bars := _dividers(upright, inside, height)):
        return None
    across = [x for x in rules if not x.upright]
    shelves = _dividers([*across, *_under_groups(bars, across, box, height)], inside, height)
    return Grid(inside, box._replace(top=top, bottom=min(bottom, box.bottom)), bars, shelves)


def _end_of_its_columns(grid: Grid) -> float | None:
    """Under the header, a new upright rule starts other boxes, as at the foot of an invoice."""
    ys = [shelf.at(grid.box.centre[0]) for shelf in grid.shelves]
    starts = [min(rule.start for rule in bar.rules) for bar in grid.bars]
    late = [y for y in starts if ys[1:] and y > (ys[0] + 3 * ys[1]) / 4]
    return min(late, default=None)


def _under_groups(bars: list[Divider], across: list[Rule], box: Box, height: float) -> list[Rule]:
    """Where columns begin under a heading that they share, the header has a second row."""
    starts = sorted(min(rule.start for rule in bar.rules) for bar in bars)
    lower = [y for y in starts if SLACK * height < y - starts[0] < 4 * height][:1]
    unruled = (y for y in lower if all(abs(x.first - y) > SLACK * height for x in across))
    return [Rule(False, box.left, box.right, y, y) for y in unruled]


def _holds(box: Box, line: Line) -> bool:
    x, y = line.page.centre
    return box.left < x < box.right and box.top < y < box.bottom


def _touching(rules: Sequence[Rule], slack: float) -> list[list[Rule]]:
    groups = list[list[Rule]]()
    for rule in sorted(rules, key=lambda one: -one.length)[:MOST_RULES]:
        met = [group for group in groups if any(rule.meets(x, slack) for x in group)]
        groups = [group for group in groups if group not in met]
        groups.append([rule, *(one for group in met for one in group)])
    return [group for group in groups if group[1:]]


def _around(rules: list[Rule]) -> Box:
    xs = [x for one in rules for x in (one[3:] if one.upright else one[1:3])]
    ys = [y for one in rules for y in (one[1:3] if one.upright else one[3:])]
    return Box(min(xs), min(ys), max(xs), max(ys))


def _dividers(rules: list[Rule], lines: Lines, height: float) -> list[Divider]:
    """Rules with the same print before them are one. Those with print on one side are a border."""
    parting: dict[int, list[Rule]] = {}
    for rule in sorted(rules, key=lambda one: -one.length):
        centres = (line.page.centre[:: -1 if rule.upright else 1] for line in lines)
        before = sum(across < rule.at(along) for along, across in centres)
        parting.setdefault(before, []).append(rule)
    found = [Divider(tuple(parting[n])) for n in sorted(parting) if 0 < n < len(lines)]
    return [one for one in found if sum(x.length for x in one.rules) > 1.5 * height]


def rows_of(lines: Sequence[Line]) -> list[Lines]:
    ordered = sorted(lines, key=lambda line: (line.row, line.page.left))
    return [tuple(row) for _, row in groupby(ordered, lambda line: line.row)]


def gutters_in(lines: Sequence[Line], box: Box) -> list[Divider]:
    """Clear strips from top to bottom, with print on both sides in more than one row."""
    found, ordered = [], sorted(lines, key=lambda line: line.page.left)
    reach, rows = ordered[0].page.right if ordered else 0, rows_of(lines)
    for line in ordered[1:]:
        x = (reach + line.page.left) / 2
        parted = sum(row[0].page.left < x < row[-1].page.right for row in rows)
        if line.page.left - reach > SLACK * line.page.height and parted > 1:
            found.append(Divider((Rule(True, box.top, box.bottom, x, x),), drawn=False))
        reach = max(reach, line.page.right)
    return found


def headed_grid(rows: list[Lines], rules: Sequence[Rule]) -> Grid | None:
    """A table with no upright rules, if the first of these rows is its header."""
    header, height = rows[0], median(line.page.height for line in rows[0])
    apart = all(b.page.left - a.page.right > GUTTER * height for a, b in pairwise(header))
    if len(header) < HEADER_CELLS or not apart or not all(_is_a_heading(x, height) for x in header):
        return None
    spans, lines = [(line.page.left, line.page.right) for line in header], list(header)
    for row in rows[1:]:
        close = row[0].page.top - max(line.page.bottom for line in lines) < ROW_SPACE * height
        if not close or not (wider := _widened(spans, row)):
            break
        spans, lines = wider, [*lines, *row]
    box = Box(spans[0][0], header[0].page.top, spans[-1][1], max(x.page.bottom for x in lines))
    middles = ((a[1] + b[0]) / 2 for a, b in pairwise(spans))
    bars = [Divider((Rule(True, box.top, box.bottom, x, x),), drawn=False) for x in middles]
    across = [x for x in rules if not x.upright and x.length > 0.7 * box.width]
    grid = Grid(tuple(lines), box, bars, _dividers(across, tuple(lines), height))
    return grid if _holds_records(grid, lines[len(header) :]) else None


def _is_a_heading(line: Line, height: float) -> bool:
    plain = len(line.words) <= HEADING_WORDS and not re.search(r"\d|[:.,]$|^[a-z]", line.text)
    alike = 0.7 < line.page.height / height < 1.4
    return plain and alike and line.ticked is None and not is_mark(line)


def _widened(spans: list[tuple[float, float]], row: Lines) -> list[tuple[float, float]] | None:
    """None unless each line lies under a column of its own. The first may have no heading."""
    spans, taken = list(spans), set[int]()
    if row[0].page.right < spans[0][0] and row[1:]:
        spans.insert(0, (row[0].page.left, row[0].page.right))
    for left, _, right, _ in (line.page for line in row):
        under = [n for n, (start, end) in enumerate(spans) if left < end and start < right]
        if len(under) != 1 or under[0] in taken:
            return None
        taken.add(n := under[0])
        spans[n] = min(spans[n][0], left), max(spans[n][1], right)
    return spans


def _holds_records(grid: Grid, body: list[Line]) -> bool:
    """Columns of prose have headings too, and so do price lists that stand side by side."""
    labels = [line for line in body if grid.column_of(line) == 0]
    values = [line for line in body if grid.column_of(line)]
    if sum(len(row) > 1 for row in rows_of(body)) < 2 or len(labels) < 2:
        return False
    priced = sum(x.text[-1].isdigit() and not is_figure(x) for x in body) > 0.6 * len(body)
    counted = sum(is_mark(x) or bool(re.search(r"\d", x.text)) for x in values) / len(values)
    brief = median(len(line.words) for line in labels) < HEADING_WORDS
    return brief and not priced and (counted >= 0.2 or bool(grid.shelves))
