"""Ties a statement to what the footnotes say of the marks that it bears."""

import re
from dataclasses import replace
from itertools import zip_longest

from model.core.figures import RAISED
from model.core.layout import Statement
from model.perception.layout.statements import FOOTNOTE

_MARKS = re.compile(rf"[*\u2020\u2021]+|[{RAISED}]+|(?<![\w'])[A-Za-z]{{1,3}}(?![\w'])")
_NUMBERED = re.compile(r"(\d\d?)[.)]? (?=[A-Z][a-z])")


class Footnotes:
    def __init__(self, statements: list[Statement]) -> None:
        self._meanings, self._numbered = dict[str, str](), dict[Statement, str]()
        for one in (one for one in statements if one.is_footnote):
            marks = list(FOOTNOTE.finditer(one.text))
            for mark, following in zip_longest(marks, marks[1:]):
                meaning = one.text[mark.end() : following.start() if following else None]
                self._meanings[mark["sign"] or mark["key"] or mark["held"]] = meaning.strip(" ,;")
        # A note's own number is often not raised. The last line that starts with it is the note.
        raised = set(re.findall(f"[{RAISED}]+", " ".join(one.text for one in statements)))
        for one in reversed(statements if raised else ()):
            number = _NUMBERED.match(one.text)
            sign = "".join(RAISED[int(digit)] for digit in number[1]) if number else ""
            if number and sign in raised and sign not in self._meanings:
                self._meanings[sign] = one.text[number.end() :]
                self._numbered[one] = f"{sign} {self._meanings[sign]}"

    def tied(self, one: Statement) -> Statement:
        if one.is_footnote or one in self._numbered:
            return replace(one, text=self._numbered.get(one, one.text), is_footnote=True)
        marks = _MARKS.findall(one.text)
        borne = tuple(meaning for mark, meaning in self._meanings.items() if mark in marks)
        return replace(one, notes=borne) if borne else one
