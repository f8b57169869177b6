"""Joins a word that is broken at a line's end."""

import re
from functools import cache
from typing import Any

_BROKEN = re.compile(r"([^\W\d_]*[a-z])[-\u2010]$")


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(distance=1)


def carried_on(text: str, line: str) -> str | None:
    """What the line is joined to, if the text ends in mid-word. "Nut-free" keeps its hyphen."""
    if re.search(r"\d[-\u2013]$", text) and line[:1].isdigit():  # a range, or a number in parts
        return text
    first, second = _BROKEN.search(text), re.match(r"[a-z]+", line)
    if not (first and second) or second[0] in ("and", "or"):
        return None
    words, halves = _dictionary(), (first[1], second[0])
    compound = "".join(halves) not in words and all(len(x) > 1 and x in words for x in halves)
    return text if compound else text[:-1]
