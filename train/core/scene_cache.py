"""Keeps each picture's Scene on disk, so that perception is run once and can be resumed.

An entry is one safetensors file: region features as tensors, and the rest as JSON in its header.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from model.answering.models import Models
from model.core.catalogue import OPTIONAL_PARTS
from model.core.files import write_atomically
from model.core.scene import (
    Box,
    Concept,
    Line,
    Orientation,
    Pixels,
    Quality,
    Rule,
    Scene,
    SceneObject,
    Word,
)
from model.perception.perceiver import complete_scene, read_scene

VERSION = 3
_SIDES = ("beyond_frame", "covered")


def no_pixels(height: int, width: int) -> Pixels:
    """Stands in for a picture whose size alone is needed, and takes no memory."""
    return np.broadcast_to(np.uint8(0), (height, width, 3))


class SceneCache:
    def __init__(self, folder: Path, models: Models) -> None:
        self._folder, self._models = folder, models
        absent = models.absent()
        self._parts = [getattr(models.choice, one) for one in OPTIONAL_PARTS if one not in absent]

    def scene(self, identity: bytes, picture: Callable[[], Pixels], whole: bool) -> Scene:
        """`identity` changes whenever the picture does. `whole` adds objects, depth and so on."""
        choice = self._models.choice
        made_by = json.dumps([VERSION, choice.ocr, choice.ocr_folder, self._parts * whole])
        name = hashlib.sha256(made_by.encode() + identity).hexdigest()[:32]
        path = self._folder / f"{name}.safetensors"
        try:
            return load_scene(path)
        except (OSError, SafetensorError, ValueError, KeyError, TypeError):
            image = picture()
        if whole:
            read = replace(self.scene(identity, lambda: image, False), image=image)
            save_scene(path, complete_scene(self._models, read))
        else:
            save_scene(path, read_scene(self._models, image))
        return load_scene(path)


def save_scene(path: Path, scene: Scene) -> None:
    text, features = packed(scene)
    tensors = {name: rows.astype(np.float16) for name, rows in features.items()}
    write_atomically(path, save(tensors, {"version": str(VERSION), "scene": text}))


def packed(scene: Scene) -> tuple[str, dict[str, np.ndarray]]:
    """All but its pixels: JSON, and the features of its words and objects."""
    described = {
        "size": scene.image.shape[:2],
        "quality": astuple(scene.quality),
        "orientation": astuple(scene.orientation),
        "lines": [{**vars(line), "words": list(map(_plain, line.words))} for line in scene.lines],
        "objects": None if scene.objects is None else list(map(_plain, scene.objects)),
        "concepts": scene.concepts,
        "rules": scene.rules,
        "doubts": {"unread": scene.unread, "too_small": scene.too_small},
    }
    groups: dict[str, Any] = {"words": scene.words, "objects": scene.objects}
    features = {
        name: np.stack([one.features for one in group])
        for name, group in groups.items()
        if group and group[0].features is not None
    }
    return json.dumps(described, default=_in_json), features


def _in_json(value: frozenset[str] | np.generic) -> object:
    return sorted(value) if isinstance(value, frozenset) else value.item()


def _plain(region: Word | SceneObject) -> dict[str, Any]:
    return {name: value for name, value in vars(region).items() if name != "features"}


def load_scene(path: Path) -> Scene:
    with safe_open(path, framework="numpy") as file:
        features = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        return unpacked(json.loads(file.metadata()["scene"]), features)


def unpacked(described: dict[str, Any], features: dict[str, np.ndarray]) -> Scene:
    rows = {name: iter(array) for name, array in features.items()}

    def region(kind: Any, fields: dict[str, Any], group: str) -> Any:
        row = next(rows[group]) if group in rows else None
        return kind(**{**fields, "box": Box(*fields["box"])}, features=row)

    def line(fields: dict[str, Any]) -> Line:
        words = tuple(region(Word, one, "words") for one in fields["words"])
        fields = fields | {name: frozenset(fields.get(name, ())) for name in _SIDES}
        return replace(
            Line(**fields), words=words, box=Box(*fields["box"]), page=Box(*fields["page"])
        )

    objects, concepts = described["objects"], described["concepts"]
    return Scene(
        no_pixels(*described["size"]),
        Quality(*described["quality"]),
        tuple(map(line, described["lines"])),
        Orientation(*described["orientation"]),
        None if objects is None else tuple(region(SceneObject, x, "objects") for x in objects),
        None if concepts is None else tuple(Concept(*one) for one in concepts),
        rules=tuple(Rule(*one) for one in described.get("rules", ())),
        **described.get("doubts", {}),
    )
