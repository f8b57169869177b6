"""The frozen sentence encoder, which stands in for the papers' FastText and BERT."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from model.runtime.encoders import Encoder

MAX_PIECES = 32


class Language:
    """It stays on the CPU, where a question takes a few milliseconds."""

    def __init__(self, encoder: Encoder, remembered: int = 256) -> None:
        self._encoder = encoder
        self._word = lru_cache(20_000)(self._word_vector)
        self.sentence = lru_cache(remembered)(self._sentence)

    def _word_vector(self, text: str) -> np.ndarray:
        plain = re.sub(r"\d", "0", text.strip(":,.")) or text
        pieces = self._encoder.pieces(plain).ids[1:-1][:MAX_PIECES]
        vector = self._encoder.word_table[pieces].sum(0, np.float32)
        return vector / max(float(np.linalg.norm(vector)), 1e-6)

    def words(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each, from its word pieces. All digits count as the same."""
        vectors = np.array([self._word(text) for text in texts], np.float32)
        return vectors.reshape(len(texts), self._encoder.word_table.shape[1])

    def pieces(self, text: str) -> list[int]:
        *pieces, closing = self._encoder.pieces(text).ids
        return [*pieces[: MAX_PIECES - 1], closing]

    def split(self, text: str) -> dict[int, str]:
        """Its words and marks in lower case, each by the position of its first piece."""
        pieces = self._encoder.pieces(text)
        numbers, words = pieces.word_ids, {}
        for at, number in enumerate(numbers[: MAX_PIECES - 1]):
            if number is not None and number != numbers[at - 1]:
                words[at] = text[slice(*pieces.word_to_chars(number) or (0, 0))].lower()
        return words

    def _sentence(self, text: str) -> np.ndarray:
        """A vector for every word piece in its context, less the closing mark."""
        return self._encoder.run(self.pieces(text))[:-1]
