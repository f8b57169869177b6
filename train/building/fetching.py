"""Downloads a data set's files and unpacks them. Either can be stopped, and goes on later."""

import shutil
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from zipfile import BadZipFile, ZipFile

from tqdm import tqdm

from model.core.errors import InputError, ModelError, first_line

PATIENCE = 60


def fetch(url: str, folder: Path) -> None:
    """An archive gives way to its contents."""
    file = folder / url.rpartition("/")[2]
    if _unpacked(folder, file).exists():
        return
    if not file.exists():
        try:
            _download(url, file)
        except (OSError, HTTPException) as error:
            raise ModelError(
                f"{url} could not be downloaded: {first_line(error)}. The same command resumes"
            ) from error
    if file.suffix == ".zip":
        try:
            unpack(file, folder)
        except InputError:
            file.unlink()
            raise ModelError(f"{url} arrived damaged. The same command fetches it again") from None
        file.unlink()


def _download(url: str, file: Path) -> None:
    """The hub's client is not used: it loses a piece of up to 10 MB, and obeys HF_HUB_OFFLINE."""
    partial, mark = (file.with_name(f"{file.name}.{end}") for end in ("partial", "validator"))
    have = partial.stat().st_size if partial.exists() and mark.exists() else 0
    headers = {"Range": f"bytes={have}-"} if have else {}
    if have and (validator := mark.read_text()):  # a file that has changed is sent whole
        headers["If-Range"] = validator
    try:
        reply = urlopen(Request(url, headers=headers), timeout=PATIENCE)
    except HTTPError as error:
        if not have or error.code != 416:
            raise
        if error.headers.get("Content-Range") != f"bytes */{have}":
            partial.unlink()
            return _download(url, file)
    else:
        have *= reply.status == 206
        total = None if reply.length is None else have + reply.length
        with reply, partial.open("ab" if have else "wb", buffering=0) as kept:
            if not have:
                tag = reply.headers.get("ETag", "W/")
                mark.write_text(reply.headers.get("Last-Modified", "") if tag[:2] == "W/" else tag)
            with tqdm.wrapattr(kept, "write", total, desc=file.name, initial=have) as counted:
                while piece := reply.read1(2**20):
                    counted.write(piece)
        if total is not None and partial.stat().st_size < total:
            raise OSError("the connection was cut")
    partial.replace(file)
    mark.unlink()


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
