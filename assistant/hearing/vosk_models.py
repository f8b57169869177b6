"""Finds and fetches Vosk models. Vosk's own loader uses the network unasked, and may exit."""

import shutil
import sys
import tempfile
from pathlib import Path

from model.core.errors import ModelError, first_line
from model.core.files import data_folder
from model.runtime.downloading import download_file

SOURCE = "https://alphacephei.com/vosk/models"


def _home() -> Path:
    return data_folder() / "vosk"


def locate(name: str) -> Path:
    """`name` is a folder, or a name from Vosk's list of models."""
    for folder in (Path(name).expanduser(), _home() / name):
        if folder.is_dir():
            return folder
    raise ModelError(f"{name} is not downloaded")


def openable(folder: Path) -> str:
    """On Windows, Vosk garbles any letter that is not ASCII. A path's short form has none."""
    path = str(folder)
    if sys.platform == "win32" and not path.isascii():
        import win32api

        if not (path := win32api.GetShortPathName(path)).isascii():
            raise ModelError(
                f"Vosk cannot open {folder}; move it to a path of plain English letters,"
                " and name that with --vosk"
            )
    return path


def download(name: str, source: str = SOURCE) -> Path:
    """The folder appears only once it is whole."""
    try:
        return locate(name)
    except ModelError:
        if Path(name).name != name:
            raise ModelError(f"there is no folder {name}") from None
    archive = _home() / f"{name}.zip"
    try:
        download_file(f"{source}/{archive.name}", archive)
        with tempfile.TemporaryDirectory(dir=_home()) as scratch:
            shutil.unpack_archive(archive.replace(Path(scratch, "model.zip")), scratch)
            return Path(scratch, name).rename(_home() / name)
    except Exception as error:
        raise ModelError(f"{name} could not be downloaded: {first_line(error)}") from error
