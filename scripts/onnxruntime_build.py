"""Puts ONNX Runtime's CUDA build in place of its usual one, where PyTorch is built for CUDA.

OCR then runs on the card. The two builds are packages of other names with the same files, so this
runs after all else is installed. Needs only the standard library and pip.
"""

import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from shutil import which

BUILDS = {"12": "onnxruntime-gpu<1.27", "13": "onnxruntime-gpu>=1.27"}
"""By the version of CUDA, whose libraries are those that PyTorch brings."""
PIP = [sys.executable, "-m", "pip"]


def suitable_build() -> str | None:
    spec = find_spec("torch")
    if not (spec and spec.origin and which("nvidia-smi")):
        return None
    cuda = runpy.run_path(str(Path(spec.origin).with_name("version.py"))).get("cuda")
    return BUILDS.get((cuda or "").partition(".")[0])


def install() -> bool:
    """It is laid over the usual one, which is thus left whole if the download fails."""
    if not (build := suitable_build()):
        return True
    return subprocess.call([*PIP, "install", "--force-reinstall", "--no-deps", build]) == 0


if __name__ == "__main__":
    sys.exit(not install())
