"""Whom a dose is for, by age and by weight: as a label prints it, and as a question says it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from model.core.figures import in_figures
from model.core.words import pattern

GROWN = 18.0
_YEARS = {"d": 1 / 365, "w": 7 / 365, "m": 1 / 12, "y": 1.0}
_KILOGRAMS = {"k": 1.0, "l": 0.4536, "i": 0.4536, "p": 0.4536, "s": 6.35, "o": 0.02835}
"""Both go by a unit's first letter. OCR reads "lb" as "Ib"."""
_AGE = r"(?:years?|yrs?|y/?o|months?|mths?|mos?|weeks?|wks?|days?)(?![a-z])"
_WEIGHT = r"(?:kgs?|kilo(?:gram(?:me)?)?s?|[li]bs?|pounds?|stones?|st|oz|ounces?)(?![a-z])"
_UNIT, _FIGURE = rf"(?:{_AGE}|{_WEIGHT})", r"\d+(?:\.\d+)?"
_BELOW = r"(?:under|below|(?:younger|less|lighter) than|up to|<|\u2264)"
_ABOVE = r"(?:over|above|from|(?:older|more|heavier|greater) than|at least|>|\u2265)"
_SPAN = pattern(
    rf"""(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))? ?(?:(?:the )?aged? (?:of )?)?
    (?<![\d./])(?P<least>{_FIGURE})[ -]?(?P<unit>{_UNIT})?(?: of age| old)?
    (?: ?(?:-|to|and(?= \d| under)|up to) ?(?P<short>{_BELOW} ?)?(?P<most>{_FIGURE})[ -]?
    (?P<last_unit>{_UNIT})?)?(?![\d/]|\.\d)
    (?:(?P<on> ?\+| ?(?:and|&|or) (?:over|older|above|up|more)| plus)
    |(?P<down> ?(?:and|&|or) (?:under|younger|below|less)))?"""
)
_COUNTS_SOMETHING_ELSE = pattern(
    r""" ?(?:[a-z-]+ )?(?:tab|cap|pill|puff|drop|spray|\w*spoon|sachet|lozenge|dose|patch|unit)
    | ?(?:ml|mg|mcg|g\b|%|x\b|tsp|hours?|hrs?|h\b|min|times|in \d|[ap]m\b|\u00b0)"""
)
_A_LENGTH_OF_TIME = pattern(
    r"""\b(?:every|after|within|in|first|next|last|take|give|max\w*|exceed|longer than
    |for more than|for up to)\W*$"""
)
_ONLY_AN_AGE_SO = pattern(r"\b(?:aged?s?|child(?:ren)?|kids?|infants?|bab(?:y|ies)|adults?)\b")
_CLASSES = {
    r"newborn|\bbab(?:y|ies)|infant": (0.0, 3.0),
    r"toddler": (1.0, 5.0),
    r"\bteen|adolescent": (10.0, 20.0),
    r"child|\bkids?\b|\b(?:grand)?(?:son|daughter)\b|\b(?:boy|girl)s?\b|pa?ediatric": (0.0, GROWN),
    r"adult|grown.?up|elderly": (GROWN, math.inf),
}
_MEASURE_SAID = pattern(
    rf"""(?P<lead>(?:\b(?:aged?|am|is|turned|child of|kid of|baby of|boy of|girl of)|'[sm])
    (?: (?:only|just|about|nearly|almost))? )?(?<![\d./])(?P<figure>{_FIGURE})[ -]?
    (?P<unit>{_UNIT})?
    (?:(?: and)? (?P<more>\d+)[ -]?(?P<lesser>{_UNIT}))?(?P<old>[ -]?old| of age)?(?!\d|\.\d)"""
)


class Span(NamedTuple):
    """From the first figure up to the second, which is not in it."""

    least: float
    most: float
    exact: bool = True
    """It comes from figures, and not from a word such as "child"."""

    def meets(self, other: "Span") -> bool:
        return self.least < other.most and other.least < self.most


class Band(NamedTuple):
    """Ages are in years, and weights in kilograms. With none of a kind, any will do."""

    ages: tuple[Span, ...] = ()
    weights: tuple[Span, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.ages or self.weights)

    @classmethod
    def of_all(cls, bands: Sequence["Band"]) -> "Band":
        ages = tuple(span for band in bands for span in band.ages)
        return cls(ages, tuple(span for band in bands for span in band.weights))

    @property
    def exact(self) -> bool:
        return any(span.exact for span in (*self.ages, *self.weights))

    def or_else(self, other: "Band") -> "Band":
        """An age in figures beats a word such as "child", whichever of the two has it."""
        ages = self.ages if any(span.exact for span in self.ages) else other.ages or self.ages
        return Band(ages, self.weights or other.weights)

    def rules_out(self, asked: "Band") -> bool:
        """Only like is compared with like. If age says one thing and weight another, it stays."""
        return not self.holds(asked) and any(
            own and theirs and not any(a.meets(b) for a in own for b in theirs)
            for own, theirs in zip(self, asked, strict=True)
        )

    def holds(self, asked: "Band") -> bool:
        """A printed figure takes in one that was said."""
        pairs = (
            (a, b) for own, theirs in zip(self, asked, strict=True) for a in own for b in theirs
        )
        return any(a.exact and b.exact and a.meets(b) for a, b in pairs)


ADULTS = Band((Span(GROWN, math.inf, exact=False),))


