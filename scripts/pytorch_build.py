"""Installs the build of PyTorch that suits this computer, into the Python that runs this.

The usual build is for CUDA 13 on Linux, at 5 GB, and for the CPU alone on Windows.
Needs only the standard library and pip. The Windows installer runs it too.
"""

import os
import runpy
import subprocess
import sys
import urllib.request
from importlib.util import find_spec
from pathlib import Path

SOURCE = os.environ.get("QC_ASSISTANT_TORCH_INDEX", "https://download.pytorch.org/whl")
CUDA_BUILDS = {"cu130": (580, 7.5, 99.0), "cu128": (570, 10.0, 99.0), "cu126": (528, 5.0, 9.0)}
"""The oldest driver that each needs, and the least and most compute capability that it serves."""


def suitable_build() -> str:
    query = ["nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"]
    try:
        said = subprocess.run(query, capture_output=True, text=True, timeout=30, check=True).stdout
        version, card = said.partition("\n")[0].split(",")
        driver, capability = int(version.partition(".")[0]), float(card)
    except (OSError, ValueError, subprocess.SubprocessError):
        return "cpu"
    for build, (oldest, least, most) in CUDA_BUILDS.items():
        if driver >= oldest and least <= capability <= most:
            return build
    print("Set-up: the NVIDIA card or its driver is too old for PyTorch.", file=sys.stderr)
    return "cpu"


def installed_kind() -> str | None:
    """Whether it is for a "gpu" or a "cpu", without the seconds that importing it takes."""
    if not (spec := find_spec("torch")) or not spec.origin:
        return None
    version = runpy.run_path(str(Path(spec.origin).with_name("version.py")))
    return "gpu" if version.get("cuda") or version.get("hip") else "cpu"


def install() -> bool:
    """False if the build cannot be had. One that the user chose for a GPU is left alone."""
    build, present = suitable_build(), installed_kind()
    if present == "gpu" or (build == "cpu" and (present or sys.platform != "linux")):
        return True
    try:
        urllib.request.urlopen(f"{SOURCE}/{build}/torch/", timeout=10).close()
    except OSError:
        print(f"Set-up: PyTorch's {build} build cannot be reached.", file=sys.stderr)
        return False
    # Their other needs come from the usual index, but for NVIDIA's libraries on Linux.
    alone = ["--no-deps"] if build == "cpu" or sys.platform != "linux" else []
    pip = [sys.executable, "-m", "pip", "install", "--force-reinstall", *alone]
    source = ["--index-url", f"{SOURCE}/{build}", "--no-warn-script-location"]
    return subprocess.call([*pip, *source, "torch>=2.9", "torchvision"]) == 0


if __name__ == "__main__":
    sys.exit(not install())
