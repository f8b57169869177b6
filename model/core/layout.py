"""The layout tree: blocks of print, their statements and table cells, and label-value pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from model.core.scene import Line

Lines = tuple[Line, ...]


@dataclass(frozen=True)
class Cell:
    line: Line
    text: str
    """With the lines that it wraps onto."""
    column: Lines = ()
    """The heading over it."""
    wraps: Lines = ()
    span: range = range(0)
    """The numbers of its columns, if its row has `headings`."""

    @property
    def lines(self) -> Lines:
        return self.line, *self.wraps


@dataclass(frozen=True, eq=False)
class Statement:
    """The least that can be quoted by itself: a sentence, a lone line, or a table's row."""

    text: str
    lines: Lines
    paragraph: int
    """Statements share this number unless extra space parts them."""
    cells: tuple[Cell, ...] = ()
    heading: "Statement | None" = None
    is_heading: bool = False
    is_footnote: bool = False
    notes: tuple[str, ...] = ()
    """What the footnotes say of the marks that it bears."""
    headings: tuple[str, ...] = ()
    """For a row of a table that was found whole, one for each column. They may be empty."""


Statements = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Block:
    """Print that is read from the top down, such as one sign, column or table."""

    rows: tuple[Lines, ...]
    statements: tuple[Statement, ...]
    panel: int
    """Blocks that touch share this number, as a heading does with the columns under it."""

    @property
    def lines(self) -> Lines:
        return tuple(line for row in self.rows for line in row)


@dataclass(frozen=True, eq=False)
class Layout:
    blocks: tuple[Block, ...]
    """In reading order."""
    labels: dict[Line, Lines]
    """For each line that can be a value, the print beside or over it that says what it is."""
    above: dict[Line, Line]
    """The line just over each, which may be its label even where other print is beside it."""

    @cached_property
    def rows(self) -> tuple[Lines, ...]:
        return tuple(row for block in self.blocks for row in block.rows)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(one for block in self.blocks for one in block.statements)

    @cached_property
    def panels(self) -> tuple[tuple[Statement, ...], ...]:
        panels: dict[int, list[Statement]] = {}
        for block in self.blocks:
            panels.setdefault(block.panel, []).extend(block.statements)
        return tuple(map(tuple, panels.values()))

    @cached_property
    def _blocks(self) -> dict[Line, Block]:
        return {line: block for block in self.blocks for line in block.lines}

    def block_of(self, line: Line) -> Block:
        return self._blocks[line]

    def holding(self, lines: Iterable[Line]) -> tuple[Statement, ...]:
        """The statements that these lines are part of, in reading order."""
        wanted = set(lines)
        return tuple(one for one in self.statements if not wanted.isdisjoint(one.lines))

    def paragraph_of(self, statement: Statement) -> tuple[Statement, ...]:
        return tuple(one for one in self.statements if one.paragraph == statement.paragraph)

    def under(self, heading: Statement) -> tuple[Statement, ...]:
        return tuple(one for one in self.statements if one.heading is heading)

    def in_order(self, statements: Iterable[Statement]) -> tuple[Statement, ...]:
        wanted = set(statements)
        return tuple(one for one in self.statements if one in wanted)


def lines_of(statements: Iterable[Statement]) -> Lines:
    return tuple(dict.fromkeys(line for one in statements for line in one.lines))


def quotation(statements: Iterable[Statement]) -> str:
    """A semicolon parts statements that nothing else does, so that no numbers run together."""
    text = ""
    for one in statements:
        text += ("" if not text else " " if text[-1] in ".!?:;," else "; ") + one.text
    return text
