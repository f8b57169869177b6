"""Downloads a large file so that a later run goes on from where this one stopped."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock
from tqdm import tqdm

from model.core.errors import first_line

Progress = Callable[[int], object]
"""Told the size of each piece as it arrives."""
PATIENCE_SECONDS, TRIES = 60, 3


def fetched_of(file: Path) -> int:
    partial = _beside(file, "partial")
    return partial.stat().st_size if partial.exists() else 0


def download_file(
    url: str,
    file: Path,
    progress: Progress | None = None,
    headers: dict[str, str] | None = None,
    patience: float = PATIENCE_SECONDS,
) -> None:
    """The file appears once it is whole. With no `progress`, a bar is shown. Raises `OSError`."""
    import httpx2

    file.parent.mkdir(parents=True, exist_ok=True)
    client = httpx2.Client(headers=headers, timeout=patience, follow_redirects=True)
    with FileLock(_beside(file, "lock")), client:
        failures = 0
        while not file.exists():
            before = fetched_of(file)
            try:
                _fetch_the_rest(client, url, file, progress)
            except httpx2.HTTPError as error:
                failures = 0 if fetched_of(file) > before else failures + 1
                if failures == TRIES:
                    raise OSError(first_line(error)) from error
                time.sleep(failures)
    for leftover in ("validator", "lock"):
        _beside(file, leftover).unlink(missing_ok=True)


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(f"{file.name}.{ending}")


def _fetch_the_rest(client: Any, url: str, file: Path, progress: Progress | None) -> None:
    partial, validator = _beside(file, "partial"), _beside(file, "validator")
    have, headers = fetched_of(file) * validator.exists(), {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        if tag := validator.read_text():  # a file that has changed is sent whole
            headers["If-Range"] = tag
    with client.stream("GET", url, headers=headers) as reply:
        if have and reply.status_code == 416:
            whole = reply.headers.get("Content-Range") == f"bytes */{have}"
            partial.replace(file) if whole else partial.unlink()
            return
        have *= reply.raise_for_status().status_code == 206
        left = int(reply.headers.get("Content-Length", 0))
        if shutil.disk_usage(file.parent).free < left:
            raise OSError("the disk is too full")
        bar = tqdm(
            None, file.name, have + left, initial=have, unit_scale=True, disable=bool(progress)
        )
        with bar, partial.open("ab" if have else "wb") as kept:
            if not have:
                tag = reply.headers.get("ETag", "W/")
                validator.write_text(
                    reply.headers.get("Last-Modified", "") if tag[:2] == "W/" else tag
                )
            for piece in reply.iter_bytes():
                kept.write(piece)
                kept.flush()
                (progress or bar.update)(len(piece))
    partial.replace(file)
