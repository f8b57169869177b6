"""The utterance model: whether speech is a command, a question or other people's talk.

It is the question model's encoder with small learnt changes to its layers, and two linear heads.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np

from model.core.weights import load_weights
from model.core.words import tokens
from model.runtime.encoders import Encoder

QUESTION, ENDING, OVERHEARD = "question", "ending", "overheard"
"""Every other class is a command. An ending is the last words of a question, after a pause."""
MAX_WORDS = 48


def bare(text: str) -> str:
    """With no punctuation, as Whisper ends even half a question with a full stop."""
    return " ".join(tokens(text)[-MAX_WORDS:])


class UtteranceModel:
    def __init__(self, path: Path, language: Encoder) -> None:
        arrays, described = load_weights(path)
        self._classes: list[str] = described["classes"]
        self._head, self._bias = (
            arrays[f"head.{x}"].astype(np.float32) for x in ("weight", "bias")
        )
        encoder = language.changed(arrays)
        self._vector = lru_cache(64)(lambda text: encoder(bare(text))[1].mean(axis=0))

    def meant(self, text: str) -> dict[str, float]:
        """The chance of each class."""
        logits = self._logits(text)[:-1]
        chances = np.exp(logits - logits.max())
        return dict(zip(self._classes, (chances / chances.sum()).tolist(), strict=True))

    def unfinished(self, text: str) -> float:
        """The chance that the speaker has more to say."""
        return float(1 / (1 + np.exp(-self._logits(text)[-1])))

    def _logits(self, text: str) -> np.ndarray:
        return np.asarray(self._head @ self._vector(text) + self._bias)
