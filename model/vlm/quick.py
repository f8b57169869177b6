"""Runs SmolVLM2 in 8-bit integers on the CPU. A cancel loses none of the work on a picture."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from model.core.errors import CancelCheck
from model.runtime.int8.store import converted, session

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

CHUNK = 128
"""Tokens read between two chances to cancel."""


@dataclass
class _Progress:
    image: object
    picture: np.ndarray
    """Its pixels at first, and after the last stage, its tokens' vectors."""
    past: list[np.ndarray]
    stages_done: int = 0
    tokens: list[int] = field(default_factory=list)
    """Those that `past` holds."""


class QuickRunner:
    device = "cpu"

    def __init__(self, folder: Path, image_token: int, end_token: int) -> None:
        self._stages = [session(path) for path in sorted(folder.glob("vision*.onnx"))]
        self._text = session(folder / "text.onnx")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._image_token, self._end_token = image_token, end_token
        pasts = [one for one in self._text.get_inputs() if one.name.startswith("past")]
        self._empty = [np.zeros((1, x.shape[1], 0, x.shape[3]), np.float32) for x in pasts]
        self._progress: _Progress | None = None

    @classmethod
    def load(cls, source: Path, config: Any) -> "QuickRunner":
        def convert(weights: "Weights", folder: Path) -> None:
            from model.runtime.int8 import smolvlm

            smolvlm.convert(weights, config, folder)

        end = json.loads((source / "generation_config.json").read_bytes())["eos_token_id"]
        return converted(source, convert, lambda folder: cls(folder, config.image_token_id, end))

    def generate(
        self, image: object, inputs: Any, limit: int, check: CancelCheck
    ) -> list[tuple[int, float]]:
        if self._progress is None or self._progress.image is not image:
            self._progress = _Progress(image, inputs["pixel_values"][0].numpy(), self._empty)
        work = self._progress
        for encoder in self._stages[work.stages_done :]:
            check()
            work.picture, work.stages_done = (
                encoder.run(None, {"x": work.picture})[0],
                work.stages_done + 1,
            )
        tokens = inputs["input_ids"][0].tolist()
        vectors = self._words[tokens].astype(np.float32)
        vectors[np.equal(tokens, self._image_token)] = work.picture[0]
        pairs = enumerate(zip(work.tokens, tokens[:-1], strict=False))
        shared = next(
            (n for n, (old, new) in pairs if old != new), min(len(work.tokens), len(tokens) - 1)
        )
        work.tokens, work.past = tokens[:shared], [x[:, :, :shared] for x in work.past]
        for start in range(shared, len(tokens), CHUNK):
            logits = self._feed(
                work, tokens[start : start + CHUNK], vectors[start : start + CHUNK], check
            )
        chosen: list[tuple[int, float]] = []
        while True:
            token = int(logits.argmax())
            chosen.append((token, float(1 / np.exp(logits - logits[token]).sum())))
            if token == self._end_token or len(chosen) >= limit:
                return chosen
            logits = self._feed(work, [token], self._words[[token]].astype(np.float32), check)

    def _feed(
        self, work: _Progress, tokens: list[int], vectors: np.ndarray, check: CancelCheck
    ) -> np.ndarray:
        check()
        total = len(work.tokens) + len(tokens)
        feeds = {f"past{n}": np.ascontiguousarray(past) for n, past in enumerate(work.past)}
        feeds |= {"last": np.array([total - 1], np.int32), "total": np.array(total, np.int32)}
        logits, *work.past = self._text.run(None, {"x": vectors[None], **feeds})
        work.tokens += tokens
        return logits[0, 0]