def _in_figures(text: str) -> str:
    text = in_figures(text)
    text = re.sub(rf"(?i)(\d+)( {_UNIT})?(?:[ -]and[ -]a[ -]half| ?\u00bd| 1/2)", r"\1.5\2", text)
    return re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text)


def _scale(unit: str) -> tuple[bool, float]:
    """Whether it is a weight, and how many kilograms or years it is."""
    heavy = bool(re.fullmatch(_WEIGHT, unit, re.IGNORECASE))
    return heavy, (_KILOGRAMS if heavy else _YEARS)[unit[0].casefold()]


def _classes(text: str) -> list[Span]:
    return [
        Span(*ages, exact=False)
        for words, ages in _CLASSES.items()
        if re.search(f"(?i){words}", text)
    ]


def band_printed(text: str, heading: str = "") -> Band:
    """Whom some print is addressed to. A table's `heading` may give its figures their unit."""
    text, ages, weights = _in_figures(text), list[Span](), list[Span]()
    for heavy, span in _spans(text, heading):
        (weights if heavy else ages).append(span)
    named = _classes(text)
    adult = [one for one in named if one.least == GROWN]
    if not ages:
        return Band(tuple(named), tuple(weights))
    if adult and len(named) == 1 and ages[0].least == 0 and ages[0].most > GROWN:
        ages[0] = ages[0]._replace(least=GROWN)  # adults under 65
    elif adult and all(one.least < GROWN for one in ages):
        ages += adult
    elif named and not adult and ages[-1].most == math.inf and ages[-1].least < GROWN:
        ages[-1] = ages[-1]._replace(most=GROWN)  # children over 6
    return Band(tuple(ages), tuple(weights))


def _spans(text: str, heading: str) -> Iterator[tuple[bool, Span]]:
    headed = re.search(rf"(?i)(?<![a-z]){_UNIT}", heading)
    for match in _SPAN.finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        unit = match["last_unit"] or match["unit"]
        opens = not re.search(r"\w", before)
        bounded = any(match[x] for x in ("below", "above", "most", "on", "down"))
        of_people = _ONLY_AN_AGE_SO.search(f"{heading} {before[-24:]}{match[0]}")
        if not unit:
            if _COUNTS_SOMETHING_ELSE.match(after) or (not headed and re.search(r":\s*$", before)):
                continue
            worded = opens and (match["below"] or match["above"] or match["on"])
            if not (headed or (bounded and (of_people or worded))):
                continue
            unit = headed[0] if headed else "years"
        heavy, scale = _scale(unit)
        if heavy and not (bounded or opens):
            continue  # as in "5 mg per 2 kg"
        if not heavy and not _is_an_age(match, unit, before, bool(of_people), bounded):
            continue
        yield heavy, _span(match, _scale(match["unit"] or unit)[1], scale)


def _is_an_age(
    match: re.Match[str], unit: str, before: str, of_people: bool, bounded: bool
) -> bool:
    """Not a length of time, as "for 3 to 5 days" and "every 3 months" are."""
    if re.search(r"(?i)old|age", match[0] + match.string[match.end() :][:7]):
        return True
    if _A_LENGTH_OF_TIME.search(before + (match["above"] or match["below"] or "")):
        return False
    if unit[0].casefold() == "y":
        return bounded or of_people or not before.strip()
    lasting = re.search(r"(?i)\bfor\W*$", before)
    brief = unit[0].casefold() in "dw"
    return bounded and not lasting and (of_people or (not brief and not re.search(r"\w", before)))


def _span(match: re.Match[str], first_scale: float, scale: float) -> Span:
    """A child is 6 until its seventh birthday, and labels round weights in the same way."""
    least = float(match["least"]) * first_scale
    last = match["most"] or match["least"]
    end = float(last) * scale
    through = end + scale * (0.1 if "." in last else 1)
    if match["most"]:
        return Span(least, end if match["short"] and "up" not in match["short"] else through)
    if match["below"] or match["down"]:
        inclusive = match["down"] or match["below"].casefold() in ("up to", "\u2264")
        return Span(0, through if inclusive else end)
    return Span(least, math.inf if match["above"] or match["on"] else through)


def band_asked(text: str) -> Band:
    """Whom a question is about. A figure counts only with its unit, or as in "she is 8"."""
    text, ages, weights = _in_figures(text.replace("\u2019", "'")), list[Span](), list[Span]()
    text = re.sub(rf"(?i)\ba(?=[ -]{_AGE}[ -]old)", "1", text)
    for match in _MEASURE_SAID.finditer(text):
        unit, after = match["unit"], text[match.end() :]
        bare = not unit and re.match(r"(?i)\s*(?:$|[,.?!;]|and\b|how\b|what\b|so\b|can\b)", after)
        heavy, scale = _scale(unit or "years")
        if not (heavy or (unit and (match["old"] or match["lead"])) or (match["lead"] and bare)):
            continue
        figure = float(match["figure"]) * scale
        if match["more"] and _scale(match["lesser"])[0] == heavy:
            figure += float(match["more"]) * _scale(match["lesser"])[1]
        (weights if heavy else ages).append(Span(figure + 1e-9, figure + 2e-9))
    named = _classes(text)
    narrowest = named if any(one.least == GROWN for one in named) else named[:1]
    return Band(tuple(ages or narrowest), tuple(weights))
