"""Reads text files however they were saved, and writes them whole or not at all."""

import hashlib
import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import chardet
from platformdirs import user_data_path

from model.core.errors import InputError, first_line

MAX_MEGABYTES = 100
LOCK_SECONDS = 10
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split()


def data_folder() -> Path:
    """The user's own, for all that is kept but settings and caches."""
    return user_data_path("qc-assistant", appauthor=False)


def read_text(path: Path, megabytes: int = MAX_MEGABYTES) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 10**6 + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if len(data) > megabytes * 10**6:
        raise InputError(f"{path} is over the limit of {megabytes} megabytes")
    data = data.removesuffix(b"\x1a")  # the end mark that `copy` leaves on Windows
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    with suppress(UnicodeDecodeError):
        if found["encoding"]:
            return io.TextIOWrapper(io.BytesIO(data), found["encoding"]).read()
    raise InputError(f"{path} is not a text file")


def json_rows(path: Path) -> list[tuple[int, Any]]:
    """JSON lines or one JSON array: each row with its number. A line that is not JSON is None."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty")
    if isinstance(whole := _parsed(text), list):
        return list(enumerate(whole, 1))
    if isinstance(whole, dict):
        return [(1, whole)]
    lines = enumerate(text.split("\n"), 1)
    rows = [(number, _parsed(line.strip("\ufeff \t,"))) for number, line in lines if line.strip()]
    if not any(isinstance(row, dict) for _, row in rows):
        raise InputError(f"{path} is not JSON lines: no line of it is a JSON object")
    return rows


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


def as_texts(value: Any) -> list[str] | None:
    """A JSON value that is a text or a list of them, as a list. None for anything else."""
    texts = [value] if isinstance(value, str) else value
    return texts if isinstance(texts, list) and all(isinstance(x, str) for x in texts) else None


def named_file(folder: Path, name: str) -> Path:
    """A file that is named in another file, which may have been written on Windows."""
    path = folder / name
    return folder / name.replace("\\", "/") if "\\" in name and not path.exists() else path


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_json_lines(path: Path, rows: Iterable[Any]) -> None:
    write_atomically(path, "".join(json.dumps(row) + "\n" for row in rows))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Raises `OSError`, and then the old file is as it was."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        text = isinstance(content, str)
        with os.fdopen(handle, "w" if text else "wb", encoding="utf-8" if text else None) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, name)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def writing_alone(path: Path) -> Iterator[None]:
    """For reading a file, changing it and writing it back, while other programs wait their turn."""
    from filelock import FileLock

    try:
        file = path.resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_name(f"{file.name}.lock"), timeout=LOCK_SECONDS):
            yield
    except OSError as error:
        reason = error.strerror or first_line(error)
        raise InputError(f"{path} cannot be written: {reason}") from None
