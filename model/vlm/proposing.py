"""A short reply, taken whole, with how sure the model was of it."""

from collections.abc import Iterable
from typing import NamedTuple

from model.vlm.messages import Piece

UNKNOWN_PROBABILITY = 0.5
"""For a server that gives none. It neither vouches for a reply nor rules one out."""


class Proposal(NamedTuple):
    text: str
    probability: float
    """That of its least likely word piece."""

    @classmethod
    def of(cls, reply: Iterable[Piece]) -> "Proposal":
        pieces = list(reply)
        chances = [
            UNKNOWN_PROBABILITY if piece.probability is None else piece.probability
            for piece in pieces
            if any(map(str.isalnum, piece.text))
        ]
        return cls("".join(piece.text for piece in pieces).strip(), min(chances, default=0.0))
