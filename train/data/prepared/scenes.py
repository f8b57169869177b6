"""A shard's Scenes, as one safetensors file.

Features are kept as signed bytes with a scale for each row. The captioner uses only their
direction, which that all but keeps, and they are most of a data set's size.
"""

import json
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from model.core.files import write_atomically
from model.core.scene import Scene
from train.core.scene_cache import packed, unpacked
from train.data.prepared.dataset import VERSION, Shard, damaged


class Picture(NamedTuple):
    scene: Scene
    grid: np.ndarray | None = None
    """(cells, appearance size): the whole picture, for the initial captioner."""


def write_pictures(shard: Shard, pictures: dict[str, Picture]) -> None:
    described, tensors = [], {}
    for number, (name, picture) in enumerate(pictures.items()):
        text, features = packed(picture.scene)
        described.append([name, json.loads(text, parse_float=lambda x: round(float(x), 4))])
        features |= {} if picture.grid is None else {"grid": picture.grid}
        for group, rows in features.items():
            scale = np.maximum(np.abs(rows).max(1, keepdims=True), 1e-6).astype(np.float32) / 127
            tensors[f"{number}/{group}"] = np.round(rows / scale).astype(np.int8)
            tensors[f"{number}/{group}/scale"] = scale
    header = {"version": str(VERSION), "scenes": json.dumps(described, separators=(",", ":"))}
    write_atomically(shard.scenes_file, save(tensors, header))


def read_pictures(shard: Shard) -> dict[str, Picture]:
    try:
        with safe_open(shard.scenes_file, framework="numpy") as file:
            pictures, keys = {}, set(file.keys())
            for number, (name, scene) in enumerate(json.loads(file.metadata()["scenes"])):
                features = {
                    group: file.get_tensor(key) * file.get_tensor(f"{key}/scale")
                    for group in ("words", "objects", "grid")
                    if (key := f"{number}/{group}") in keys
                }
                pictures[name] = Picture(unpacked(scene, features), features.get("grid"))
            return pictures
    except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
        raise damaged(shard.scenes_file, error) from None
