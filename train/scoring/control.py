"""Qc-TextCap's own metrics: whether questions get answered, and get different captions."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from train.core.caption_words import words_of
from train.scoring.captions import CaptionRow

Gram = tuple[str, ...]
LONGEST = 4


def answer_recall(said: Sequence[CaptionRow]) -> float | None:
    """The answers' words that are among the copied ones, over all the answers' words."""
    found = []
    for one in said:
        copied = set(words_of(one.caption if one.copied is None else " ".join(one.copied)))
        found += [word in copied for answer in one.answers for word in words_of(answer)]
    return sum(found) / len(found) if found else None


def _grams(caption: str, size: int) -> Counter[Gram]:
    words = caption.split()
    return Counter(tuple(words[n : n + size]) for n in range(len(words) - size + 1))


def distinct(captions: Sequence[str], size: int) -> float:
    """Div-n: one picture's distinct n-grams, over its words."""
    words = sum(len(caption.split()) for caption in captions)
    return len({gram for caption in captions for gram in _grams(caption, size)}) / max(words, 1)


class SelfCider:
    """Wang and Chan, 2019. 0 if a picture's captions are the same, and 1 if they share nothing."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        """Each picture's references, which show how rare an n-gram is."""
        self._pictures, self._counts = len(references), Counter[Gram]()
        for captions in references:
            sizes = range(1, LONGEST + 1)
            self._counts.update({gram for x in captions for n in sizes for gram in _grams(x, n)})

    def __call__(self, captions: Sequence[str]) -> float:
        alike = sum(self._cosines(captions, size) for size in range(1, LONGEST + 1))
        values = np.linalg.eigvalsh(alike)
        roots = np.sqrt(values[values > 1e-9])
        return math.log(roots.sum() / roots.max(), len(captions)) if roots.size else 0.0

    def _cosines(self, captions: Sequence[str], size: int) -> np.ndarray:
        counts = [_grams(caption, size) for caption in captions]
        grams = list({gram: None for one in counts for gram in one})
        rarity = [math.log(self._pictures / max(self._counts[gram], 1)) for gram in grams]
        vectors = np.array([[one[gram] for gram in grams] for one in counts]) * np.array(rarity)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors @ vectors.T
