"""The figures in a sentence or a line of print, and whether two of them are the same."""

import re
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from model.core.figures import GROUPED, in_figures, plain_marks, ungrouped
from model.core.words import NUMBER_WORDS

_SPELT = "|".join(sorted(NUMBER_WORDS - {"once", "twice", "half", "dozen", "one"}))
_SPELT_OUT = re.compile(rf"(?i)\b(?:{_SPELT})(?:[ -](?:{_SPELT}|one))*\b")
_FIGURE = re.compile(
    rf"{GROUPED}|(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*(?:(?:-\d+){{2,}})?|[\u00bc-\u00be\u2153-\u215e]"
)
_NUMBER = re.compile(rf"{GROUPED}|\d*[.,]?\d+")
_MINUS = re.compile(r"(?i)(?:(?<![\w)])-|\bminus )[^\w\s]?$")
_UNIT = re.compile(r"^[ -]?(%|\u00b0(?: ?[CFcf]\b)?| ?[^\W\d_]+)")
_CLOCK = re.compile(r"(?i)(\d\d?)[:.](\d\d)")


class Figure(NamedTuple):
    text: str
    """In digits, even if it was spelt out."""
    start: int
    end: int
    negative: bool = False
    unit: str = ""
    """The word or sign that follows it, in lower case. It need not be a unit."""

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.text) or self.text

    @property
    def shape(self) -> str:
        """The same for 7.50 and 12.99, and another for 1/2/2030."""
        return re.sub(r"^[\d,]+(?=\.|$)", "0", re.sub(r"\d", "0", self.text))

    @property
    def number(self) -> Decimal | None:
        return Decimal(ungrouped(self.text)) if _NUMBER.fullmatch(self.text) else None

    @property
    def parts(self) -> list[int]:
        return [int(run[:18]) for run in re.findall(r"\d+", self.text)]


def figures_in(text: str) -> list[Figure]:
    text = plain_marks(text)
    return [
        Figure(
            _in_digits(match[0]),
            *match.span(),
            bool(_MINUS.search(text[: match.start()])),
            "".join(re.findall(_UNIT, text[match.end() :])).casefold(),
        )
        for match in sorted(
            (*_FIGURE.finditer(text), *_SPELT_OUT.finditer(text)), key=lambda x: x.start()
        )
    ]


def _in_digits(figure: str) -> str:
    digits = in_figures(figure)
    hundreds = re.fullmatch(r"(?i)(\d+) (hundred|thousand)", digits)
    return hundreds[1] + "0" * (2 + (hundreds[2][0] in "tT")) if hundreds else digits


def is_same(said: Figure, printed: Figure) -> bool:
    """Whatever the signs. "15" is "15.00", "4:06 pm" is "16:06", and "2031" is in "1/2/2031"."""
    if said.number is not None and printed.number is not None:
        return said.number == printed.number
    if said.text == printed.text or (said.parts and said.parts == printed.parts):
        return True
    if said.unit in ("am", "pm") and (clock := _CLOCK.match(printed.text)):
        hour, minute = [*said.parts, 0][:2]
        return (hour % 12 + 12 * (said.unit == "pm"), minute) == (int(clock[1]), int(clock[2]))
    if said.number is None:  # OCR loses a clock's colon, and can run a date into a time
        return len(said.digits) > 2 and (said.digits == printed.digits or said.text in printed.text)
    return said.text.isdigit() and ":" not in printed.text and said.parts[0] in printed.parts


def is_misreading(said: Figure, printed: Figure) -> bool:
    """One digit is changed, lost, added or swapped with the next, or only a point differs."""
    if said.digits == printed.digits:
        return True
    marks = [re.sub(r"[\d,]", "", figure.text) for figure in (said, printed)]
    long = min(len(said.digits), len(printed.digits)) > 2
    alike = marks[0] == marks[1] and (long or len(said.digits) == len(printed.digits))
    return alike and DamerauLevenshtein.distance(said.digits, printed.digits) == 1
