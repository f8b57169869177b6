"""How well some print fits the way that a question points at it: by colour, or by place."""

from collections.abc import Sequence

import numpy as np

from model.core import phrases
from model.core.layout import Lines
from model.core.scene import Scene
from model.core.words import tokens
from model.perception.colours import shares

UNSAID = -2.0
_DIRECTIONS = {
    **dict.fromkeys(("top", "upper", "first", "above", "over"), (0, -1)),
    **dict.fromkeys(("bottom", "lower", "last", "below", "under", "underneath", "beneath"), (0, 1)),
    "left": (-1, 0),
    "right": (1, 0),
}


def colour_fit(scene: Scene, lines: Lines, said: str) -> float:
    """The share of its ink and ground that has a colour which was named."""
    named = set(tokens(said.replace("gray", "grey"))) & set(phrases.COLOURS)
    if not named or not lines:
        return UNSAID
    found = [dict(shares(line.box.cut(scene.image), side=10)) for line in lines[:4]]
    return float(np.mean([sum(one.get(name, 0) for name in named) for one in found]))


def place_fit(lines: Lines, others: Sequence[Lines], said: str) -> float:
    """From -1 to 1: how far it lies in the direction that was named, among the other print."""
    named = [_DIRECTIONS[word] for word in tokens(said) if word in _DIRECTIONS]
    if not named or not lines:
        return UNSAID

    def along(group: Lines) -> float:
        return float(np.mean([line.page.centre for line in group], axis=0) @ np.sum(named, axis=0))

    signs = [np.sign(along(lines) - along(group)) for group in others if group and group != lines]
    return float(np.mean(signs)) if signs else 0.0
