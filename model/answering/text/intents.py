"""The question model: what a question wants, and what a piece of print gives, as chances.

Each is a linear map of a sentence's embedding, and of its hashed words and letters.
"""

import re
import zlib
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from model.core.catalogue import ModelChoice
from model.core.weights import load_weights
from model.core.words import content_words, tokens
from model.runtime.encoders import Encoder

WIDTH, BUCKETS = 384, 8192
REMEMBERED = 4096
Chances = dict[str, float]


def embedded(language: Encoder | None, text: str) -> np.ndarray:
    """(2, WIDTH) unit vectors: its pieces' mean, and their peaks. Zeros without the model."""
    if language is None:
        return np.zeros((2, WIDTH), np.float32)
    pieces = language(text)[1]
    both = np.stack([pieces.mean(axis=0), pieces.max(axis=0) - pieces.mean(axis=0)])
    return both / np.linalg.norm(both, axis=1, keepdims=True)


def hashed(text: str) -> list[int]:
    """The buckets of its words, pairs of words, opening, and runs of four letters."""
    words = ["^", *(re.sub(r"\d+", "0", token) for token in tokens(text)), "$"]
    grams = [*words[1:-1], *map(" ".join, pairwise(words)), " ".join(words[:3])]
    grams += [f"#{f'<{word}>'[n : n + 4]}" for word in words[1:-1] for n in range(len(word) - 1)]
    return sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in grams})


class IntentModel:
    def __init__(
        self, arrays: dict[str, np.ndarray], described: dict[str, Any], language: Encoder | None
    ) -> None:
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._classes = described["classes"]
        self._common = frozenset(described["common"])
        self._embedded = lru_cache(REMEMBERED)(lambda text: embedded(language, text))
        self._language = language
        self._chances = lru_cache(REMEMBERED)(self._classified)

    @classmethod
    def load(cls, path: Path, language: Encoder | None) -> "IntentModel":
        """A head that the file lacks is the shipped one."""
        arrays, described = load_weights(path)
        if path == (shipped_path := ModelChoice().fitted("questions")):
            return cls(arrays, described, language)
        shipped, about = load_weights(shipped_path)
        classes = about["classes"] | described["classes"]
        return cls(shipped | arrays, {**described, "classes": classes}, language)

    def vector(self, text: str) -> np.ndarray:
        return self._embedded(text)[0]

    def is_rare(self, word: str) -> bool:
        """The language model has no single piece for it, as it has none for most medicines."""
        return self._language is not None and self._language.pieces_in(word) > 1

    def asked(self, question: str) -> Chances:
        return self._chances("asked", question)

    def printed(self, text: str) -> Chances:
        """For a label, the field that it names. For a statement, its role, such as a dose."""
        return self._chances("printed", text)

    def demands(self, text: str) -> float:
        """The chance that a printed sentence asks its reader to do something."""
        return self._chances("demands", text)["asks"]

    def subject(self, question: str) -> tuple[str, ...]:
        """Its words, less those that questions of any subject are made of."""
        return tuple(dict.fromkeys(x for x in content_words(question) if x not in self._common))

    def _classified(self, head: str, text: str) -> Chances:
        dense, sparse, bias = (self._arrays[f"{head}.{x}"] for x in ("dense", "sparse", "bias"))
        buckets = hashed(text)
        logits = self._embedded(text).ravel() @ dense + bias
        logits += sparse[buckets].sum(axis=0) / len(buckets) ** 0.5
        chances = np.exp(logits - logits.max())
        return dict(zip(self._classes[head], (chances / chances.sum()).tolist(), strict=True))
