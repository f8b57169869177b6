"""The file of a small fitted model: arrays, with a version and a description in its header."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from model.core.errors import InputError, first_line
from model.core.files import write_atomically

VERSION = 1


def save_weights(path: Path, arrays: dict[str, np.ndarray], described: dict[str, Any]) -> None:
    header = {"described": json.dumps({"version": VERSION, **described})}
    write_atomically(path, save({k: np.ascontiguousarray(v) for k, v in arrays.items()}, header))


def load_weights(path: Path) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    try:
        with safe_open(path, framework="numpy") as file:
            described = json.loads((file.metadata() or {})["described"])
            if described.pop("version") > VERSION:
                raise InputError(f"{path} is from a later release")
            return {name: file.get_tensor(name) for name in file.keys()}, described  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is damaged: {first_line(error)}") from None
