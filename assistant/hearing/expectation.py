"""Leans Whisper towards the words of questions, so that "lot number" is not "lock number".

Only a word that is one token is favoured. A medicine's name is several, so none is ever made
likelier than its look-alike.
"""

from pathlib import Path
from typing import Any

import numpy as np

from model.core.weights import load_weights

WEIGHT, MOST = 0.3, 3.0
"""A word, and a pair, each add this weight of the log of their count, up to the most."""
START = -1


def _bonus(counts: np.ndarray) -> np.ndarray:
    return WEIGHT * np.log1p(counts).clip(max=MOST)


class Expectation:
    def __init__(self, path: Path, tokenizer: Any, end: int) -> None:
        """`end` is the token that ends the words, and the last that can be chosen."""
        arrays, described = load_weights(path)
        encoded = tokenizer.encode_batch(described["words"], add_special_tokens=False)
        last = np.array([x.ids[-1] if x.ids else START for x in encoded])
        whole = np.array([len(x.ids) == 1 for x in encoded]) & (last < end)
        first, second, counts = arrays["pairs"][whole[arrays["pairs"][:, 1]]].T
        self._before, self._after, self._paired = last[first], last[second], _bonus(counts)
        self._alone = _bonus(np.bincount(self._after, counts, end + 1))
        self._alone[end] = WEIGHT * MOST

    def after(self, token: int = START) -> np.ndarray:
        """What to add to the score of each token that could come next."""
        bonus, follows = self._alone.copy(), self._before == token
        bonus[self._after[follows]] += self._paired[follows]
        return bonus
