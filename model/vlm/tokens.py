"""Text on its way into a model's tokens, and on its way out of them."""

import re
from collections.abc import Callable, Collection, Generator
from contextlib import closing

from model.vlm.messages import Piece
from model.vlm.runner import Reply

Tokens = Generator[tuple[int, float], None, None]
"""Each with its probability."""
UNFINISHED = "\ufffd"
"""What a tokenizer gives for the first bytes of a character."""


def defused(text: str) -> str:
    """Print such as "<image>", "[INST]" or Ollama's "[img-0]" must not act as a control token.

    "<5 mg" is left as it is.
    """
    text = text.encode(errors="replace").decode().replace("\0", " ")
    text = re.sub(r"\[(/?[A-Za-z][\w-]*)\]", r"(\1)", text).replace("[img-", "(img-")
    return re.sub(r"<(?![\s\d=])", "\u2039", text)


def pieces(
    tokens: Tokens, decode: Callable[[list[int]], str], ends: Collection[int], limit: int
) -> Reply:
    """A character that takes several tokens comes whole, with the least of their probabilities."""
    chosen: list[int] = []
    given, least = 0, 1.0
    with closing(tokens):
        for token, probability in tokens:
            if token in ends:
                return
            chosen.append(token)
            text, least = decode(chosen).rstrip(UNFINISHED), min(least, probability)
            if len(chosen) >= limit:
                yield Piece(text[given:], least, cut_short=True)
                return
            if len(text) > given:
                yield Piece(text[given:], least)
                given, least = len(text), 1.0
