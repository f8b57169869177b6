"""Finds a Python that every dependency has wheels for. Run by itself, it prints that one's path."""

import subprocess
import sys

VERSIONS = ("3.13", "3.12", "3.11", "3.14")
"""In order of preference. ONNX Runtime has no wheel for a later one."""
WANTED = (
    "qc-assistant needs a 64-bit Python from 3.11 to 3.14, with venv."
    " Install Python 3.13, then run this again."
)
PROBE = f"""
import ensurepip, platform, sys, sysconfig
assert "%d.%d" % sys.version_info[:2] in {VERSIONS}
assert sys.maxsize > 2**32 and not sysconfig.get_config_var("Py_GIL_DISABLED")
assert sys.platform != "win32" or sysconfig.get_platform() == "win-amd64"
assert sys.platform != "darwin" or platform.machine() == "arm64"
"""


def is_supported(*python: str) -> bool:
    try:
        return subprocess.run([*python, "-I", "-c", PROBE], capture_output=True).returncode == 0
    except OSError:
        return False


def choose() -> "list[str]":
    """The command that runs it: this one if it will do. Exits if there is none."""
    named = [["py", f"-{x}"] if sys.platform == "win32" else [f"python{x}"] for x in VERSIONS]
    for python in ([sys.executable], *named):
        if is_supported(*python):
            return python
    how = " For example: winget install Python.Python.3.13" if sys.platform == "win32" else ""
    sys.exit(WANTED + how)


if __name__ == "__main__":
    print(*choose())
