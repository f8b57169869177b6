"""Small tools for comparing words, and the lists of everyday ones."""

import re
import unicodedata
from functools import cache
from importlib import resources

from model.core.figures import RAISED

FUNCTION_WORDS = frozenset(
    """a about also am an and any are as at be been by can could did do does for from get give
    has have here how i if in into is it its just kind know like look looks many me much my need
    of on one or our please s say says see should show shown so some sort tell than that the their
    them there these they this those to type us want was we were what whats when where which who
    whose why will with would you your picture image photo printed written read holding""".split()
)
_UNCOUNTED = frozenset("paper food money text water fabric medicine people feet".split())
NUMBER_WORDS = frozenset(
    """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million dozen half once twice one""".split()
)


def pattern(expression: str) -> re.Pattern[str]:
    """A case-blind pattern that may be wrapped over several lines."""
    return re.compile(re.sub(r"\s*\n\s*", "", expression), re.IGNORECASE)


def print_pattern(expression: str) -> re.Pattern[str]:
    """A pattern for text from OCR, in which any space may be missing or doubled."""
    return re.compile(pattern(expression).pattern.replace(" ", r"\s*"), re.IGNORECASE)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def tokens(text: str) -> list[str]:
    """Lower-case words and whole numbers, without accents or apostrophes."""
    text = re.sub(f"[{RAISED}]", " ", text)  # or a 2 with a footnote's mark would be 21
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+(?:[.,:/]\d+)*|[^\W\d_]+", re.sub("['\u2019]", "", plain.casefold()))


def squashed(text: str) -> str:
    """OCR loses and adds spaces, so comparisons leave them out."""
    return "".join(tokens(text))


def numbers(text: str) -> list[str]:
    return [token for token in tokens(text) if token[0].isdigit() or token in NUMBER_WORDS]


def singular(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])ies$", "y", word) if word.endswith("ies") else _without_s(word)


def _without_s(word: str) -> str:
    return re.sub(r"(?<=ch|sh|ss|to|.x)es$|(?<=..[^s])s$", "", word)


def content_words(text: str) -> list[str]:
    words = (singular(token) for token in tokens(text) if token not in FUNCTION_WORDS)
    return [word for word in words if word not in FUNCTION_WORDS]  # "that's" becomes "that"


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The comma-separated entries of a list in `assets`."""
    text = (resources.files("assets") / f"{name}.txt").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    return tuple(entry.strip() for entry in ",".join(lines).split(",") if entry.strip())


@cache
def _everyday() -> frozenset[str]:
    entries = (*word_list("things"), *word_list("qualities"))
    return frozenset(singular(token) for entry in entries for token in tokens(entry))


def is_everyday(token: str) -> bool:
    """True for a word that can be seen rather than read: never a name, a drug or a number."""
    return token not in NUMBER_WORDS and (token in FUNCTION_WORDS or singular(token) in _everyday())


def with_article(phrase: str) -> str:
    head = tokens(phrase.partition(" of ")[0]) or ["the"]
    plural = singular(head[-1]) != head[-1] or head[-1] in _UNCOUNTED
    if head[0] in ("a", "an", "the", "some") or (plural and "'s" not in phrase):
        return phrase
    return ("an " if phrase[0] in "aeiou" else "a ") + phrase
