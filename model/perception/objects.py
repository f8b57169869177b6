"""Objects from DETR, and what each looks like from a timm network."""

from pathlib import Path

import numpy as np
from PIL import Image

from model.core.errors import CancelCheck
from model.core.scene import Box, Concept, Pixels, SceneObject
from model.perception.seeing import Notify, as_input, fitted_size, opened

MAX_OBJECTS = 20
SHORTEST, LONGEST, MAP_SIDE = 480, 800, 448


class Detector:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._run = opened("detector", folder, device, notify)
        self.labels: dict[str, str] = self._run.facts["labels"]

    def detect(self, image: Pixels, check: CancelCheck) -> list[SceneObject]:
        size = fitted_size(image, SHORTEST, LONGEST)
        pixels = as_input(self._run, image, size, Image.Resampling.BILINEAR)
        objects = [
            SceneObject(self.labels[str(label)], Box(*box.clip(0, 1).tolist()), float(score))
            for label, box, score in zip(*self._run("detect", pixels, check=check), strict=True)
        ]
        return sorted(objects, key=lambda thing: -thing.confidence)[:MAX_OBJECTS]


class Appearance:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._run = opened("appearance", folder, device, notify)

    def _described(self, crops: list[Pixels], check: CancelCheck) -> list[np.ndarray]:
        """The features and the labels' chances. Each crop is made square, and loses its margin."""
        side = self._run.facts["input_size"][-1]
        whole = int(side / self._run.facts["crop_pct"])
        middle = slice(margin := round((whole - side) / 2), margin + side)
        batch = np.concatenate([as_input(self._run, crop, (whole, whole)) for crop in crops])
        return self._run("describe", batch[..., middle, middle], check=check)

    def features(self, image: Pixels, boxes: list[Box], check: CancelCheck) -> np.ndarray:
        """(boxes, width): the pooled features of each crop."""
        if not boxes:
            return np.zeros((0, 0), np.float32)
        return self._described([box.cut(image) for box in boxes], check)[0]

    def pooled(self, image: Pixels, boxes: list[Box], check: CancelCheck) -> np.ndarray | None:
        """Like `features`, from one map of the whole picture: a page has too many words to crop.

        None if the network is not of a kind that makes such a map.
        """
        if not boxes or not self._run.facts["pools"]:
            return None
        whole = as_input(self._run, image, (MAP_SIDE, MAP_SIDE))
        return self._run("pool", whole, np.array(boxes, np.float32), check=check)[0]

    def concepts(self, image: Pixels, count: int, check: CancelCheck) -> list[Concept]:
        """The network's own labels for the whole picture, for when there is no CLIP."""
        if not (labels := self._run.facts["labels"]):
            return []
        (chances,) = self._described([image], check)[1]
        return [Concept(labels[n], float(chances[n])) for n in np.argsort(-chances)[:count]]
