"""Finds the item that the user named."""

import re
from typing import NamedTuple

from jellyfish import metaphone
from num2words import num2words
from rapidfuzz import fuzz

from model.core.words import squashed, tokens
from model.perception.screen.controls import Item

MOST_CHOICES, ALIKE, CLEAR = 6, 75, 0.85
_COURTESY = re.compile(r"(?i)( (please|thanks|thank you|for me))+$")
_KIND = re.compile(r"(?i) (button|link|tab|menu|option|item|(tick|check) ?box|box)$")


class Match(NamedTuple):
    items: list[Item]
    exact: bool
    """There is one, it has just this name, and no other could be meant."""
    named: bool
    """They have just this name."""


def _spoken(text: str) -> str:
    """As it is said, so that "Save & exit" is "save and exit", and "okay" is "OK"."""
    signed = re.sub(r"(?<!\w)[-\u2212](?=\d)", " minus ", text)
    words = tokens(signed.replace("&", " and ").replace("+", " plus "))
    said = (num2words(int(x)) if x.isdecimal() and len(x) < 4 else x for x in words)
    return squashed(" ".join("ok" if word == "okay" else word for word in said))


def _readings(name: str) -> list[str]:
    """The fullest first: "on the Next button, please" may also be "Next button" or "Next"."""
    ends = [name, _COURTESY.sub("", name)]
    ends.append(_KIND.sub("", ends[-1]))
    return [y for x in ends for y in (x, re.sub(r"(?i)^(on )?(the )?", "", x))]


def _likeness(name: str, item: Item) -> float:
    said, printed = tokens(name), tokens(item.text)
    inside = f" {' '.join(said)} " in f" {' '.join(printed)} "
    # As in "press Restore for Music".
    among = item.is_control and f" {' '.join(printed)} " in f" {' '.join(said)} "
    sounds = metaphone(_spoken(name)) == metaphone(_spoken(item.text)) != ""
    return max(fuzz.ratio(_spoken(name), _spoken(item.text)), 85 * inside, 80 * (sounds or among))


def match(name: str, items: list[Item]) -> Match:
    """A heading "Install" is not pressed unasked where there is a button "Install now"."""
    names = [x for x in _readings(name) if _spoken(x)]
    fitting = ([x for x in items if _spoken(x.text) == _spoken(one)] for one in names)
    exact = next(filter(None, fitting), [])
    scores = {x: max((_likeness(one, x) for one in names), default=0) for x in items}
    near = [x for x in items if x not in exact and scores[x] >= ALIKE]
    if any(x.is_control for x in exact):
        near = []
    elif exact or any(x.is_control for x in near):
        near = [x for x in near if x.is_control]
    best = sorted(near, key=lambda x: -scores[x])[:MOST_CHOICES]
    choices = [x for x in items if x in exact or x in best]
    return Match(
        choices, len(choices) == len(exact) == 1 and exact[0].confidence >= CLEAR, bool(exact)
    )
