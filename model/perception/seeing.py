"""What the networks that complete a Scene share: how they are opened, and given a picture."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image

from model.core.pictures import shrink
from model.core.scene import Pixels
from model.runtime.blueprint import Blueprint
from model.runtime.exported import Runner, runner_for

Notify = Callable[[str], None]
THINNEST = 16
"""A picture that is longer than this many times its width is stretched across."""


def opened(
    kind: str, folder: Path, device: str, notify: Notify, extra: Path | None = None
) -> Runner:
    """`kind` names a function in `blueprints`, which is imported only if PyTorch is needed."""

    def plan() -> Blueprint:
        return getattr(import_module("model.perception.blueprints"), kind)(folder)

    return runner_for(folder, plan, device, notify, extra)


def fitted_size(image: Pixels, shortest: int, longest: int) -> tuple[int, int]:
    """A width and a height in its own proportions, as large as both limits allow."""
    scale = min(shortest / min(image.shape[:2]), longest / max(image.shape[:2]))
    width, height = (max(side * scale, longest / THINNEST) for side in image.shape[1::-1])
    return round(width), round(height)


def as_input(
    runner: Runner,
    image: Pixels,
    size: tuple[int, int],
    method: Image.Resampling = Image.Resampling.BICUBIC,
) -> np.ndarray:
    """(1, 3, height, width), in the levels that the network was taught with."""
    levels = np.asarray(Image.fromarray(shrink(image, 2 * max(size))).resize(size, method)) / 255
    standard = (levels - runner.facts["mean"]) / runner.facts["std"]
    return np.ascontiguousarray(standard.transpose(2, 0, 1)[None], np.float32)
