"""The vision-language model. Nothing that it says reaches the user unchecked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor, DynamicCache

from model.devices import Notify, Placed, precision
from model.errors import Checkpoint
from model.grounding.consulting import Proposal
from model.pictures import shrink
from model.scene import Scene

SMALL_SIDE, LARGE_SIDE = 512, 1024
CALIBRATED = ("smolvlm", 960, 32)
"""The type, width and depth of SmolVLM2-500M, on which grounding's thresholds were set."""


@dataclass
class _Prefix:
    """The attention cache of the last prompt, which the next about that picture mostly shares."""

    image: object
    device: str
    tokens: torch.Tensor
    cache: DynamicCache


class Vlm:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._processor: Any = AutoProcessor.from_pretrained(folder, local_files_only=True)
        network = AutoModelForImageTextToText.from_pretrained(
            folder, local_files_only=True, dtype=precision(device)
        )
        self._placed = Placed(network, device, notify)
        config, text = network.config, network.config.get_text_config()
        self.calibrated = (
            config.model_type,
            text.hidden_size,
            text.num_hidden_layers,
        ) == CALIBRATED
        # Other families number their positions by the picture's grid, so a cache cannot be cut.
        self._tiled = config.model_type in ("smolvlm", "idefics3")
        self._prefix: _Prefix | None = None

    def propose(self, scene: Scene, prompt: str, limit: int, check: Checkpoint) -> Proposal:
        """The greedy reply to `prompt`, of at most `limit` tokens."""
        content = [{"type": "image"}, {"type": "text", "text": self._defused(prompt)}]
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        picture = Image.fromarray(shrink(scene.upright, SMALL_SIDE if self._tiled else LARGE_SIDE))
        options: dict[str, Any] = {}
        if self._tiled:  # one view, not 17 tiles: OCR supplies the small print
            options = {"do_image_splitting": False, "size": {"longest_edge": SMALL_SIDE}}
        inputs = self._processor(text=[chat], images=[[picture]], return_tensors="pt", **options)
        return self._placed.run(lambda: self._generate(scene, inputs, limit), check)

    def _defused(self, text: str) -> str:
        """Print such as "<image>" must not be taken for one of the model's control tokens."""
        return text.replace("<", "\u2039").replace(">", "\u203a")

    def _generate(self, scene: Scene, encoded: Any, limit: int) -> Proposal:
        tokens = encoded["input_ids"][0]
        inputs = self._placed.put_all(encoded)
        if cache := self._reusable(scene, tokens):
            inputs = {name: inputs[name] for name in ("input_ids", "attention_mask")}
            inputs["cache"] = cache
        output = self._placed.network.generate(
            **inputs,
            max_new_tokens=limit,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        if self._tiled:
            self._prefix = _Prefix(scene.image, self._placed.device, tokens, output.cache)
        new = output.sequences[0, len(tokens) :].tolist()
        text = self._processor.decode(new, skip_special_tokens=True).strip()
        chances = [
            float(logits[0].float().softmax(-1)[token])
            for logits, token in zip(output.logits, new, strict=True)
            if any(map(str.isalnum, self._processor.decode([token], skip_special_tokens=True)))
        ]
        return Proposal(text, min(chances, default=0.0))

    def _reusable(self, scene: Scene, tokens: torch.Tensor) -> DynamicCache | None:
        prefix, self._prefix = self._prefix, None  # a cancelled run leaves the cache half written
        if (
            prefix is None
            or prefix.image is not scene.image
            or prefix.device != self._placed.device
        ):
            return None
        length = min(len(prefix.tokens), len(tokens) - 1)
        shared = int((prefix.tokens[:length] == tokens[:length]).cumprod(0).sum())
        if surplus := prefix.cache.get_seq_length() - shared:
            prefix.cache.crop(-surplus)
        return prefix.cache
