"""Cuts a model's reply into plain sentences, as it is being written."""

import re
from collections.abc import Iterable, Iterator

from model.core import phrases
from model.core.words import printable
from model.vlm.messages import Piece

LONGEST_QUOTATION = 300
"""Characters. A quotation is kept in one piece, unless it seems that it will never be closed."""
_BREAK = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)(?<!^\d\.)(?:(?<=[.!?])|(?<=[.!?][\"\u201d]))"
    r" +(?=[A-Z\"\u201c*])|(?<!:)\s*\n\s*(?=\S)"
)
_MARKUP = re.compile(r"(?m)^\s*(?:#+|[-*\u2022]|\d{1,2}[.)])\s+|\*\*+|`+|__+")


def sentences_of(pieces: Iterable[Piece]) -> Iterator[tuple[str, bool]]:
    """Each with whether another has begun. One that the model's limit broke off is not given."""
    text = ""
    for piece in pieces:
        text += piece.text
        while end := next(
            (x for x in _BREAK.finditer(text) if _is_closed(text[: x.start()])), None
        ):
            sentence, text = _plain(text[: end.start()]), text[end.end() :]
            if sentence:
                yield sentence, True
        if piece.cut_short:
            text = phrases.STOPPED_SHORT
    if sentence := _plain(text):
        yield sentence, False


def _is_closed(text: str) -> bool:
    return len(re.findall('["\u201c\u201d]', text)) % 2 == 0 or len(text) > LONGEST_QUOTATION


def _plain(text: str) -> str:
    text = " ".join(printable(_MARKUP.sub("", text)).replace("\u2019", "'").split())
    return text if re.search(r"\w", text) else ""
