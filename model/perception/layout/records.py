"""Tells which rows of print are one row of a table, where no rule parts them."""

from itertools import pairwise

from model.core.layout import Lines
from model.core.scene import Line
from model.perception.layout.grids import Grid
from model.perception.layout.rows import is_figure, is_mark
from model.perception.layout.statements import LEADS_ON

TIGHTER = 0.8
"""The lines of one cell are this close, beside the usual space between two rows."""
OF_VALUES = 0.6
"""A column holds values if this share of its lines are bare figures or marks."""
Row = dict[int, Line]
"""By column."""


def records_in(grid: Grid, rows: list[Lines], ruled: bool) -> list[list[Line]]:
    """`rows` are those of one band. If the table's rows are `ruled` apart, it is seldom several."""
    placed = [{grid.column_of(line): line for line in row} for row in rows]
    if ruled:
        cuts = [n for n in range(1, len(rows)) if _is_the_same_again(placed[0], placed[n])]
    else:
        cuts = _cuts(
            placed, _columns_of_values(grid), headed=bool(rows) and grid.lines[0] in rows[0]
        )
    bounds = pairwise([0, *cuts, len(rows)])
    return [[line for row in rows[start:end] for line in row] for start, end in bounds if rows]


def _is_the_same_again(first: Row, row: Row) -> bool:
    """A new label of the same form, with figures under the first row's figures."""
    pairs = [(first[column], line) for column, line in row.items() if column in first]
    counted = sum(is_figure(a) and is_figure(b) for a, b in pairs)
    if min(first) not in row or _runs_on(first, row):
        return False
    alike = is_figure(first[min(first)]) == is_figure(row[min(first)])
    return alike and len(pairs) > 0.6 * len(first) and counted >= max(len(pairs) / 2, 1)


def _columns_of_values(grid: Grid) -> set[int]:
    columns: dict[int, list[bool]] = {}
    for line in grid.lines:
        columns.setdefault(grid.column_of(line), []).append(is_figure(line) or is_mark(line))
    return {n for n, bare in columns.items() if n and sum(bare) >= OF_VALUES * (len(bare) - 1)}


def _runs_on(above: Row, row: Row) -> bool:
    pairs = ((above[column].text, line.text) for column, line in row.items() if column in above)
    return any(
        (LEADS_ON.search(a) and " " in a) or (b[0].islower() and not a[0].islower())
        for a, b in pairs
    )


def _cuts(rows: list[Row], of_values: set[int], headed: bool) -> list[int]:
    """Two values in one column are two records. The words between go to the nearer of them."""
    if len(rows) < 2:
        return []
    middles = [sum(x.page.centre[1] for x in row.values()) / len(row) for row in rows]
    pitches = [0.0, *(b - a for a, b in pairwise(middles))]
    usual = sorted(pitches[2:] or pitches)[-max(len(pitches) // 5, 1)]

    def is_apart(n: int) -> bool:
        labelled = 0 in rows[n] and not _runs_on(rows[n - 1], rows[n])
        return labelled and pitches[n] >= TIGHTER * usual

    def merit(n: int) -> tuple[float, int]:
        space = round(pitches[n] / max(usual, 1e-9), 1)
        return space + (0 in rows[n]) / 2 - _runs_on(rows[n - 1], rows[n]), n

    valued = [
        n
        for n, row in enumerate(rows)
        if (headed and not n and len(row) > 2)
        or any(x in of_values and (is_figure(row[x]) or is_mark(row[x])) for x in row)
    ]
    cuts = {max(range(a + 1, b + 1), key=merit) for a, b in pairwise(valued)}
    return sorted(cuts.union(filter(is_apart, range(1, len(rows)))))
