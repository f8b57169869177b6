"""Runs SmolVLM2 in 8-bit integers on the CPU. A cancel loses none of the work on a picture."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from model.core.errors import CancelCheck
from model.core.pictures import shrink
from model.core.scene import Scene
from model.runtime.int8.store import converted, session

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

SIDE, PICTURE_TOKENS = 512, 64
CHAT = (
    "<|im_start|>User:<fake_token_around_image><global-img>{picture}<fake_token_around_image>"
    "{prompt}<end_of_utterance>\nAssistant:"
)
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


def pixels_of(scene: Scene) -> np.ndarray:
    """(1, 3, SIDE, SIDE), from -1 to 1. One view, not 17 tiles: OCR supplies the small print."""
    small = Image.fromarray(scene.orientation.apply(shrink(scene.image, SIDE)))
    square = np.asarray(small.resize((SIDE, SIDE), Image.Resampling.LANCZOS), np.float32)
    return np.ascontiguousarray(square.transpose(2, 0, 1)[None] / 127.5 - 1)


class QuickRunner:
    """It needs neither PyTorch nor transformers, which take seconds to import."""

    def __init__(self, folder: Path, source: Path) -> None:
        self._stages = [session(path) for path in sorted(folder.glob("vision*.onnx"))]
        self._text = session(folder / "text.onnx")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self._image_token = self._tokenizer.encode("<image>").ids[-1]
        generation = json.loads((source / "generation_config.json").read_bytes())
        self._end_token = generation["eos_token_id"]
        pasts = [one for one in self._text.get_inputs() if one.name.startswith("past")]
        self._empty = [np.zeros((1, x.shape[1], 0, x.shape[3]), np.float32) for x in pasts]
        self._progress: _Progress | None = None

    @classmethod
    def load(cls, source: Path) -> "QuickRunner":
        def convert(weights: "Weights", folder: Path) -> None:
            from transformers import AutoConfig

            from model.runtime.int8 import smolvlm

            config = AutoConfig.from_pretrained(source, local_files_only=True)
            smolvlm.convert(weights, config, folder)

        return converted(source, convert, lambda folder: cls(folder, source))

    def text(self, *tokens: int) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def tokens_of(self, prompt: str) -> list[int]:
        chat = CHAT.format(picture="<image>" * PICTURE_TOKENS, prompt=prompt)
        return list(self._tokenizer.encode(chat.encode(errors="replace").decode()).ids)

    def generate(
        self, scene: Scene, prompt: str, limit: int, check: CancelCheck
    ) -> list[tuple[int, float]]:
        if self._progress is None or self._progress.image is not scene.image:
            self._progress = _Progress(scene.image, pixels_of(scene), self._empty)
        work = self._progress
        for encoder in self._stages[work.stages_done :]:
            check()
            work.picture, work.stages_done = (
                encoder.run(None, {"x": work.picture})[0],
                work.stages_done + 1,
            )
        tokens = self.tokens_of(prompt)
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
