"""Small text encoders, in 8-bit integers on the CPU, where a sentence takes milliseconds."""

import json
import tempfile
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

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
        """`adapters` is a file of low-rank changes, which are made to the layers' weights."""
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
        self.word_table = self._tables[0]
        self._changes = {
            x.name: np.zeros([1 if side == "rank" else side for side in x.shape], np.float32)
            for x in self._session.get_inputs()[1:]
        }

    def changed(self, arrays: dict[str, np.ndarray]) -> "Encoder":
        """A bare one, with low-rank changes that are given at each run. The rest is shared."""
        other = copy(self)
        other._changes = {x: np.ascontiguousarray(arrays[x].T, np.float32) for x in self._changes}
        return other

    def pieces(self, *texts: str) -> Any:
        """The tokenizer's encoding of one text or a pair."""
        return self._tokenizer.encode(*(x.encode(errors="replace").decode() for x in texts))

    def pieces_in(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False))

    def run(self, pieces: list[int], kinds: Sequence[int] = (0,)) -> np.ndarray:
        words, places, types = self._tables
        x = words[pieces].astype(np.float32) + places[self._first :][: len(pieces)]
        x += types[np.minimum(kinds, len(types) - 1)]
        return self._session.run(None, {"x": x[None], **self._changes})[0][0]

    def __call__(self, *texts: str) -> tuple[Any, np.ndarray]:
        """For one text or a pair: the tokenizer's encoding, and the network's output."""
        pieces = self.pieces(*texts)
        return pieces, self.run(pieces.ids, pieces.type_ids)


_in_use: WeakValueDictionary[Path, Encoder] = WeakValueDictionary()


def encoder_in(folder: Path) -> Encoder:
    """The question model, the utterance model and the captioner share one."""
    return _in_use.get(folder) or _in_use.setdefault(folder, Encoder(folder))
