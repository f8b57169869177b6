"""The everyday things that CLIP finds the picture most like."""

from pathlib import Path

import open_clip
import torch
from PIL import Image

from model.core.errors import CancelCheck
from model.core.pictures import shrink
from model.core.scene import Concept, Pixels
from model.core.words import word_list
from model.runtime.devices import DeviceNetwork, Notify

BATCH = 32


class ConceptRanker:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        name = f"local-dir:{folder}"
        network, _, self._transform = open_clip.create_model_and_transforms(
            name, require_pretrained=True
        )
        self._tokenizer = open_clip.get_tokenizer(name)
        self._placed = DeviceNetwork(network, device, notify)
        self._labels = word_list("things")
        self._vectors: list[torch.Tensor] = []

    def _encode(self, method: str, batch: torch.Tensor, check: CancelCheck) -> torch.Tensor:
        encode = getattr(self._placed.network, method)
        return self._placed.run(
            lambda: encode(self._placed.put(batch), normalize=True).float().cpu(), check
        )

    def rank(self, image: Pixels, count: int, check: CancelCheck) -> list[Concept]:
        # The labels are encoded on first use, and a cancel keeps the batches already done.
        for start in range(len(self._vectors) * BATCH, len(self._labels), BATCH):
            prompts = [f"a photo of a {label}" for label in self._labels[start : start + BATCH]]
            self._vectors.append(self._encode("encode_text", self._tokenizer(prompts), check))
        pixels = self._transform(Image.fromarray(shrink(image, 512)))[None]
        picture = self._encode("encode_image", pixels, check)[0]
        scores, indices = (100 * torch.cat(self._vectors) @ picture).softmax(-1).topk(count)
        return [Concept(self._labels[i], float(s)) for s, i in zip(scores, indices, strict=True)]
