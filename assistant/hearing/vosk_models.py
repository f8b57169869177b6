"""Finds and fetches Vosk models. Vosk's own loader uses the network unasked, and may exit."""

import shutil
import tempfile
from pathlib import Path
from urllib.request import urlopen

from platformdirs import user_data_path
from tqdm import tqdm

from model.core.errors import ModelError, first_line

SOURCE = "https://alphacephei.com/vosk/models"


def _home() -> Path:
    return user_data_path("qc-assistant", appauthor=False) / "vosk"


def locate(name: str) -> Path:
    """`name` is a folder, or a name from Vosk's list of models."""
    for folder in (Path(name).expanduser(), _home() / name):
        if folder.is_dir():
            return folder
    raise ModelError(f"{name} is not downloaded")


def download(name: str, source: str = SOURCE) -> Path:
    """The folder appears only once it is whole."""
    try:
        return locate(name)
    except ModelError:
        if Path(name).name != name:
            raise ModelError(f"there is no folder {name}") from None
    try:
        _home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_home()) as scratch:
            archive = Path(scratch) / "model.zip"
            with (
                urlopen(f"{source}/{name}.zip", timeout=30) as reply,
                archive.open("wb") as file,
                tqdm.wrapattr(reply, "read", total=reply.length, desc=name) as counted,
            ):
                shutil.copyfileobj(counted, file)
            shutil.unpack_archive(archive, scratch)
            return (Path(scratch) / name).rename(_home() / name)
    except Exception as error:
        raise ModelError(f"{name} could not be downloaded: {first_line(error)}") from error
