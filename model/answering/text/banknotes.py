"""What banknotes have printed on them: their issuer's words, and their value, many times over."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from num2words import num2words
from rapidfuzz import fuzz

from model.core.scene import Line, Scene
from model.core.words import squashed

MAX_WORDS = 90


class Currency(NamedTuple):
    code: str
    values: tuple[int, ...]
    issuer: str
    """Phrases that little but its notes has, with commas between them."""
    signs: str
    """A pattern for its name or sign, which other print has too."""


_USUAL = (5, 10, 20, 50, 100)
CURRENCIES = (
    Currency(
        "USD",
        (1, 2, *_USUAL),
        "federal reserve note, federal reserve system, the united states of america,"
        " in god we trust, legal tender for all debts, treasurer of the united states",
        r"dollars?\b|united ?states",
    ),
    Currency("EUR", (*_USUAL, 200, 500), "bce ecb ezb", r"(?<![a-z])(?:euro|eyp[o\u03c9]|ebpo)\b"),
    Currency(
        "GBP",
        (1, *_USUAL),
        "bank of england, bank of scotland, clydesdale bank, ulster bank, chief cashier,"
        " pay the bearer on demand, pounds sterling",
        "pounds|\u00a3",
    ),
    Currency(
        "INR",
        (1, 2, *_USUAL, 200, 500, 1000, 2000),
        "reserve bank of india, guaranteed by the central government, mahatma gandhi",
        "rupees|\u20b9",
    ),
    Currency("CAD", _USUAL, "bank of canada, banque du canada, ce billet a cours legal", "canada"),
    Currency("AUD", _USUAL, "reserve bank of australia, throughout australia", "australia"),
)  # fmt: skip


class NotePrint(NamedTuple):
    currency: Currency | None
    issued: bool
    """It has an issuer's phrase, and not just the currency's name."""
    lines: tuple[Line, ...]
    """Those that show the currency."""


def note_print(scene: Scene) -> NotePrint | None:
    """None if it has what no note does: prices with decimals, or a page of words."""
    if len(scene.words) > MAX_WORDS or re.search(r"(?<![\d.])\d{1,4}[.,]\d\d(?![\d.])", scene.text):
        return None
    whole, best = squashed(scene.text), (0.0, NotePrint(None, False, ()))
    for currency in CURRENCIES:
        phrases = [squashed(phrase) for phrase in currency.issuer.split(",")]
        found = [
            x for x in phrases if len(whole) >= len(x) - 2 and fuzz.partial_ratio(x, whole) >= 86
        ]
        signed = [x for x in scene.lines if re.search(currency.signs, x.text.casefold())]
        issuing = [
            x
            for x in scene.lines
            if len(x.text) > 5 and any(fuzz.partial_ratio(y, squashed(x.text)) >= 86 for y in found)
        ]
        # Other countries have dollars too.
        score = 2 * len(found) + bool(signed) * (0.9 if currency.code == "USD" else 1)
        if score > best[0]:
            best = score, NotePrint(currency, bool(found), (*issuing, *signed)[:3])
    return best[1]


def values_printed(scene: Scene, currency: Currency | None) -> dict[int, list[Line]]:
    """For each value that its notes can have, the lines that give it, in figures or in words."""
    values = currency.values if currency else sorted({x for one in CURRENCIES for x in one.values})
    words = {squashed(num2words(value)): value for value in values}
    spelt = re.compile(
        rf"({'|'.join(sorted(words, key=len, reverse=True))})(?=dollar|pound|rupee|$)"
    )
    found: dict[int, list[Line]] = {}
    clear = [line for line in scene.lines if line.confidence > 0.8]
    for line, following in zip_longest(clear, clear[1:]):
        figure = re.fullmatch(r"(?i)\D{0,3}?(\d{1,4}) ?(?:euro|dollars?|pounds|\W)?", line.text)
        if figure and int(figure[1]) in values and figure[1][0] != "0":
            found.setdefault(int(figure[1]), []).append(line)
        own = squashed(line.text)  # "the sum of two" can be over "hundred rupees"
        text = own + (squashed(following.text) if following else "")
        match = spelt.search(text) or spelt.fullmatch(own)
        alone = match and (match.end() < len(text) or match.group() == own)
        if match and alone and match.start() < len(own):
            found.setdefault(words[match[1]], []).append(line)
    return found


def whole_values(counts: Counter[int]) -> list[int]:
    """The commonest first. A fold or a thumb makes 50 of 500, so a part counts for its whole."""
    parts = {
        x
        for x in counts
        for y in counts
        if x != y and str(y).startswith(str(x)) and counts[x] <= counts[y] + 1
    }
    return [value for value, _ in counts.most_common() if value not in parts]
