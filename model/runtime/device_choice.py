"""Chooses where networks run. PyTorch takes seconds to import, so it is asked only if need be."""

import ctypes
import sys
from pathlib import Path

from model.core.errors import InputError


def choose_device(wanted: str = "auto") -> str:
    present = {"cuda": _has_cuda, "mps": _has_mps}
    if wanted == "auto":
        return next((name for name, available in present.items() if available()), "cpu")
    if wanted != "cpu" and not present[wanted]():
        raise InputError(
            f"the device {wanted} is not available on this computer; use --device auto"
        )
    return wanted


def _has_cuda() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        if not any(map(Path.exists, map(Path, ("/dev/kfd", "/dev/dxg")))):  # ROCm answers to "cuda"
            return False
    import torch

    return torch.cuda.is_available()


def _has_mps() -> bool:
    if sys.platform != "darwin":
        return False
    import torch

    return torch.backends.mps.is_available()
