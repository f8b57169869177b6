"""The pieces of print that the captioner can point at."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from model.captioner.forms import AMOUNT, DATE
from model.core.scene import Line, Scene, Word
from model.core.words import content_words

_LABEL = re.compile(r"[^\W\d_][.)]?:(?!//)|^:|^[^\W\d_]{4,}\.?(?=\W?\d+[.,]\d\d$)")


class Token(NamedTuple):
    text: str
    word: Word
    line: Line
    line_number: int
    start: int
    """Where it starts in its line's text."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _pieces(word: str) -> list[tuple[int, int]]:
    """OCR often runs a label into its value, or a date into a time. A number is never split."""
    if word.isalpha():
        return [(0, len(word))]
    cuts = {0, len(word)}
    if (label := _LABEL.search(word)) and not AMOUNT.fullmatch(word):
        cuts.add(label.end())
    if date := DATE.search(word):
        cuts.update(date.span())
    return list(pairwise(sorted(cuts)))


def tokenise(scene: Scene, limit: int, asked: str = "") -> list[Token]:
    """In reading order. Over the limit, rows that bear on `asked` stay, then both ends."""
    tokens = []
    for number, line in enumerate(scene.lines):
        offset = 0
        for word in line.words:
            for start, end in _pieces(word.text):
                tokens.append(Token(word.text[start:end], word, line, number, offset + start))
            offset += len(word.text) + 1
    if len(tokens) <= limit:
        return tokens
    rows = [list(row) for _, row in groupby(tokens, lambda token: token.line.row)]
    wanted = set(content_words(asked))

    def rank(number: int) -> tuple[int, int]:
        shared = wanted & set(content_words(" ".join(token.text for token in rows[number])))
        return -len(shared), min(number, len(rows) - 1 - number)

    kept, room = [], limit
    for number in sorted(range(len(rows)), key=rank):
        if len(rows[number]) <= room:
            kept.append(number)
            room -= len(rows[number])
    return [token for number in sorted(kept) for token in rows[number]]


def line_end(tokens: Sequence[Token], index: int) -> int:
    """The index of the last token in the same line."""
    while index + 1 < len(tokens) and tokens[index + 1].line_number == tokens[index].line_number:
        index += 1
    return index


def spell_out(tokens: Sequence[Token]) -> str:
    """The tokens as they were printed: the pieces of one word get no space between them."""
    text = tokens[0].text if tokens else ""
    for before, token in pairwise(tokens):
        touching = before.line_number == token.line_number and before.end == token.start
        text += token.text if touching else f" {token.text}"
    return text
