"""Builds the NVDA add-on: python -m scripts.windows.addon [FOLDER]"""

import sys
import zipfile
from pathlib import Path

from scripts.windows.runtime import ROOT, project

SOURCE = Path(__file__).with_name("nvda")


def build(folder: Path) -> Path:
    version = project()["project"]["version"]
    folder.mkdir(parents=True, exist_ok=True)
    addon = folder / f"qc-assistant-{version}.nvda-addon"
    with zipfile.ZipFile(addon, "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = (SOURCE / "manifest.ini").read_text(encoding="utf-8")
        archive.writestr("manifest.ini", manifest.format(version=version))
        for path in (*SOURCE.rglob("*.py"), *SOURCE.rglob("*.html")):
            archive.write(path, path.relative_to(SOURCE))
    return addon


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
