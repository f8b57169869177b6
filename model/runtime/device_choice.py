"""Chooses where networks run. PyTorch takes seconds to import, so it is asked only if need be."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path

from model.core.errors import InputError, first_line


def _complain(reason: str) -> None:
    print(f"The GPU cannot be used, so the CPU is: {reason}", file=sys.stderr)


def choose_device(wanted: str = "auto", on_unusable: Callable[[str], None] = _complain) -> str:
    """`on_unusable` is told why a GPU that is there was passed over for the CPU."""
    present = {"cuda": _has_cuda, "mps": _has_mps}
    if wanted == "auto":
        wanted = next((name for name, available in present.items() if available()), "cpu")
    elif wanted != "cpu" and not present[wanted]():
        raise InputError(
            f"the device {wanted} is not available on this computer; use --device auto"
        )
    if wanted != "cpu":
        from model.runtime.devices import try_out

        try:
            try_out(wanted)
        except Exception as error:  # a driver can fail in any way
            on_unusable(first_line(error))
            return "cpu"
    return wanted


def has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _has_cuda() -> bool:
    others = map(Path, ("/dev/kfd", "/dev/dxg"))  # ROCm answers to "cuda"
    if not has_nvidia_driver() and not any(map(Path.exists, others)):
        return False
    import torch

    return torch.cuda.is_available()


def _has_mps() -> bool:
    if sys.platform != "darwin":
        return False
    import torch

    return torch.backends.mps.is_available()
