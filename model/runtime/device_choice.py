"""Chooses where networks run. PyTorch takes seconds to import, so it is asked only if need be."""

import ctypes
import platform
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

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


def _nvidia_driver() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None


def has_nvidia_driver() -> bool:
    return _nvidia_driver() is not None


def _has_cuda() -> bool:
    """By PyTorch's build and the driver. Whether the two work together is tried afterwards."""
    spec = find_spec("torch")
    build = run_path(str(Path(spec.origin).with_name("version.py"))) if spec and spec.origin else {}
    if build.get("hip"):  # ROCm answers to "cuda"
        return any(map(Path.exists, map(Path, ("/dev/kfd", "/dev/dxg"))))
    driver, count = _nvidia_driver() if build.get("cuda") else None, ctypes.c_int(0)
    if driver and driver.cuInit(0) == 0:
        driver.cuDeviceGetCount(ctypes.byref(count))
    return count.value > 0


def _has_mps() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"
