"""The frozen sentence encoder, which stands in for the papers' FastText and BERT."""

import copy
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

MAX_PIECES = 32
BATCH = 128


class Language:
    """It stays on the CPU, where a question takes a few milliseconds."""

    def __init__(self, folder: Path, remembered: int = 256) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        network = AutoModel.from_pretrained(folder, local_files_only=True)
        self._network = network.eval().requires_grad_(False)
        self._table: np.ndarray = network.get_input_embeddings().weight.numpy()
        self._remembered = remembered
        self._encoded: dict[str, torch.Tensor] = {}
        self._word = lru_cache(maxsize=20_000)(self._word_vector)

    def _word_vector(self, text: str) -> np.ndarray:
        plain = re.sub(r"\d", "0", text.strip(":,.")) or text
        pieces = self._tokenizer.encode(plain, add_special_tokens=False).ids
        vector = self._table[pieces].sum(0)
        return vector / max(float(np.linalg.norm(vector)), 1e-6)

    def words(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each, from its word pieces. All digits count as the same."""
        vectors = np.array([self._word(text) for text in texts], np.float32)
        return vectors.reshape(len(texts), self._table.shape[1])

    def pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text.encode(errors="replace").decode()).ids

    def split(self, text: str) -> dict[int, str]:
        """Its words and marks in lower case, each by the position of its first piece."""
        pieces = self._tokenizer.encode(text.encode(errors="replace").decode())
        numbers, words = pieces.word_ids, {}
        for at, number in enumerate(numbers):
            if number is not None and number != numbers[at - 1]:
                words[at] = text[slice(*pieces.word_to_chars(number) or (0, 0))].lower()
        return words

    def having(self, texts: Sequence[str]) -> "Language":
        """A copy that has these encoded, all at once, which is far quicker than one by one."""
        other = copy.copy(self)
        other._encoded = dict(self._encoded)
        other.sentences(texts)
        return other

    def sentences(self, texts: Sequence[str]) -> list[torch.Tensor]:
        """For each, a vector for every word piece in its context, less the closing mark."""
        if len(self._encoded) > self._remembered:
            self._encoded.clear()
        by_length: dict[int, dict[str, list[int]]] = {}
        for text in texts:
            if text not in self._encoded:
                pieces = self.pieces(text)
                by_length.setdefault(len(pieces), {})[text] = pieces
        for group in (list(same.items()) for same in by_length.values()):
            for start in range(0, len(group), BATCH):
                names, ids = zip(*group[start : start + BATCH], strict=True)
                with torch.no_grad():
                    vectors = self._network(torch.tensor(ids)).last_hidden_state[:, :-1]
                self._encoded.update(zip(names, vectors, strict=True))
        return [self._encoded[text] for text in texts]
