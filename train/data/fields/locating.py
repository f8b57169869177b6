"""Finds a labelled value among the OCR tokens, which may have misread it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from rapidfuzz import fuzz

from model.captioner.tokens import Token
from model.core.words import squashed

READ, UNREAD = 80, 58
"""How alike a run of tokens must be to count as the value, and how unlike to count as nothing."""


@lru_cache(maxsize=50_000)
def key(text: str) -> str:
    """For comparing: no case, spaces, punctuation or currency."""
    return squashed(re.sub(r"^(?i:rm)\s*(?=\d|$)", "", text))


def is_same(said: str, value: str) -> bool:
    """Letters may be misread a little. A short figure must be exact."""
    said, value = key(said), key(value)
    figure = len(value) <= 16 and sum(map(str.isdigit, value)) > len(value) / 5
    if figure and re.sub(r"\D", "", said) != re.sub(r"\D", "", value):
        return False
    return fuzz.ratio(said, value) >= READ


class Locator:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        keys = [key(token.text) for token in tokens]
        self._text = "".join(keys)
        self._ends = list(accumulate(map(len, keys)))
        self._starts = [end - len(one) for end, one in zip(self._ends, keys, strict=True)]

    def find(self, pieces: Sequence[str]) -> list[list[int]] | None:
        """Each place where the value is printed, as token indices.

        Empty if nothing like it was read. None if something was, but too badly to teach from.
        """
        found = [self._spans(piece) for piece in pieces]
        if not any(found):
            alike = fuzz.partial_ratio(key("".join(pieces)), self._text)
            return [] if alike < UNREAD else None
        if not all(found):
            return None
        places = [list(span) for span in found[0]]
        for spans in found[1:]:
            for place in places:
                place += min(
                    spans, key=lambda span: (span[0] <= place[-1], abs(span[0] - place[-1]))
                )
        return places

    def _span(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def _said(self, span: range) -> str:
        return self._text[self._starts[span[0]] : self._ends[span[-1]]] if span else ""

    def _spans(self, piece: str) -> list[range]:
        wanted = key(piece)
        if not wanted or not self._text:
            return []
        spans = [self._span(*match.span()) for match in re.finditer(re.escape(wanted), self._text)]
        if exact := [span for span in spans if self._said(span) == wanted]:
            return [self._with_signs(span, piece) for span in exact]
        near = fuzz.partial_ratio_alignment(wanted, self._text)
        span = self._span(near.dest_start, near.dest_end) if near else range(0)
        trimmed = (span, span[1:], span[:-1], span[1:-1])
        best = max(trimmed, key=lambda one: fuzz.ratio(self._said(one), wanted))
        return [best] if best and is_same(self._said(best), wanted) else []

    def _with_signs(self, span: range, piece: str) -> range:
        """A currency that stands apart from its figure is copied with it."""
        start, stop, tokens = span.start, span.stop, self._tokens

        def is_sign(index: int, beside: int) -> bool:
            return (
                0 <= index < len(tokens)
                and tokens[index].line_number == tokens[beside].line_number
                and tokens[index].text in ("RM", "$", "\u00a3", "\u20ac")
                and bool(re.search(r"\d[.,]\d\d", piece))
            )

        return range(start - is_sign(start - 1, start), stop + is_sign(stop, stop - 1))


def places_of(answers: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Of the first answer that is printed. Failing that, of the likest misreading."""
    pieces = [match.span() for match in re.finditer(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text)]
    misread = list[tuple[float, tuple[int, int]]]()
    for answer, wanted in ((x, squashed(x)) for x in answers if squashed(x)):
        exact = []
        for n, (start, _) in enumerate(pieces):
            for _, end in pieces[n:]:
                if len(run := squashed(text[start:end])) > 1.3 * len(wanted):
                    break
                if run == wanted:
                    exact.append((start, end))
                elif len(wanted) > 4 and is_same(text[start:end], answer):
                    misread.append((fuzz.ratio(run, wanted), (start, end)))
        if exact:
            return exact
    return [max(misread)[1]] if misread else []
