"""Lays out, on Linux, a Python for Windows that holds the assistant and all that it needs."""

import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PYTHON = "3.11"
"""Later ones crash under Wine 8, so they could not be tested."""
LIMITS = ["PySide6-Essentials<6.9"]
"""Nor does a later Qt load there."""
UNUSED = (
    "Library", "Scripts", "Tools", "bin", "conda-meta", "etc", "include", "lib", "libs", "share",
    "*.pdb", "DLLs/*.pdb", "DLLs/_tkinter*", "DLLs/t[ck]*.dll", "Lib/idlelib", "Lib/tkinter",
)  # fmt: skip
UNUSED_IN_PACKAGES = (
    "train", "bin", "torch/include", "torch/lib/*.lib", "PySide6/qml", "PySide6/*.exe",
    "PySide6/Qt6Quick*", "PySide6/Qt6Designer*", "PySide6/translations", "PySide6/metatypes",
)  # fmt: skip


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def call(*command: object) -> None:
    subprocess.run(list(map(str, command)), stdout=sys.stderr, check=True)


def requirements() -> list[str]:
    settings = project()
    training = settings["tool"]["qc-assistant"]["training-only"]
    every = settings["project"]["dependencies"]
    return [one for one in every if re.split(r"[^\w-]", one)[0] not in training] + LIMITS


def install_wheels(uv: Path, target: Path, *wanted: object) -> None:
    """pip would choose them by this system's markers, and uv goes by those of Windows."""
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    call(uv, "pip", "install", "--quiet", *windows, "--target", target, *wanted)


def _remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def lay_out(folder: Path, uv: Path) -> None:
    """conda-forge has Python's builds for Windows, and the Visual C++ runtime."""
    parts = [f"python={PYTHON}", "ucrt", "vc14_runtime"]
    channel = ["--override-channels", "-c", "conda-forge", "--platform", "win-64"]
    call("micromamba", "create", "--yes", "--quiet", "--prefix", folder, *channel, *parts)
    for library in (folder / "Library" / "bin").glob("*.dll"):
        if not (folder / library.name).exists():  # there, they are found with no PATH
            shutil.copy(library, folder / "DLLs")
    _remove(folder, UNUSED)
    packages = folder / "Lib" / "site-packages"
    install_wheels(uv, packages, *requirements(), "pip")  # pip fetches PyTorch's CUDA build
    with tempfile.TemporaryDirectory() as scratch:
        call(uv, "build", "--quiet", "--out-dir", scratch, ROOT)
        install_wheels(uv, packages, "--no-deps", *Path(scratch).glob("*.whl"))
    _remove(packages, (*UNUSED_IN_PACKAGES, "qc_assistant-*/direct_url.json"))
    # With this file, no other Python's variables or packages can reach it.
    (folder / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\nimport site\n")
