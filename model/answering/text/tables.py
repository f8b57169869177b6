"""Quotes a table so that no cell is heard without its heading, and tells when that has failed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from model.core import phrases
from model.core.layout import Cell, Statement, Statements, lines_of
from model.core.scene import joined
from model.perception.layout.rows import is_mark


def headed(cell: Cell) -> str:
    wording = phrases.CELL if cell.column else "{text}"
    return wording.format(heading=joined(cell.column), text=cell.text)


def spelt_out(statement: Statement) -> str:
    """A row with its cells parted and headed. Any other statement is as it is."""
    return ", ".join(map(headed, statement.cells)) or statement.text


def with_headings(statements: Sequence[Statement], table: Sequence[Statement]) -> Statements:
    """The header row of their `table` is left out, as each cell is said with its heading."""
    headings = {line for row in (*statements, *table) for cell in row.cells for line in cell.column}
    return tuple(
        replace(one, text=spelt_out(one))
        for one in statements
        if not headings.issuperset(one.lines[bool(one.cells) :])
    )


def keys_to(rows: Sequence[Statement], statements: Statements) -> Statements:
    """Those that explain the marks in these rows, as "X = contains" does."""
    marks = {cell.text for row in rows for cell in row.cells[1:] if len(cell.text) == 1}
    marks = {mark for mark in marks if not mark.isdigit()}
    return tuple(x for x in statements if not x.cells and marks & set(re.split(r"[ =:]", x.text)))


def is_ragged(statements: Sequence[Statement]) -> bool:
    """Its rows have different numbers of cells, so a cell may be unread, or in the wrong row.

    A chart of marks is meant to have gaps.
    """
    level = Counter(line.row for line in lines_of(statements))
    rows = [one for one in statements if one.cells]
    charted = (x for x in rows if all(is_mark(c.line) and c.column for c in x.cells[1:]))
    widths = {len(row.cells) for row in set(rows).difference(charted)}
    unlinked = sum(count > 1 for count in level.values()) > len(rows) + 1
    return len(widths) > 1 or (bool(rows) and unlinked)
