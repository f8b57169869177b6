"""Small text encoders, in 8-bit integers on the CPU, where a sentence takes milliseconds."""

import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from model.runtime.int8.store import converted, session

MAX_PIECES = 384


class Encoder:
    def __init__(self, folder: Path) -> None:
        from transformers import AutoTokenizer

        from model.runtime.int8 import bert

        config = json.loads((folder / "config.json").read_bytes())
        tokenizer: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        self._first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0

        def load(at: Path) -> tuple[Any, list[np.ndarray]]:
            tables = [np.load(at / f"{table}.npy", mmap_mode="r") for table in bert.TABLES]
            return session(at / "encoder.onnx"), tables

        convert = partial(converted, folder, lambda weights, at: bert.convert(weights, config, at))
        try:
            self._session, self._tables = convert(load)
        except OSError:  # the cache is read-only, and converting again takes only seconds
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._session, self._tables = convert(load, Path(self._scratch.name))

    def __call__(self, *texts: str) -> tuple[Any, np.ndarray]:
        """For one text or a pair: the tokenizer's encoding, and the network's output."""
        pieces = self._tokenizer.encode(*(x.encode(errors="replace").decode() for x in texts))
        words, places, types = self._tables
        x = words[pieces.ids].astype(np.float32) + places[self._first :][: len(pieces)]
        x += types[np.minimum(pieces.type_ids, len(types) - 1)]
        return pieces, self._session.run(None, {"x": x[None]})[0][0]
