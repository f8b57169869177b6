"""Downloads a data set's files and unpacks them. Either can be stopped, and goes on later."""

import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from tqdm import tqdm

from model.core.errors import InputError, ModelError, first_line
from model.runtime.downloading import download_file


def fetch(url: str, folder: Path) -> None:
    """An archive gives way to its contents."""
    file = folder / url.rpartition("/")[2]
    if _unpacked(folder, file).exists():
        return
    try:
        download_file(url, file)
    except OSError as error:
        cause = first_line(error)
        raise ModelError(
            f"{url} could not be downloaded: {cause}. The same command resumes"
        ) from error
    if file.suffix == ".zip":
        try:
            unpack(file, folder)
        except InputError:
            file.unlink()
            raise ModelError(f"{url} arrived damaged. The same command fetches it again") from None
        file.unlink()


def _unpacked(folder: Path, archive: Path) -> Path:
    return folder / f"{archive.name}.unpacked"


def unpack(archive: Path, folder: Path) -> None:
    if _unpacked(folder, archive).exists():
        return
    try:
        with ZipFile(archive) as packed:
            left = [one for one in packed.infolist() if not one.is_dir()]
            if shutil.disk_usage(folder).free < sum(
                one.file_size for one in left if not (folder / one.filename).exists()
            ):
                raise ModelError(f"the disk is too full to unpack {archive}")
            for member in tqdm(left, f"Unpacking {archive.name}", unit="file"):
                packed.extract(member, folder)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{archive} is damaged: {first_line(error)}") from None
    _unpacked(folder, archive).touch()
