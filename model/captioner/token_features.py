"""What each OCR token looks like, and how it lies among the others. None of it names a field."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from string import ascii_lowercase, digits

import numpy as np

from model.captioner.forms import AMOUNT, DATE
from model.captioner.tokens import Token

PHOC_SIZE, SHAPE_SIZE = 604, 36
_UNIGRAMS = {character: n for n, character in enumerate(ascii_lowercase + digits)}
_BIGRAMS = {
    pair: n
    for n, pair in enumerate(
        """th he in er an re es on st nt en at ed nd to or ea ti ar te ng al it as is ha et se ou of
        le sa ve ro ra ri hi ne me de co ta ec si ll so na li la el""".split()
    )
}
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"\d:\d\d",
        r":$",
        r"[,;]$",
        r"\.$",
        r"[$\u00a3\u20ac\u00a5]",
        r"%",
        r"\d[a-zA-Z]{1,4}$",
        r"@",
        r"(?i)www|\.[a-z]{2,3}$",
        r"^-",
        r"[()]",
        r"\d[/-]\d",
    )
)


class Relation(IntEnum):
    """Where another token lies, seen from this one."""

    NONE = 0
    SELF = 1
    JUST_BEFORE = 2
    JUST_AFTER = 3
    EARLIER_IN_LINE = 4
    LATER_IN_LINE = 5
    EARLIER_IN_ROW = 6
    LATER_IN_ROW = 7
    ROW_ABOVE = 8
    ROW_BELOW = 9
    HIGHER = 10
    LOWER = 11
    SAME_TEXT = 12


@lru_cache(maxsize=20_000)
def phoc(text: str) -> np.ndarray:
    """The pyramidal histogram of characters of Almazan et al., 2014.

    A character, at levels 2 to 5, or a common pair, at level 2, marks each part of the word that
    holds at least half of it.
    """
    word = "".join(character for character in text.lower() if character in _UNIGRAMS)
    histogram, offset = np.zeros(PHOC_SIZE, np.float32), 0
    for level, size, grams in [*((n, 1, _UNIGRAMS) for n in range(2, 6)), (2, 2, _BIGRAMS)]:
        for start in range(len(word) - size + 1):
            if (gram := grams.get(word[start : start + size])) is None:
                continue
            low, high = start * level, (start + size) * level  # a part is len(word) of these units
            for part in range(low // len(word), (high - 1) // len(word) + 1):
                if (
                    2 * (min(high, (part + 1) * len(word)) - max(low, part * len(word)))
                    >= high - low
                ):
                    histogram[offset + part * len(grams) + gram] = 1
        offset += level * len(grams)
    return histogram


@lru_cache(maxsize=20_000)
def _look(text: str) -> tuple[str, float, tuple[float, ...]]:
    """A token's text for comparing, its value if it looks like an amount, and its form."""
    figure = AMOUNT.search(text) if any(map(str.isdigit, text)) else None
    key = re.sub(r"\D", "", figure.group()) if figure else text.casefold()
    form = (
        bool(figure),
        sum(map(str.isdigit, text)) / len(text),
        sum(map(str.isalpha, text)) / len(text),
        text.isupper(),
        text.istitle(),
        np.log(len(text)) / 2,
        *(bool(rule.search(text)) for rule in _FORMS),
    )
    return key, float(key[:12]) if figure else 0.0, tuple(map(float, form))


def shapes(tokens: Sequence[Token]) -> np.ndarray:
    """(N, SHAPE_SIZE): each token's form, its size, and its place in the line, page and frame."""
    if not tokens:
        return np.zeros((0, SHAPE_SIZE), np.float32)
    keys, values, forms = zip(*(_look(token.text) for token in tokens), strict=True)
    lines = {token.line_number: token.line for token in tokens}
    dates = {n: [date.span() for date in DATE.finditer(line.text)] for n, line in lines.items()}
    heights = [max(line.page.height, 1e-4) for line in lines.values()]
    usual, tallest, most = float(np.median(heights)), max(heights), max(*values, 1.0)
    first, last, repeats = tokens[0].line.row, tokens[-1].line.row, Counter(keys)
    rows = []
    for token, key, value, form in zip(tokens, keys, values, forms, strict=True):
        line, height = token.line, max(token.line.page.height, 1e-4)
        x, y = line.box.centre
        place = (
            any(start < token.end and token.start < end for start, end in dates[token.line_number]),
            value / most,
            value == most,
            min(repeats[key] - 1, 4) / 2,
            np.log(height / usual),
            height / tallest,
            height == tallest,
            token.start == 0,
            token.end == len(line.text),
            np.log(len(line.words)) / 2,
            line.row == first,
            np.exp((first - line.row) / 3),
            np.exp((line.row - last) / 3),
            (line.row - first) / max(last - first, 1),
            np.log(len(tokens)) / 3 - 1,
            2 * np.hypot(x - 0.5, y - 0.5),
            line.cut_off,
            4 * (1 - line.confidence),
        )
        rows.append((*form, *place))
    return np.array(rows, np.float32)


def relations(tokens: Sequence[Token]) -> np.ndarray:
    """(N, N): the `Relation` of each column's token to each row's."""

    def steps(values: Sequence[int]) -> np.ndarray:
        array = np.array(values, np.int64)
        return array[None] - array[:, None]

    names: dict[str, int] = {}
    order, rows = steps(range(len(tokens))), steps([token.line.row for token in tokens])
    same_line = steps([token.line_number for token in tokens]) == 0
    same_text = steps([names.setdefault(_look(one.text)[0], len(names)) for one in tokens]) == 0
    cases = {
        Relation.SELF: order == 0,
        Relation.JUST_BEFORE: same_line & (order == -1),
        Relation.JUST_AFTER: same_line & (order == 1),
        Relation.EARLIER_IN_LINE: same_line & (order < 0),
        Relation.LATER_IN_LINE: same_line,
        Relation.EARLIER_IN_ROW: (rows == 0) & (order < 0),
        Relation.LATER_IN_ROW: rows == 0,
        Relation.SAME_TEXT: same_text,
        Relation.ROW_ABOVE: rows == -1,
        Relation.ROW_BELOW: rows == 1,
        Relation.HIGHER: rows < 0,
    }
    return np.select(list(cases.values()), list(map(int, cases)), int(Relation.LOWER))
