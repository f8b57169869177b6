"""Places a network on its device, and moves it to the CPU when the GPU's memory runs out."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn
from torchvision.transforms.v2.functional import resize

from model.core import phrases
from model.core.errors import CancelCheck, never_cancelled
from model.core.scene import Orientation, Pixels

T = TypeVar("T")
Notify = Callable[[str], None]


def precision(device: str) -> torch.dtype:
    return torch.float32 if device == "cpu" else torch.float16


_last_upload: tuple[Pixels, str, torch.Tensor] | None = None


def uploaded(
    image: Pixels, device: str, side: int, orientation: Orientation | None = None
) -> torch.Tensor:
    """(3, height, width) bytes on the device, within `side`. A frame is sent there only once."""
    global _last_upload
    last = _last_upload
    if last is None or last[0] is not image or last[1] != device:
        whole = torch.tensor(np.ascontiguousarray(image)).permute(2, 0, 1)
        try:
            whole = whole.to(device)
        except RuntimeError as error:  # the network that takes it will say so, and fall back
            if not is_out_of_memory(error):
                raise
        last = _last_upload = image, device, whole
    picture, scale = last[2], side / max(image.shape[:2])
    if scale < 1:
        picture = resize(picture, [max(round(length * scale), 1) for length in image.shape[:2]])
    if orientation:
        picture = (picture.flip(2) if orientation.mirrored else picture).rot90(
            orientation.quarter_turns, (1, 2)
        )
    return picture


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error).lower()


class DeviceNetwork:
    """A network on its device, in half precision on a GPU. One thread uses it at a time."""

    def __init__(self, network: nn.Module, device: str, notify: Notify) -> None:
        self.network: Any = network.eval().requires_grad_(False)
        self.device = device
        self._notify = notify
        self._check: CancelCheck = never_cancelled
        for group in network.modules():
            if isinstance(group, nn.ModuleList):  # lets a cancel land between any two layers
                for layer in group:
                    layer.register_forward_pre_hook(lambda *_: self._check())
        try:
            self._move()
        except RuntimeError as error:
            self._fall_back(error)

    def run(self, work: Callable[[], T], check: CancelCheck = never_cancelled) -> T:
        """`work` may be called twice, and must place its inputs with `put` each time."""
        self._check = check
        try:
            with torch.inference_mode():
                return work()
        except RuntimeError as error:
            self._fall_back(error)
        finally:
            self._check = never_cancelled
        return self.run(work, check)

    def put(self, tensor: torch.Tensor) -> torch.Tensor:
        dtype = precision(self.device) if tensor.is_floating_point() else None
        return tensor.to(device=self.device, dtype=dtype)

    def put_all(self, inputs: Any) -> dict[str, Any]:
        return {k: self.put(v) if torch.is_tensor(v) else v for k, v in inputs.items()}

    def _move(self) -> None:
        # Weights loaded in half precision keep their position tables in full: do not cast again.
        dtype = precision(self.device)
        cast = next(self.network.parameters()).dtype != dtype
        self.network.to(device=self.device, dtype=dtype if cast else None)

    def _fall_back(self, error: RuntimeError) -> None:
        if self.device == "cpu" or not is_out_of_memory(error):
            raise error
        was, self.device = self.device, "cpu"
        self._move()
        if was == "cuda":
            torch.cuda.empty_cache()
        self._notify(phrases.GPU_FULL)
