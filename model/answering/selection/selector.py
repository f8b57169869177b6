"""The selector: calibrated trees that give the chance that a claim is right."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.core.weights import load_weights

_UNRANKED = {"best ranked": -20, "ranker": -12, "ranker margin": 0}
"""A stored selector may ask for a ranker's scores. It was taught these for when there are none."""


@dataclass(frozen=True)
class Selector:
    arrays: dict[str, np.ndarray]
    """The nodes of all the trees, each tree from its `root`, in depth-first order. At a leaf the
    `step` to the right child is 0, and `number` is its vote, not a threshold."""
    features: list[str]
    slope: float = 1.0
    bias: float = 0.0
    sure: float = 1.0
    """The least chance at which a claim is said plainly."""
    guess: float = 1.0
    """The least at which it is said with a hedge."""
    boosted: bool = False
    """The votes are log odds, to be added. Otherwise each is a share of right claims."""

    @classmethod
    def load(cls, path: Path) -> "Selector":
        arrays, described = load_weights(path)
        return cls(arrays, **described)

    def odds(self, rows: list[dict[str, float]]) -> np.ndarray:
        """The trees' vote, as log odds."""
        rows = [_UNRANKED | row for row in rows]
        x = np.array([[row[name] for name in self.features] for row in rows], np.float32)
        feature, number, step = (self.arrays[name] for name in ("feature", "number", "step"))
        at, each = np.tile(self.arrays["root"], (len(rows), 1)), np.arange(len(rows))[:, None]
        while step[at].any():
            at += np.where(x[each, feature[at]] <= number[at], step[at] > 0, step[at])
        if self.boosted:
            return np.asarray(number[at].sum(axis=1), float)
        vote = number[at].astype(float).mean(axis=1).clip(0.005, 0.995)
        return np.log(vote / (1 - vote))

    def chances(self, rows: list[dict[str, float]]) -> np.ndarray:
        return 1 / (1 + np.exp(-self.slope * self.odds(rows) - self.bias))
