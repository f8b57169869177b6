"""Builds the Windows installer, on Linux."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from scripts.windows import addon, licences, runtime
from scripts.windows.runtime import ROOT, call

LAUNCHER = '@"%~dp0python\\python.exe" -m assistant %*\r\n'
CACHED = len("__pycache__/.cpython-311c")
"""What Python adds to a module's path when it first imports it."""


def find_uv(scratch: Path) -> Path:
    if (beside := Path(sys.executable).with_name("uv")).exists():
        return beside
    venv.create(scratch / "tools", with_pip=True)
    call(scratch / "tools/bin/pip", "install", "--quiet", "uv")
    return scratch / "tools/bin/uv"


def build(folder: Path, compressed: bool = True) -> Path:
    for program in ("makensis", "micromamba"):
        if not shutil.which(program):
            sys.exit(f"The installer cannot be built without the program {program}.")
    version = runtime.project()["project"]["version"]
    folder.mkdir(parents=True, exist_ok=True)
    installer = folder.resolve() / f"qc-assistant-{version}-setup.exe"
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "files")
        runtime.lay_out(files / "python", find_uv(Path(scratch)))
        for script in ("pytorch_build.py", "onnxruntime_build.py"):
            shutil.copy(ROOT / "scripts" / script, files / "python")
        shutil.copy(ROOT / "docs" / "guide.md", files / "guide.txt")
        shutil.copy(ROOT / "LICENSE", files / "licence.txt")
        bundled = licences.listed(files / "python" / "Lib" / "site-packages")
        (files / "licences.txt").write_text(bundled, encoding="utf-8")
        addon.build(files).rename(files / "qc-assistant.nvda-addon")
        (files / "qc-assistant.cmd").write_bytes(LAUNCHER.encode())
        paths = [path for path in files.rglob("*") if path.is_file()]
        longest = max(len(str(x.relative_to(files))) + CACHED * (x.suffix == ".py") for x in paths)
        values = {
            "VERSION": version,
            "FILES": files,
            "OUT": installer,
            "LONGEST_FOLDER": 258 - longest,
            "KILOBYTES": sum(path.stat().st_size for path in paths) // 1024,
            "COMPRESSED": int(compressed),
        }
        defined = [f"-D{name}={value}" for name, value in values.items()]
        call("makensis", "-V2", "-WX", *defined, Path(__file__).with_name("installer.nsi"))
    return installer


if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/build-installer", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="else dist")
    parser.add_argument("--quick", action="store_true", help="do not compress it")
    given = parser.parse_args()
    try:
        print(build(given.folder, not given.quick))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Failed: {Path(error.cmd[0]).name}. Mend the cause shown above, and try again.")
