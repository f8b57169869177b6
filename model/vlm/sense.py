"""Tells a reply from nonsense, as it arrives."""

import re
from contextlib import closing

from model.core import phrases
from model.vlm.runner import Reply, RunnerError

REPEATS, SHORTEST_LOOP, LONGEST_REPEAT = 3, 80, 300
"""A loop is the same characters three times running, and at least 80 of them in all."""
STRAY_BYTES = 3
"""Fewer can come from a character that a server has cut in two."""
JUDGED_LENGTH, LEAST_LETTERS = 40, 0.25
"""From that many characters on, at least that share of a reply is letters or digits."""
ROOM_FOR_A_WORD = 4
"""Tokens. A reply that is cut off sooner may fairly hold only a space or a quotation mark."""
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
_THINKS, _HAS_THOUGHT = "<think>", "</think>"


def is_looping(text: str) -> bool:
    for period in range(1, LONGEST_REPEAT + 1):
        span = max(REPEATS * period, SHORTEST_LOOP)
        if span > len(text):
            break
        if text[-span:-period] == text[period - span :]:
            return True
    return False


def until_it_loops(reply: Reply) -> Reply:
    """For a model in this process, where a loop is only a poor reply."""
    text = ""
    with closing(reply):
        for piece in reply:
            text += piece.text
            if is_looping(text):
                yield piece._replace(cut_short=True)
                return
            yield piece


def sensible(reply: Reply, limit: int) -> Reply:
    """For a server. Raises `RunnerError` in place of the piece that shows it to be nonsense."""
    text, cut_short = "", False
    with closing(reply):
        for piece in reply:
            text, cut_short = text + piece.text, piece.cut_short
            if is_looping(text):
                raise RunnerError(phrases.SERVER_REPEATS)
            if _is_noise(text):
                raise RunnerError(phrases.SERVER_NONSENSE)
            yield piece._replace(text=_NOT_TEXT.sub("", piece.text))
    if not any(map(str.isalnum, text)) and not (cut_short and limit < ROOM_FOR_A_WORD):
        raise RunnerError(phrases.SERVER_NONSENSE if text.strip() else phrases.SERVER_EMPTY)


def without_thoughts(reply: Reply) -> Reply:
    """Some servers leave a model's thinking at the start of its reply, between two tags."""
    opening = ""
    with closing(reply):
        for piece in reply:
            opening += piece.text
            start = opening.lstrip()
            if not _THINKS.startswith(start[: len(_THINKS)]):
                yield piece._replace(text=opening)
                break
            if _HAS_THOUGHT in start:
                yield piece._replace(text=start.partition(_HAS_THOUGHT)[2])
                break
            if piece.cut_short:
                yield piece._replace(text="")
        yield from reply


def _is_noise(text: str) -> bool:
    few_letters = sum(map(str.isalnum, text)) < LEAST_LETTERS * len(text)
    stray = len(_NOT_TEXT.findall(text)) >= STRAY_BYTES
    return stray or (few_letters and len(text) >= JUDGED_LENGTH)
