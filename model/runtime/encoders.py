"""Small text encoders, in 8-bit integers on the CPU, where a sentence takes milliseconds."""

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from model.core.weights import load_weights
from model.runtime.int8.store import converted, session

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

MAX_PIECES = 384
TABLES = ("word", "position", "token_type")


def _adapted(weights: "Weights", adapters: Path) -> "Weights":
    changes = load_weights(adapters)[0]

    def changed(name: str) -> np.ndarray:
        up, down = (changes.get(name.replace(".weight", end)) for end in (".up", ".down"))
        if up is None or down is None:
            return weights(name)
        return np.asarray(weights(name) + up.astype(np.float32) @ down.astype(np.float32))

    return changed


class Encoder:
    def __init__(self, folder: Path, adapters: Path | None = None) -> None:
        """`adapters` is a file of low-rank changes to the layers' weights."""
        config = json.loads((folder / "config.json").read_bytes())
        self._first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0

        def convert(weights: "Weights", at: Path) -> None:
            from transformers import AutoTokenizer

            from model.runtime.int8 import bert

            bert.convert(_adapted(weights, adapters) if adapters else weights, config, at, TABLES)
            tokenizer: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
            tokenizer.backend_tokenizer.save(str(at / "tokenizer.json"))

        def load(at: Path) -> tuple[Any, Any, list[np.ndarray]]:
            tables = [np.load(at / f"{table}.npy", mmap_mode="r") for table in TABLES]
            tokenizer = Tokenizer.from_file(str(at / "tokenizer.json"))
            return tokenizer, session(at / "encoder.onnx"), tables

        try:
            loaded = converted(folder, convert, load, extra=adapters)
        except OSError:  # the cache is read-only, and converting again takes only seconds
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            loaded = converted(folder, convert, load, Path(self._scratch.name), adapters)
        self._tokenizer, self._session, self._tables = loaded
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)

    def pieces_in(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False))

    def __call__(self, *texts: str) -> tuple[Any, np.ndarray]:
        """For one text or a pair: the tokenizer's encoding, and the network's output."""
        pieces = self._tokenizer.encode(*(x.encode(errors="replace").decode() for x in texts))
        words, places, types = self._tables
        x = words[pieces.ids].astype(np.float32) + places[self._first :][: len(pieces)]
        x += types[np.minimum(pieces.type_ids, len(types) - 1)]
        return pieces, self._session.run(None, {"x": x[None]})[0][0]
