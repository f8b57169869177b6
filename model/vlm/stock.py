"""Runs any vision-language model through transformers, on a GPU or in full precision."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor, DynamicCache

from model.core.errors import CancelCheck
from model.core.scene import Scene
from model.runtime.devices import DeviceNetwork, Notify, precision, uploaded

SMALL_SIDE, LARGE_SIDE = 512, 1024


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


class StockRunner:
    def __init__(self, folder: Path, device: str, notify: Notify, tiled: bool) -> None:
        """Transformers chooses fused attention wherever the model has it."""
        network = AutoModelForImageTextToText.from_pretrained(
            folder, local_files_only=True, dtype=precision(device, published_precision(folder))
        )
        self.placed = DeviceNetwork(network, device, notify)
        self._processor: Any = AutoProcessor.from_pretrained(folder, local_files_only=True)
        self._tiled = tiled
        self._prefix: _Prefix | None = None

    @property
    def device(self) -> str:
        return self.placed.device

    def generate(
        self, scene: Scene, prompt: str, limit: int, check: CancelCheck
    ) -> list[tuple[int, float]]:
        return self.placed.run(
            lambda: self._generate(scene.image, self.inputs(scene, prompt), limit), check
        )

    def text(self, *tokens: int) -> str:
        return str(self._processor.decode(list(tokens), skip_special_tokens=True))

    def inputs(self, scene: Scene, prompt: str) -> Any:
        content = [{"type": "image"}, {"type": "text", "text": prompt}]
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        side = SMALL_SIDE if self._tiled else LARGE_SIDE
        picture = uploaded(scene.image, self.device, side, scene.orientation)
        options: dict[str, Any] = {}
        if self._tiled:  # one view, not 17 tiles: OCR supplies the small print
            options = {"do_image_splitting": False, "size": {"longest_edge": SMALL_SIDE}}
        return self._processor(text=[chat], images=[[picture]], return_tensors="pt", **options)

    def _generate(self, image: object, encoded: Any, limit: int) -> list[tuple[int, float]]:
        tokens = encoded["input_ids"][0].cpu()
        inputs = self.placed.put_all(encoded)
        if cache := self._reusable(image, tokens):
            inputs = {name: inputs[name] for name in ("input_ids", "attention_mask")}
            inputs["cache"] = cache
        output = self.placed.network.generate(
            **inputs,
            max_new_tokens=limit,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        if self._tiled:  # other families number positions by the picture's grid, so cannot be cut
            self._prefix = _Prefix(image, self.device, tokens, output.cache)
        new = output.sequences[0, len(tokens) :].tolist()
        return [
            (token, float(logits[0].float().softmax(-1)[token]))
            for logits, token in zip(output.logits, new, strict=True)
        ]

    def _reusable(self, image: object, tokens: torch.Tensor) -> DynamicCache | None:
        prefix, self._prefix = self._prefix, None  # a cancelled run leaves the cache half written
        if prefix is None or prefix.image is not image or prefix.device != self.device:
            return None
        length = min(len(prefix.tokens), len(tokens) - 1)
        shared = int((prefix.tokens[:length] == tokens[:length]).cumprod(0).sum())
        if surplus := prefix.cache.get_seq_length() - shared:
            prefix.cache.crop(-surplus)
        return prefix.cache
