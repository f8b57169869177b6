"""Runs SmolVLM2 in 8-bit integers on the CPU. A cancel loses none of the work on a picture."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from model.core.errors import CancelCheck
from model.core.pictures import detailed_part, shrink
from model.core.scene import Scene
from model.runtime.int8.store import MAX_TOKENS, converted, session
from model.vlm.messages import Message
from model.vlm.runner import Identity, Reply
from model.vlm.sense import until_it_loops
from model.vlm.tokens import Tokens, pieces

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

SIDE, PICTURE_TOKENS = 512, 64
PICTURE = (
    f"<fake_token_around_image><global-img>{'<image>' * PICTURE_TOKENS}<fake_token_around_image>"
)
CHUNK = 128
"""Tokens read between two chances to cancel."""
KEPT_PICTURES = 32
"""A page or a side that is come back to is not encoded again. Each takes 250 kB."""


@dataclass
class _Progress:
    image: object
    picture: np.ndarray
    """Its pixels at first, and after the last stage, its tokens' vectors."""
    past: list[np.ndarray]
    stages_done: int = 0
    tokens: list[int] = field(default_factory=list)
    """Those that `past` holds."""
    digest: bytes = b""


def _digest(pixels: np.ndarray) -> bytes:
    return hashlib.sha256(pixels.data).digest()


def pixels_of(scene: Scene) -> np.ndarray:
    """(1, 3, SIDE, SIDE), from -1 to 1. One view, not 17 tiles: OCR supplies the small print."""
    small = Image.fromarray(scene.orientation.apply(shrink(detailed_part(scene.image)[0], SIDE)))
    square = np.asarray(small.resize((SIDE, SIDE), Image.Resampling.LANCZOS), np.float32)
    return np.ascontiguousarray(square.transpose(2, 0, 1)[None] / 127.5 - 1)


class Int8Runner:
    """It needs neither PyTorch nor transformers, which take seconds to import."""

    keeps_work = adaptable = True

    def __init__(self, folder: Path, source: Path, identity: Identity) -> None:
        self._identity = identity
        self._stages = [session(path) for path in sorted(folder.glob("vision*.onnx"))]
        self._text = session(folder / "text.onnx")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self._image_token = self._tokenizer.encode("<image>").ids[-1]
        generation = json.loads((source / "generation_config.json").read_bytes())
        self._end_token = generation["eos_token_id"]
        pasts = [one for one in self._text.get_inputs() if one.name.startswith("past")]
        self._empty = [np.zeros((1, x.shape[1], 0, x.shape[3]), np.float32) for x in pasts]
        self._unchanged = {
            x.name: np.zeros([1 if side == "rank" else side for side in x.shape], np.float32)
            for x in self._text.get_inputs()
            if "rank" in x.shape
        }
        self._progress: _Progress | None = None
        self._pictures: dict[bytes, np.ndarray] = {}

    @classmethod
    def load(cls, source: Path, identity: Identity) -> "Int8Runner":
        def convert(weights: "Weights", folder: Path) -> None:
            from transformers import AutoConfig

            from model.runtime.int8 import smolvlm

            config = AutoConfig.from_pretrained(source, local_files_only=True)
            smolvlm.convert(weights, config, folder)

        return converted(source, convert, lambda folder: cls(folder, source, identity))

    def identify(self, check: CancelCheck) -> Identity:
        return self._identity

    def stream(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        limit = min(limit, MAX_TOKENS // 2)
        tokens = self._generate(self._fitted(messages, MAX_TOKENS - limit), check)
        return until_it_loops(pieces(tokens, self._tokenizer.decode, [self._end_token], limit))

    def tokens_of(self, messages: Sequence[Message]) -> list[int]:
        turns = "".join(
            f"{role.capitalize()}:{PICTURE if scene else ' '}{text}<end_of_utterance>\n"
            for role, text, scene, _ in messages
        )
        return list(self._tokenizer.encode(f"<|im_start|>{turns}Assistant:").ids)

    def _fitted(self, messages: Sequence[Message], room: int) -> list[Message]:
        """The longest message, which is the print of a dense page, loses its end."""
        fitted = list(messages)
        while len(self.tokens_of(fitted)) > room and any(message.text for message in fitted):
            longest = max(fitted, key=lambda message: len(message.text))
            shorter = longest.text[: len(longest.text) * 3 // 4]
            fitted[fitted.index(longest)] = longest._replace(text=shorter)
        return fitted

    def past_of(self, message: Message, check: CancelCheck) -> tuple[list[np.ndarray], int]:
        """For training an adapter: each layer's keys and values, and the prompt's last token."""
        work, last = self._prompted([message], check)
        return work.past, last

    def _generate(self, messages: Sequence[Message], check: CancelCheck) -> Tokens:
        (work, token), adapter = self._prompted(messages, check), messages[-1].adapter
        changes = adapter.changes if adapter else self._unchanged
        while True:
            vector = self._words[[token]].astype(np.float32)
            logits = self._feed(work, [token], vector, changes, check)
            work.tokens[-1] = -1 if adapter else token  # so that no other prompt shares it
            token = int(logits.argmax())
            yield token, float(1 / np.exp(logits - logits[token]).sum())

    def _prompted(self, messages: Sequence[Message], check: CancelCheck) -> tuple[_Progress, int]:
        """The work on all but the prompt's last token, and that token."""
        scene = next((message.scene for message in messages if message.scene), None)
        *tokens, last = self.tokens_of(messages)
        vectors = self._words[tokens].astype(np.float32)
        if scene:
            work = self._encoded(scene, check)
            vectors[np.equal(tokens, self._image_token)] = work.picture[0]
        else:
            work = _Progress(None, np.empty(0), self._empty)
        pairs = enumerate(zip(work.tokens, tokens, strict=False))
        shared = next(
            (n for n, (old, new) in pairs if old != new), min(len(work.tokens), len(tokens))
        )
        work.tokens, work.past = tokens[:shared], [x[:, :, :shared] for x in work.past]
        for start in range(shared, len(tokens), CHUNK):
            some = slice(start, start + CHUNK)
            self._feed(work, tokens[some], vectors[some], self._unchanged, check)
        return work, last

    def _encoded(self, scene: Scene, check: CancelCheck) -> _Progress:
        """A copy of the work so far, as a reply that is half read may still be using it."""
        if self._progress is None or self._progress.image is not scene.image:
            pixels = pixels_of(scene)
            self._progress = _Progress(scene.image, pixels, self._empty, digest=_digest(pixels))
            if (known := self._pictures.get(self._progress.digest)) is not None:
                self._progress.picture, self._progress.stages_done = known, len(self._stages)
        work = self._progress = replace(self._progress)
        for encoder in self._stages[work.stages_done :]:
            check()
            work.picture = encoder.run(None, {"x": work.picture})[0]
            work.stages_done += 1
        self._pictures[work.digest] = work.picture
        self._pictures = dict(list(self._pictures.items())[-KEPT_PICTURES:])
        return work

    def _feed(
        self,
        work: _Progress,
        tokens: list[int],
        vectors: np.ndarray,
        changes: dict[str, np.ndarray],
        check: CancelCheck,
    ) -> np.ndarray:
        check()
        total = len(work.tokens) + len(tokens)
        feeds = {f"past{n}": np.ascontiguousarray(past) for n, past in enumerate(work.past)}
        feeds |= {"last": np.array([total - 1], np.int32), "total": np.array(total, np.int32)}
        logits, *work.past = self._text.run(None, {"x": vectors[None], **feeds, **changes})
        work.tokens = [*work.tokens, *tokens]
        return logits[0, 0]
