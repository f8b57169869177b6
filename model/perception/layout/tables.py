"""Turns a grid into a table, in which each cell has all its lines, its row and its heading."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

import numpy as np

from model.core.layout import Cell, Lines, Statement
from model.core.scene import Line, Pixels, Rule, Scene
from model.perception.layout.grids import Grid, gutters_in, headed_grid, rows_of, ruled_grids
from model.perception.layout.records import records_in
from model.perception.layout.rows import ground_of, is_figure
from model.perception.layout.statements import run_together

ABSENT, DRAWN = 0.15, 0.7
"""The share of a cell's side that a rule covers, where it is taken to be missing, and there."""
BOLDER, SHADED = 1.15, 22
PROSE_ROWS, PROSE_WORDS, HEADER_ROWS = 6, 4, 3
Slot = tuple[int, int]
"""A row and a column."""


class Table(NamedTuple):
    rows: list[Statement]
    lines: Lines


def tables_in(scene: Scene) -> tuple[list[Table], list[Rule]]:
    """And the upright rules that part something else, such as columns of prose."""
    tables, partitions, taken = list[Table](), list[Rule](), set[Line]()
    for grid in ruled_grids(scene.lines, scene.rules) if scene.lines and scene.rules else ():
        if not taken.isdisjoint(grid.lines):
            continue
        if _is_a_page_of_columns(grid):
            partitions += [bar.rules[0] for bar in grid.bars]
        elif table := _table(_with_gutters(grid), scene):
            tables.append(table)
            taken.update(table.lines)
    rows = rows_of([line for line in scene.lines if line not in taken])
    for start, row in enumerate(rows):
        headed = None if row[0] in taken else headed_grid(rows[start:], scene.rules)
        if headed and (table := _table(headed, scene)):
            tables.append(table)
            taken.update(table.lines)
    return tables, partitions


def _columns(grid: Grid, lines: Sequence[Line]) -> list[list[Line]]:
    columns: list[list[Line]] = [[] for _ in range(len(grid.bars) + 1)]
    for line in lines:
        columns[grid.column_of(line)].append(line)
    return columns


def _is_a_page_of_columns(grid: Grid) -> bool:
    """Its tallest band has prose, or a list with values of its own, on both sides of a rule."""
    bands: dict[int, list[Line]] = {}
    for line in grid.lines:
        bands.setdefault(grid.band_of(line), []).append(line)

    def stands_alone(column: list[Line]) -> bool:
        rows = rows_of(column)
        if len(rows) < PROSE_ROWS:
            return False
        listed = sum(len(row) > 1 for row in rows) > len(rows) / 3
        return listed or median(len(line.words) for line in column) >= PROSE_WORDS

    columns = _columns(grid, max(bands.values(), key=len))
    return len(bands) < 4 and sum(map(stands_alone, columns)) > max(len(columns) / 2, 1)


def _with_gutters(grid: Grid) -> Grid:
    more = [bar for column in _columns(grid, grid.lines) for bar in gutters_in(column, grid.box)]
    return grid._replace(bars=sorted([*grid.bars, *more], key=lambda x: x.at(grid.box.centre[1])))


def _table(grid: Grid, scene: Scene) -> Table | None:
    bands: list[list[Line]] = [[] for _ in range(len(grid.shelves) + 1)]
    for line in grid.lines:
        bands[grid.band_of(line)].append(line)
    # A rule under the header, and one over the totals, do not rule the other rows apart.
    ruled = len(bands) > 3 or (len(bands) == 3 and len(rows_of(bands[1])) < 3)
    records = list[tuple[int, list[Line]]]()
    for number, printed in enumerate(map(rows_of, bands)):
        heads = number == 0 and len(bands) > 1 and len(printed) <= HEADER_ROWS
        records += [(number, record) for record in records_in(grid, printed, ruled or heads)]
    slots = {
        (row, column): tuple(lines)
        for row, (_, record) in enumerate(records)
        for column, lines in enumerate(_columns(grid, record))
    }
    cells = _merged(grid, slots, [band for band, _ in records], scene.exact)
    if sum(len(row) > 1 for row in cells) < 2:
        return None
    depth = _header_depth(cells, scene.image, ruled=any(bar.drawn for bar in grid.bars))
    if not depth and (not ruled or max(len(rows_of(band)) for band in bands) > 3):
        return None  # boxes around the parts of a form
    header = [cell for row in cells[:depth] for cell in row]
    headings = [
        tuple(dict.fromkeys(x for cell in header if column in cell.span for x in cell.lines))
        for column in range(len(grid.bars) + 1)
    ]
    names = tuple(run_together(lines) for lines in headings)
    rows = [*cells[:depth], *(_headed(row, headings, cells[depth:]) for row in cells[depth:])]
    return Table([_statement(row, names) for row in rows if row], grid.lines)


def _statement(row: list[Cell], headings: tuple[str, ...]) -> Statement:
    lines = tuple(line for cell in row for line in cell.lines)
    return Statement(" ".join(cell.text for cell in row), lines, 0, tuple(row), headings=headings)


