"""Fetches large weights so that a later run can go on from where this one stopped.

The hub's client throws a partial file away. So ours is kept beside the cache's blobs, and is moved
into place once its hash is right. The client then finds it there, and links it.
"""

import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from io import FileIO
from pathlib import Path
from typing import Any, NamedTuple

from model.core.errors import ModelError
from model.core.files import sha256


class Weights(NamedTuple):
    url: str
    size: int
    blob: Path
    """Its place in the cache, which is named by its SHA-256."""

    @property
    def partial(self) -> Path:
        return self.blob.with_suffix(".partial")

    @property
    def fetched(self) -> int:
        return min(self.partial.stat().st_size, self.size) if self.partial.exists() else 0


def missing_weights(name: str, patterns: list[str]) -> list[Weights]:
    """Asks the hub. Raises whatever its client does, except when told to stay offline."""
    import huggingface_hub as client
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return []
    blobs = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "blobs")
    missing = []
    for file in client.list_repo_files(name):
        if any(fnmatch(file, pattern) for pattern in patterns):
            url = client.hf_hub_url(name, file)
            about = client.get_hf_file_metadata(url)
            cached = client.try_to_load_from_cache(name, file, revision=about.commit_hash)
            digest = about.etag or ""
            if not cached and about.size and len(digest) == 64 and digest.isalnum():
                missing.append(Weights(url, about.size, blobs / digest))
    return [weights for weights in missing if not weights.blob.exists()]


class _Counted(FileIO):
    progress: Callable[[int], None]

    def write(self, data: Any) -> int:
        written = super().write(data)
        self.progress(written)
        return written


def fetch_resumably(weights: Weights, progress: Callable[[int], None]) -> None:
    from filelock import FileLock
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers, disable_progress_bars

    weights.blob.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(weights.blob.with_suffix(".resuming")):
        if weights.blob.exists():
            return
        if shutil.disk_usage(weights.blob.parent).free < weights.size - weights.fetched:
            raise ModelError("the disk is too full")
        with _Counted(weights.partial, "a") as file, disable_progress_bars():
            file.progress = progress
            http_get(
                weights.url,
                file,
                resume_size=weights.fetched,
                headers=build_hf_headers(),
                expected_size=weights.size,
            )
        if sha256(weights.partial) != weights.blob.name:
            weights.partial.unlink()
            raise ModelError("it arrived damaged")
        weights.partial.replace(weights.blob)
