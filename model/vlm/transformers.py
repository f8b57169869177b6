"""Runs any vision-language model through transformers, on a GPU or in full precision."""

import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor, DynamicCache

from model.core import phrases
from model.core.errors import CancelCheck, Cancelled
from model.core.pictures import detailed_part
from model.runtime.devices import DeviceNetwork, GpuError, Notify, precision, uploaded
from model.vlm.messages import Message
from model.vlm.runner import LARGE_SIDE, Identity, Reply, RunnerError
from model.vlm.sense import until_it_loops
from model.vlm.tokens import Tokens, pieces

SMALL_SIDE = 512
TILING_FAMILIES = ("smolvlm", "idefics3")


@dataclass
class _Prefix:
    """The attention cache of the last prompt, which the next about that picture mostly shares."""

    image: object
    device: str
    tokens: torch.Tensor
    cache: DynamicCache


def published_precision(folder: Path) -> torch.dtype | None:
    config = AutoConfig.from_pretrained(folder, local_files_only=True)
    return config.dtype or config.get_text_config().dtype


class TransformersRunner:
    """`generate` cannot be paused, so it runs on a thread of its own, one reply at a time."""

    def __init__(
        self, folder: Path, identity: Identity, device: str, notify: Notify, suits_cpu: bool
    ) -> None:
        """Transformers chooses fused attention wherever the model has it."""
        network = AutoModelForImageTextToText.from_pretrained(
            folder, local_files_only=True, dtype=precision(device, published_precision(folder))
        )
        self.placed = DeviceNetwork(network, device, notify, suits_cpu)
        self._processor: Any = AutoProcessor.from_pretrained(folder, local_files_only=True)
        self._identity = identity
        self._tiled = network.config.model_type in TILING_FAMILIES
        # Other families number positions by the picture's grid, so their cache cannot be cut.
        self.keeps_work, self.adaptable = self._tiled, False
        self._prefix: _Prefix | None = None
        ends = network.generation_config.eos_token_id
        self._ends = ends if isinstance(ends, list) else [ends]
        self._thread = ThreadPoolExecutor(1)

    @property
    def device(self) -> str:
        return self.placed.device

    def identify(self, check: CancelCheck) -> Identity:
        return self._identity

    def stream(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        tokens = self._tokens(messages, limit, check)
        return until_it_loops(pieces(tokens, self._text, self._ends, limit))

    def inputs(self, messages: Sequence[Message]) -> Any:
        chat = self._processor.apply_chat_template(
            list(map(self._turn, messages)), add_generation_prompt=True, enable_thinking=False
        )
        options: dict[str, Any] = {}
        if scene := next((message.scene for message in messages if message.scene), None):
            side = SMALL_SIDE if self._tiled else LARGE_SIDE
            image = detailed_part(scene.image)[0] if self._tiled else scene.image
            options["images"] = [[uploaded(image, self.device, side, scene.orientation)]]
            if self._tiled:  # one view, not 17 tiles: OCR supplies the small print
                options |= {"do_image_splitting": False, "size": {"longest_edge": SMALL_SIDE}}
        return self._processor(text=[chat], return_tensors="pt", **options)

    def _turn(self, message: Message) -> dict[str, Any]:
        text = message.text
        for control in self._processor.tokenizer.all_special_tokens:  # of any odd spelling
            text = text.replace(control, " ".join(control))
        picture = [{"type": "image"}] if message.scene else []
        return {"role": message.role, "content": [*picture, {"type": "text", "text": text}]}

    def _text(self, tokens: list[int]) -> str:
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return str(self._processor.decode(tokens, **options))

    def _tokens(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Tokens:
        chosen: queue.SimpleQueue[tuple[int, int, float] | None] = queue.SimpleQueue()
        closed = threading.Event()

        def check_wanted() -> None:
            check()
            if closed.is_set():
                raise Cancelled

        running = self._thread.submit(
            self.placed.run, lambda: self._generate(messages, limit, chosen.put), check_wanted
        )
        running.add_done_callback(lambda _: chosen.put(None))
        try:
            given = 0
            for number, token, probability in iter(chosen.get, None):
                check()
                if number == given:  # a model that is moved to the CPU starts its reply again
                    given += 1
                    yield token, probability
            running.result()
        except GpuError as error:
            raise RunnerError(phrases.large_model_fault(error), lasting=True) from None
        finally:
            closed.set()
            wait([running])

    def _generate(
        self, messages: Sequence[Message], limit: int, put: Callable[[tuple[int, int, float]], None]
    ) -> None:
        numbers = count()

        def report(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            probability, token = scores[0].float().softmax(-1).max(-1)
            put((next(numbers), int(token), float(probability)))
            return scores

        image = next((message.scene.image for message in messages if message.scene), None)
        encoded = self.inputs(messages)
        tokens = encoded["input_ids"][0].cpu()
        inputs = self.placed.put_all(encoded)
        if cache := self._reusable(image, tokens):
            inputs = {name: inputs[name] for name in ("input_ids", "attention_mask")}
            inputs["cache"] = cache
        output = self.placed.network.generate(
            **inputs,
            max_new_tokens=limit,
            do_sample=False,
            logits_processor=[report],
            return_dict_in_generate=True,
        )
        if self.keeps_work:
            self._prefix = _Prefix(image, self.device, tokens, output.cache)

    def _reusable(self, image: object, tokens: torch.Tensor) -> DynamicCache | None:
        prefix, self._prefix = self._prefix, None  # a cancelled run leaves the cache half written
        if prefix is None or prefix.image is not image or prefix.device != self.device:
            return None
        length = min(len(prefix.tokens), len(tokens) - 1)
        shared = int((prefix.tokens[:length] == tokens[:length]).cumprod(0).sum())
        if self.placed.network.config.image_token_id in tokens[shared:]:
            return None
        if surplus := prefix.cache.get_seq_length() - shared:
            prefix.cache.crop(-surplus)
        return prefix.cache
