"""Places a network on its device, and moves it to the CPU when the GPU is full or fails."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import nn
from torchvision.transforms.v2.functional import resize

from model.core import phrases
from model.core.errors import CancelCheck, ModelError, first_line, never_cancelled
from model.core.scene import Orientation, Pixels

T = TypeVar("T")
Notify = Callable[[str], None]
GPU_ERRORS = (RuntimeError, TypeError)
"""MPS raises the second for a type that it lacks."""
THINNEST, FEWEST_PIXELS = 16, 4
"""A model's picture is at most so many times as long as it is wide, and at least so wide."""

_mps = threading.RLock()
_told: set[str] = set()
_last_upload: tuple[Pixels, str, torch.Tensor] | None = None


class GpuError(ModelError):
    """The GPU has failed a network that is too large for the CPU. Its weights have been let go."""


class GpuMemory(NamedTuple):
    free: int
    total: int


def _turn_on(device: str) -> AbstractContextManager[object]:
    """MPS aborts the process if two threads use it at once."""
    return _mps if device == "mps" else nullcontext()


def _give_back_memory(device: str) -> None:
    with suppress(RuntimeError):
        (torch.mps if device == "mps" else torch.cuda).empty_cache()


def try_out(device: str) -> None:
    """Raises if PyTorch has no kernels for this card, or its driver or cuDNN will not work."""
    with _turn_on(device):
        ones = torch.ones(1, 1, 8, 8, device=device)
        if nn.functional.conv2d(ones @ ones, ones).item() != 8**3:
            raise RuntimeError("it gives wrong results")


def precision(device: str, published: torch.dtype | None) -> torch.dtype:
    """The one that the model was published in, if the device computes in that, or else full.

    Nothing is narrowed, as a model that was not trained in float16 can overflow in it.
    """
    if device == "cpu" or published not in (torch.float16, torch.bfloat16):
        return torch.float32
    if device == "mps":
        native = published == torch.float16 or torch.backends.mps.is_macos_or_newer(14, 0)
    elif published == torch.bfloat16:
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cuda.get_device_capability() >= (7, 0)
    return published if native else torch.float32


def gpu_memory(device: str) -> GpuMemory:
    """A Mac's is the share of its memory that macOS lets the GPU have."""
    if device == "mps":
        total = torch.mps.recommended_max_memory()
        return GpuMemory(total - torch.mps.driver_allocated_memory(), total)
    return GpuMemory(*torch.cuda.mem_get_info())


def uploaded(
    image: Pixels, device: str, side: int, orientation: Orientation | None = None
) -> torch.Tensor:
    """(3, height, width) bytes on the device, within `side`. A frame is sent there only once.

    A very thin one is stretched, as a model's own resizing would leave it no pixels across.
    Call it within `DeviceNetwork.run`.
    """
    global _last_upload
    last = _last_upload
    if last is None or last[0] is not image or last[1] != device:
        whole = torch.tensor(np.ascontiguousarray(image)).permute(2, 0, 1)
        last = _last_upload = image, device, whole.to(device)
    picture, longest = last[2], min(side, max(image.shape[:2]))
    scale, least = longest / max(image.shape[:2]), max(longest // THINNEST, FEWEST_PIXELS)
    size = [max(round(length * scale), least) for length in image.shape[:2]]
    if size != list(image.shape[:2]):
        picture = resize(picture, size)
    if orientation:
        picture = (picture.flip(2) if orientation.mirrored else picture).rot90(
            orientation.quarter_turns, (1, 2)
        )
    return picture


class DeviceNetwork:
    """A network on its device. One thread uses it at a time."""

    def __init__(
        self, network: nn.Module, device: str, notify: Notify, suits_cpu: bool = True
    ) -> None:
        """One that does not suit the CPU is never moved there, and raises `GpuError` instead."""
        self.network: Any = network.eval().requires_grad_(False)
        self.device = device
        self._notify, self._suits_cpu = notify, suits_cpu
        self._check: CancelCheck = never_cancelled
        for group in network.modules():
            if isinstance(group, nn.ModuleList):  # lets a cancel land between any two layers
                for layer in group:
                    layer.register_forward_pre_hook(lambda *_: self._check())
        # After a CUDA error nothing can be copied back. These are mostly mapped from their file.
        spared = self._tensors() if device == "cuda" and suits_cpu else []
        self._spare = {name: x.data for name, x in spared}
        with _turn_on(device):
            try:
                self._move()
            except GPU_ERRORS as error:
                self._fall_back(error)

    def run(self, work: Callable[[], T], check: CancelCheck = never_cancelled) -> T:
        """`work` may be called twice. It must do all that touches the device, from the placing of
        its inputs with `put` to the fetching of its results.
        """
        with _turn_on(self.device):
            self._check = check
            try:
                with torch.inference_mode():
                    return work()
            except GPU_ERRORS as error:
                self._fall_back(error)
            finally:
                self._check = never_cancelled
        return self.run(work, check)

    def put(self, tensor: torch.Tensor) -> torch.Tensor:
        dtype = self.dtype if tensor.is_floating_point() else None
        return tensor.to(device=self.device, dtype=dtype)

    def put_all(self, inputs: Any) -> dict[str, Any]:
        return {k: self.put(v) if torch.is_tensor(v) else v for k, v in inputs.items()}

    def _tensors(self) -> list[tuple[str, torch.Tensor]]:
        kinds = (self.network.named_parameters, self.network.named_buffers)
        return [pair for named in kinds for pair in named(remove_duplicate=False)]

    def _move(self) -> None:
        # Weights loaded in half precision keep their position tables in full: do not cast again.
        loaded = next(self.network.parameters()).dtype
        self.dtype = precision(self.device, loaded)
        self.network.to(device=self.device, dtype=self.dtype if loaded != self.dtype else None)

    def _fall_back(self, error: Exception) -> None:
        if self.device == "cpu":
            raise error
        if not self._suits_cpu:
            self.network.to_empty(device="meta")
            _give_back_memory(self.device)
            raise GpuError(first_line(error)) from None
        was, self.device = self.device, "cpu"
        for name, tensor in self._tensors():
            if name in self._spare:
                tensor.data = self._spare.pop(name)
        self._move()
        _give_back_memory(was)
        if (news := phrases.gpu_fault(error)) not in _told:  # every other network may follow
            _told.add(news)
            self._notify(news)
