"""Each figure on a page with the print around it, to test a model's figures against."""

import re
from dataclasses import dataclass
from functools import lru_cache

from model.answering.text.mentions import Figure, figures_in
from model.answering.text.page import Field, Page
from model.answering.text.quoting import cut_sides
from model.answering.text.values import dimension, unit_name
from model.core.layout import Lines, Statement

CLEARLY_READ = 0.85
"""OCR's confidence in a figure that it may correct a model with."""
_WHOLE_START = re.compile(r"(?:\d\d|\d{4})([./-])\d\d?\1\d")
_WHOLE_END = re.compile(r"\d[./-]\d\d?[./-]\d{4}$|^\d{4}[./-]\d\d[./-]\d\d$")
"""No digit can be missing from these ends of a date."""


@dataclass(frozen=True, eq=False)
class Printed:
    figure: Figure
    statement: Statement
    lines: Lines
    label: str
    context: str
    """The words that say what it is: its line or row, its label and its column."""
    field: Field | None
    page: Page

    @property
    def in_credit(self) -> bool:
        return bool(self.field and re.search(r"(?i)\d ?(?:cr|-)$|credit$", self.field.whole))


@lru_cache(16)
def printed_figures(page: Page) -> list[Printed]:
    found = []
    for statement in page.layout.statements:
        fields = [field for field in page.fields if field.statement is statement]
        for figure in figures_in(statement.text):
            field = next((x for x in fields if figure.text in x.text), None)
            label, column = (field.label, field.column) if field else ("", "")
            lines = tuple(x for x in statement.lines if figure.text in x.text) or statement.lines
            context = f"{statement.text} {label} {column}"
            found.append(Printed(figure, statement, lines[:1], label, context, field, page))
    return found


def may_be(said: Figure, printed: Printed) -> bool:
    """The 12 of "12 AUG" or of "12 tablets" is not that of "12 minutes"."""
    own = printed.figure.unit * (not printed.lines[0].text.endswith(printed.figure.text))
    if not (said.unit and dimension(said.unit)) or own[:1] == said.unit[:1]:
        return True
    if re.search(rf"[A-Za-z]{re.escape(printed.figure.text)}", printed.lines[0].text) and not own:
        return False  # the end of a code
    return len(own) < 3 or dimension(own) is not None


def may_be_cut(printed: Printed) -> bool:
    """The model's reading is a second one, but it cannot see past the frame or a finger either."""
    (line,), text = printed.lines, printed.figure.text
    start, end = cut_sides(line)
    start = start and line.text.startswith(text) and not _WHOLE_START.match(text)
    end = end and line.text.endswith(text) and not _WHOLE_END.search(text)
    return (start or end) and bool(line.cut_off or line.covered)


def is_clear(said: Figure, printed: Printed) -> bool:
    """OCR drops points and digits far more often than it makes them up."""
    (line,), text = printed.lines, printed.figure.text
    read = [word.confidence for word in line.words if text in word.text] or [line.confidence]
    whole = len(text) >= len(said.text) and not may_be_cut(printed)
    return whole and min(read) >= CLEARLY_READ


def is_another_unit(said: str, printed: str) -> bool:
    """Of the same kind, as mg and mcg are, or a weight for a volume."""
    kinds = {dimension(said or "x"), dimension(printed or "x")}
    names = {unit_name(f"1 {said}"), unit_name(f"1 {printed}")}
    return kinds <= {"[mass]", "[length] ** 3"} and len(names - {""}) == 2


def as_a_date(printed: Printed) -> str:
    """Empty if it is not one. A stamp's eight digits, such as 15122031, are parted by the year."""
    digits = printed.figure.text
    if stamp := re.fullmatch(r"(\d\d)(\d\d)(20\d\d)|(20\d\d)(\d\d)(\d\d)", digits):
        return "/".join(filter(None, stamp.groups()))
    return printed.field.text if printed.field and printed.field.form == "date" else ""