def _merged(
    grid: Grid, slots: dict[Slot, Lines], bands: list[int], exact: bool
) -> list[list[Cell]]:
    """Each row's cells. One that is merged across rows is in each of them."""
    groups = {slot: {slot} for slot in slots}
    for (row, column), (down, right) in product(slots, ((1, 0), (0, 1))):
        other = row + down, column + right
        if other in slots and _is_open(grid, bands[row], bands[other[0]], column, bool(down)):
            joined = groups[row, column] | groups[other]
            if _is_one_text([slots[slot] for slot in sorted(joined) if slots[slot]]):
                groups.update(dict.fromkeys(joined, joined))
    rows: list[list[Cell]] = [[] for _ in bands]
    for (row, column), group in groups.items():
        span = range(min(x for _, x in group), max(x for _, x in group) + 1)
        lines = tuple(x for row in rows_of([x for slot in group for x in slots[slot]]) for x in row)
        if lines and not (exact or _lies_across(grid, lines, span)):
            span = range(own := grid.column_of(lines[0]), own + 1)
        if lines and column == span.start:
            rows[row].append(Cell(lines[0], run_together(lines), wraps=lines[1:], span=span))
    return rows


def _sides(grid: Grid, y: float) -> list[float]:
    return [grid.box.left, *(bar.at(y) for bar in grid.bars), grid.box.right]


def _lies_across(grid: Grid, lines: Lines, span: range) -> bool:
    """In a photo a short rule can be missed, so a figure is shared only if it shows that."""
    left, right = min(x.page.left for x in lines), max(x.page.right for x in lines)
    xs = _sides(grid, lines[0].page.centre[1])[span.start : span.stop + 1]
    centred = abs(left + right - xs[0] - xs[-1]) < 0.15 * (xs[-1] - xs[0])
    wordy = not any(re.search(r"\d", line.text) for line in lines)
    return centred or wordy or any(left < x < right for x in xs[1:-1])


def _is_open(grid: Grid, band: int, next_band: int, column: int, below: bool) -> bool:
    """No rule parts this place from the next. Glare would have taken the rules around it too."""
    x, y = grid.box.centre
    ys = [grid.box.top, *(shelf.at(x) for shelf in grid.shelves), grid.box.bottom]
    (left, right), (top, bottom) = _sides(grid, y)[column : column + 2], ys[band : band + 2]
    if not below:
        return grid.bars[column].share_of(top, bottom) < 2 * ABSENT
    if band == next_band:
        return False
    sides, room = grid.bars[max(column - 1, 0) : column + 1], 0.3 * (bottom - top)
    walled = all(x.drawn and x.share_of(bottom - room, bottom + room) > DRAWN for x in sides)
    return walled and grid.shelves[band].share_of(left, right) < ABSENT


def _is_one_text(parts: list[Lines]) -> bool:
    """Each part starts close under the last."""

    def follows(a: Line, b: Line) -> bool:
        return a.row < b.row and b.page.top - a.page.bottom < 0.5 * a.page.height

    return all(follows(a[-1], b[0]) for a, b in pairwise(parts))


def _header_depth(rows: list[list[Cell]], image: Pixels, ruled: bool) -> int:
    """0 for a form, whose first row is a label and a value like any other."""
    first, body = rows[0], [cell for row in rows[1:] for cell in row if cell.span.start]
    over = [cell for cell in first if cell.span.start]
    if not over or not body or any(cell.text.endswith(":") for cell in first):
        return 0
    plain = len(first) > 2 and not any(re.search(r"\d", cell.text) for cell in first)
    if not (plain or not ruled or first[0].span.start or _stands_out(over, body, image)):
        return 0
    grouped = any(len(cell.span) > 1 for cell in over) and len(rows) > 2
    return 2 if grouped and not all(is_figure(x.line) for x in rows[1][1:]) else 1


def _stands_out(header: list[Cell], body: list[Cell], image: Pixels) -> bool:
    """In bolder type, or on another ground."""
    grounds, weights = (
        [np.median([look(x.line, image) for x in cells[:12]], axis=0) for cells in (header, body)]
        for look in (ground_of, _weight)
    )
    return bool(np.abs(grounds[0] - grounds[1]).max() > SHADED or weights[0] > BOLDER * weights[1])


def _weight(line: Line, image: Pixels) -> np.ndarray:
    """The width of its strokes: its ink, over the length of that ink's edges."""
    grey = line.box.cut(image)[..., 1].astype(np.float32)
    ink = (np.abs(grey - np.median(grey)) - 12).clip(0)
    edges = sum(np.abs(np.diff(ink, axis=axis)).sum() for axis in (0, 1))
    return np.asarray(ink.sum() / max(edges, 1))


def _headed(row: list[Cell], headings: list[Lines], body: list[list[Cell]]) -> list[Cell]:
    """A row's own label needs no heading, and "Total" is no unit price, though it stands there."""
    if row[1:] and row[0].span.start and not is_figure(row[0].line):
        above = next(x for cells in body for x in cells if x.span == row[0].span)
        if is_figure(above.line):
            return row

    def headed(cell: Cell) -> Cell:
        if not cell.span.start and not (row[1:] and re.match(r"\W*\d", cell.text)):
            return cell
        if len(cell.span) == len(headings) - 1 > 1:  # a remark on the whole row
            return cell
        over = dict.fromkeys(line for column in cell.span for line in headings[column])
        return replace(cell, column=tuple(over))

    return list(map(headed, row))
