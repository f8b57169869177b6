"""Objects from DETR, and what each looks like from a timm network."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from timm.data import (
    ImageNetInfo,
    create_transform,
    infer_imagenet_subset,
    resolve_model_data_config,
)
from torchvision.ops import roi_align
from torchvision.transforms.functional import to_tensor
from transformers import AutoConfig, AutoImageProcessor, AutoModelForObjectDetection

from model.core.errors import CancelCheck
from model.core.pictures import shrink
from model.core.scene import Box, Concept, Pixels, SceneObject
from model.runtime.devices import DeviceNetwork, Notify, uploaded

MIN_CONFIDENCE = 0.7
MAX_OBJECTS = 20
SIZE = {"shortest_edge": 480, "longest_edge": 800}
MAP_SIDE = 448


class Detector:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._processor: Any = AutoImageProcessor.from_pretrained(folder, local_files_only=True)
        config = AutoConfig.from_pretrained(folder, local_files_only=True)
        network = AutoModelForObjectDetection.from_pretrained(
            folder, config=config, local_files_only=True
        )
        self.labels = config.id2label
        self._placed = DeviceNetwork(network, device, notify)

    def detect(self, image: Pixels, check: CancelCheck) -> list[SceneObject]:
        return self._placed.run(lambda: self._detect(image), check)

    def _detect(self, image: Pixels) -> list[SceneObject]:
        picture = uploaded(image, self._placed.device, 1333)
        inputs = self._processor(images=picture, size=SIZE, return_tensors="pt")
        output = self._placed.network(**self._placed.put_all(inputs))
        found = self._processor.post_process_object_detection(output, MIN_CONFIDENCE)[0]
        objects = [
            SceneObject(
                self.labels[int(label)], Box(*box.float().clamp(0, 1).tolist()), float(score)
            )
            for label, box, score in zip(
                found["labels"], found["boxes"], found["scores"], strict=True
            )
        ]
        return sorted(objects, key=lambda thing: -thing.confidence)[:MAX_OBJECTS]


class Appearance:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        network: Any = timm.create_model(
            config["architecture"],
            pretrained_cfg=config["pretrained_cfg"],
            num_classes=config["num_classes"],
            checkpoint_path=folder / "model.safetensors",
        )
        self._transform: Any = create_transform(**resolve_model_data_config(network))
        subset = infer_imagenet_subset(network)
        self._labels = ImageNetInfo(subset) if subset else None
        self._placed = DeviceNetwork(network, device, notify)

    def _run(self, crops: list[Pixels], features: bool, check: CancelCheck) -> torch.Tensor:
        batch = torch.stack([self._transform(Image.fromarray(c).resize((256, 256))) for c in crops])
        network = self._placed.network

        def work() -> torch.Tensor:
            maps = network.forward_features(self._placed.put(batch))
            return network.forward_head(maps, pre_logits=features).float().cpu()

        return self._placed.run(work, check)

    def features(self, image: Pixels, boxes: list[Box], check: CancelCheck) -> np.ndarray:
        """(boxes, width): the pooled features of each crop."""
        if not boxes:
            return np.zeros((0, 0), np.float32)
        return self._run([box.cut(image) for box in boxes], True, check).numpy()

    def pooled(self, image: Pixels, boxes: list[Box], check: CancelCheck) -> np.ndarray | None:
        """Like `features`, from one map of the whole picture: a page has too many words to crop.

        None if the network is not of a kind that makes such a map.
        """
        network = self._placed.network
        if not boxes or network.pretrained_cfg.get("fixed_input_size"):
            return None
        square = Image.fromarray(shrink(image, 1024)).resize((MAP_SIDE, MAP_SIDE))
        whole = self._transform.transforms[-1](to_tensor(square))[None]  # the last one normalises
        maps = self._placed.run(
            lambda: network.forward_features(self._placed.put(whole)).float().cpu(), check
        )
        if maps.ndim != 4:
            return None
        return roi_align(maps, [torch.tensor(boxes)], 1, maps.shape[-1], 2, True).flatten(1).numpy()

    def concepts(self, image: Pixels, count: int, check: CancelCheck) -> list[Concept]:
        """The network's own labels for the whole picture, for when there is no CLIP."""
        if self._labels is None:
            return []
        scores, indices = self._run([image], False, check)[0].softmax(-1).topk(count)
        names = [self._labels.index_to_description(int(index)).split(",")[0] for index in indices]
        return [Concept(name, float(score)) for name, score in zip(names, scores, strict=True)]
