"""Quotes a table so that no cell is heard without its heading, and tells when that has failed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from num2words import num2words

from model.answering.text.matching import share_asked
from model.answering.text.values import values_in
from model.core import phrases
from model.core.layout import Cell, Statement, Statements, lines_of
from model.core.scene import joined
from model.core.words import tokens
from model.perception.layout.rows import is_mark

DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()


def headed(cell: Cell) -> str:
    wording = phrases.CELL if cell.column else "{text}"
    return wording.format(heading=joined(cell.column), text=cell.text)


def spelt_out(statement: Statement) -> str:
    """A row with its cells parted and headed. Any other statement is as it is."""
    parted = (
        x if x.endswith((":", ".", ",", "?")) else f"{x},"
        for x in map(headed, statement.cells[:-1])
    )
    return " ".join([*parted, *map(headed, statement.cells[-1:])]) or statement.text


def is_a_body_row(statement: Statement) -> bool:
    """Of a table that was found whole, and has a header."""
    return any(statement.headings) and not is_a_header(statement)


def is_a_header(row: Statement) -> bool:
    return bool(row.headings) and all(x.text in row.headings[x.span.start] for x in row.cells)


def with_times(text: str) -> str:
    """With the other ways to name its days and hours. "Monday to Friday" takes in Wednesday."""
    return " ".join([text, *_days_in(text), *_hours_in(text)])


def _hours_in(text: str) -> Iterator[str]:
    """As "2 pm" and "two" name 14:00."""
    for value in (value for value in values_in(text) if value.form == "time"):
        hour = int(re.split(r"\D", value.text)[0])
        hour = hour % 12 + 12 if "p" in value.text.casefold() else hour
        spoken = hour % 12 or 12
        yield f"{hour} {spoken} {'pm' if hour >= 12 else 'am'} {num2words(spoken)}"


def _days_in(text: str) -> list[str]:
    days = [day for word in tokens(text) for day in DAYS if len(word) > 2 and day.startswith(word)]
    if len(days) == 2 and re.search(r"(?i)[a-z.] ?(?:-|\u2013|\bto\b|through) ?[a-z]", text):
        first, last = map(DAYS.index, days)
        days = (DAYS * 2)[first : last + 1 + 7 * (last < first)]
    for name, those in {"weekday": DAYS[:5], "weekend": DAYS[5:]}.items():
        days += those if name in text.casefold() else [name] * (set(those) <= set(days))
    return days


def blank_under(row: Statement, question: str) -> list[str]:
    """The headings that the question names, where this row has nothing."""
    filled = {column for cell in row.cells for column in cell.span}
    empty = (heading for column, heading in enumerate(row.headings) if column not in filled)
    return [heading for heading in empty if share_asked(heading, question) == 1]


def with_headings(statements: Sequence[Statement], table: Sequence[Statement]) -> Statements:
    """The header row of their `table` is left out, as each cell is said with its heading."""
    headings = {line for row in (*statements, *table) for cell in row.cells for line in cell.column}
    headed_rows = {x.paragraph for x in statements if is_a_body_row(x)}
    headers = (x for x in statements if x.paragraph in headed_rows and is_a_header(x))
    headings |= set(lines_of(headers))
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

    A chart of marks is meant to have gaps, and so is a table whose columns are all known.
    """
    statements = [one for one in statements if not one.headings]
    level = Counter(line.row for line in lines_of(statements))
    rows = [one for one in statements if one.cells]
    charted = (x for x in rows if all(is_mark(c.line) and c.column for c in x.cells[1:]))
    widths = {len(row.cells) for row in set(rows).difference(charted)}
    unlinked = sum(count > 1 for count in level.values()) > len(rows) + 1
    return len(widths) > 1 or (bool(rows) and unlinked)
