"""Which models suit this computer, for running in this process."""

from model.core.catalogue import CPU_VLM, GPU_VLMS, ModelChoice
from model.core.errors import ModelError

WORKING_BYTES = 1.5e9
"""Beside its weights, a model needs room for the picture and for its attention cache."""
OTHERS_BYTES = 2e9
"""The desktop and our other networks share the GPU."""


def local_vlms(choice: ModelChoice, device: str) -> list[str]:
    """In order of preference. The built-in one is always the last resort.

    It goes by all of the GPU's memory, not by what is free, so that each start chooses alike.
    """
    if choice.server:
        return [CPU_VLM]
    if choice.vlm != "auto" or device == "cpu":
        return list(dict.fromkeys([CPU_VLM if choice.vlm == "auto" else choice.vlm, CPU_VLM]))
    from model.runtime.devices import gpu_memory

    room = gpu_memory(device).total - OTHERS_BYTES
    return [*(name for name in GPU_VLMS if _needed(name, device) <= room), CPU_VLM]


def check_room(name: str, device: str) -> None:
    """Raises `ModelError` if other programs have left too little for one of `GPU_VLMS`."""
    from model.runtime.devices import gpu_memory

    needed, free = _needed(name, device), gpu_memory(device).free
    if needed > free:
        raise ModelError(f"it needs {needed / 1e9:.1f} GB, and the GPU has {free / 1e9:.1f} free")


def _needed(name: str, device: str) -> float:
    """They are published in bfloat16, and take twice the room on a GPU that lacks it."""
    import torch

    from model.runtime.devices import precision

    return GPU_VLMS[name] * precision(device, torch.bfloat16).itemsize + WORKING_BYTES
