"""What a dose looks like in print, and who it is for. Nothing here needs a model."""

import re
from typing import NamedTuple

from model.core.words import pattern, print_pattern

_NUMBER = r"""(?:\d|[\u00bc-\u00be\u2153-\u215e]|(?<![a-z])(?:one|two|three|four|five|six|eight|ten
    |half)\b)"""
_FORMS = r"(?:tablet|tab\b|tabs\b|capsule|caplet|pill|puff|lozenge|suppositor)"
_MEASURES = rf"(?:{_FORMS}|drop|spray|\w*spoon|ml\b|mg\b|mcg\b|sachet|unit|dose|patch)"
_OFTEN = r"(?:daily|a day|per day|weekly|a week|night|morning|bedtime|hours|every)"
DOSE = print_pattern(
    rf"""(?<![a-z])(?:take|give|swallow|chew|inject|inhale|instil+)(?![a-z]).{{0,24}}
    (?:{_NUMBER}.{{0,12}}{_MEASURES}|{_FORMS})
    |{_NUMBER}(?:.{{0,12}}(?:{_FORMS}|drops?\b|doses?\b)| ml\b).*{_OFTEN}
    |^\W*dos(?:e|age)\b"""
)
"""The forms that are always a dose. The question model knows others."""
QUANTITY = print_pattern(
    rf"{_NUMBER}(?: (?:-|to|or) {_NUMBER}| [a-z-]{{3,12}})? {_MEASURES}|(?:take|give) {_NUMBER}"
)
STRENGTH = print_pattern(
    r"""\d (?:mg|mcg|[\u00b5\u03bcu]g|iu|milligrams?|micrograms?|units? / ml)
    (?:(?![a-z])|(?=per|in\b))"""
)
_AMOUNT = pattern(
    r"""(?:(?:take|give|every) \d+(?: ?(?:-|to|or) ?\d+)?|(?:[:,] ?\d+ ?(?:-|to|or) ?)?[\d.]+) ?
    (?:tab|cap|pill|puff|drop|\w*spoon|ml|mg|hours|times)"""
)
"""Figures that count something other than years."""
GROWN = 18.0
_CHILD = pattern(r"child|\bkids?\b|infant|\bbab(?:y|ies)|toddler|son\b(?<!person)|daughter|teen\b")
_ADULT = pattern(r"adult|grown.?up|elderly")
_AGE_UNIT = r" ?-?(years?|yrs?|months?)?"
_RANGE = pattern(rf"(\d+){_AGE_UNIT} ?(?:-|\u2013|to) ?(?:under )?(\d+){_AGE_UNIT}")
_UNDER = pattern(rf"(?:under|below|younger than|less than) (\d+){_AGE_UNIT}")
_OVER = pattern(
    rf"(?:over|above|from) (\d+){_AGE_UNIT}|(\d+){_AGE_UNIT} ?(?:\+|(?:and|&|or) (?:o|ab|up))"
)
_AGE_SAID = pattern(
    r"""(\d+).(?:(month)|year|yr)s?.old|(?:aged?|(?:child|kid|baby|boy|girl) of|'s|\bis) (\d+)
    (?: (month)|\b(?! ?(?:mg|ml|kg|kilo|pound|lb|tablet|\.\d)))"""
)
_SPELLED = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen""".split()


class Ages(NamedTuple):
    """In years. Both ends count, as labels differ on whether they do."""

    least: float
    most: float

    def meets(self, other: "Ages") -> bool:
        return self.least <= other.most and other.least <= self.most


def _in_figures(text: str) -> str:
    words = rf"(?i)\b(?:{'|'.join(_SPELLED)})\b"
    return re.sub(words, lambda match: str(_SPELLED.index(match.group().casefold())), text)


def _years(count: str, unit: str | None) -> float:
    return int(count) / (12 if unit and unit.casefold().startswith("m") else 1)


def ages_printed(text: str) -> Ages | None:
    """Whom a statement is addressed to. None if it names nobody."""
    text = _in_figures(text)
    child, adult = bool(_CHILD.search(text)), bool(_ADULT.search(text))
    head = _AMOUNT.sub(" ", text)
    aged = (
        child
        or adult
        or re.search(
            r"(?i)\d ?(?:year|yr)|^\W*(?:under|over|aged?s?)\b|^\d[\d\s\u2013to-]*month", head
        )
    )
    if not aged:
        return None
    oldest = 200.0 if adult or not child else GROWN - 1
    if band := _RANGE.search(head):
        least = _years(band[1], band[2] or band[4])
        return Ages(least, oldest if adult else _years(band[3], band[4]) + 0.08)
    if (band := _UNDER.search(head)) and not adult:
        return Ages(0, _years(band[1], band[2]) - 0.01)
    if band := _OVER.search(head):
        least = _years(band[1] or band[3], band[2] or band[4])
        return Ages(min(least, GROWN) if adult else least, oldest)
    return Ages(0 if child else GROWN, oldest) if child or adult else None


def ages_asked(text: str) -> Ages | None:
    """Whom a question is about. None if it names nobody, or both."""
    text = _in_figures(text)
    if said := _AGE_SAID.search(text):
        age = _years(said[1] or said[3], said[2] or said[4])
        return Ages(age, age)
    child, adult = bool(_CHILD.search(text)), bool(_ADULT.search(text))
    return None if child == adult else Ages(0, 11) if child else Ages(GROWN, 200)
