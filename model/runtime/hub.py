"""Finds models on disk. Only `download` and `weights_on_hub` use the network."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from itertools import product
from pathlib import Path
from typing import NamedTuple

from model.core.catalogue import REVISIONS
from model.core.errors import ModelError, first_line
from model.core.files import sha256
from model.runtime.downloading import PATIENCE_SECONDS, Progress, download_file

_FILES = ["*.json", "*.txt", "*.jinja", "*.model"]
_CONFIGS = ("config.json", "open_clip_config.json")
WEIGHTS = ["model.safetensors", "model*-of-*.safetensors"]
CLIP_WEIGHTS = ["open_clip_model.safetensors"]
_USERS_OFFLINE = os.environ.get("HF_HUB_OFFLINE", "")


def quieten_libraries() -> None:
    """Call before the model libraries are imported: they read these once."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "critical")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")


def offline_by_choice() -> bool:
    """Whether the user told the hub's client to stay offline, before we did."""
    return _USERS_OFFLINE.upper() in ("1", "ON", "YES", "TRUE")


def go_offline() -> None:
    """Forbid the hub's client any request, whatever a library asks of it."""
    os.environ["HF_HUB_OFFLINE"] = "1"
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"


def locate(name: str) -> Path:
    """The folder of a model that is named by its folder or by its hub id."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import try_to_load_from_cache

    for revision, config in product((REVISIONS.get(name), None), _CONFIGS):
        try:
            cached = try_to_load_from_cache(name, config, revision=revision)
        except ValueError:
            raise ModelError(f"there is no folder {name}") from None
        if isinstance(cached, str) and any(Path(cached).parent.glob("*.safetensors")):
            return Path(cached).parent
    raise ModelError(f"{name} is not downloaded")


def verify(name: str) -> Path:
    """Like `locate`, and also catches files that were cut short, without loading them."""
    folder = locate(name)
    for path in sorted(folder.iterdir()):
        if path.name.endswith((".safetensors", "config.json")) and not _is_intact(path):
            raise ModelError(f"{name} is damaged, in {path.name}")
    return folder


def _is_intact(path: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        if path.suffix == ".safetensors":
            with safe_open(path, framework="numpy"):
                pass
        elif path.suffix == ".json":
            json.loads(path.read_bytes())
    except (OSError, SafetensorError, ValueError):
        return False
    return True


class WeightsFile(NamedTuple):
    url: str
    path: Path
    """Where the hub's client keeps it."""
    size: int
    sha256: str
    is_cached: bool
    blob: Path
    """Where the client keeps what `path` links to, or is a copy of."""
    twins: list[Path]
    """The files of the same name in other commits, which are often the same."""


def _listed(name: str, patterns: list[str]) -> tuple[str | None, list[str]]:
    """The revision to fetch, and its files that match."""
    import huggingface_hub as client
    from huggingface_hub.errors import HfHubHTTPError

    revision, files = REVISIONS.get(name), []
    if revision and not client.is_offline_mode():
        with suppress(HfHubHTTPError):  # a mirror may have only the newest
            files = client.list_repo_files(name, revision=revision)
    if not files and not client.is_offline_mode():
        revision, files = None, client.list_repo_files(name)
    return revision, [file for file in files if any(fnmatch(file, x) for x in patterns)]


def weights_on_hub(name: str, patterns: list[str]) -> Iterator[WeightsFile]:
    """Raises whatever the hub's client does, except when told to stay offline."""
    import huggingface_hub as client

    revision, files = _listed(name, patterns)
    for file in files:
        plan = client.hf_hub_download(name, file, revision=revision, dry_run=True)
        url = client.hf_hub_url(name, file, revision=revision)
        if len(digest := client.get_hf_file_metadata(url).etag or "") == 64:
            path = Path(plan.local_path)
            snapshots = path.parents[file.count("/") + 1]
            blob, twins = snapshots.with_name("blobs") / digest, [*snapshots.glob(f"*/{file}")]
            yield WeightsFile(url, path, plan.file_size or 0, digest, plan.is_cached, blob, twins)


def download(name: str, weights: list[str] = WEIGHTS, progress: Progress = lambda _: None) -> Path:
    """Fetches what is missing, and replaces what is damaged.

    The hub's client throws a partial file away, so the weights are fetched here, to the place that
    it names for them. The client fetches the rest by name, as a mirror may not list a whole commit.
    The config comes last, and only then does `locate` find the model.
    """
    if Path(name).expanduser().is_dir():
        return verify(name)
    download_files(name, weights, _FILES, progress)
    return verify(name)


def download_files(name: str, weights: list[str], others: list[str], progress: Progress) -> None:
    """Those that match either list of patterns."""
    from huggingface_hub import hf_hub_download

    try:
        for file in weights_on_hub(name, weights):
            _fetch(file, progress)
        revision, files = _listed(name, others + weights)
        for rest in sorted(files, key=_CONFIGS.__contains__):
            if not _is_intact(Path(hf_hub_download(name, rest, revision=revision))):
                hf_hub_download(name, rest, revision=revision, force_download=True)
    except Exception as error:
        raise ModelError(f"{name} could not be downloaded: {first_line(error)}") from error


def _fetch(file: WeightsFile, progress: Progress) -> None:
    """It is kept once, and checked where it is read, even where there are no symbolic links."""
    from huggingface_hub import constants
    from huggingface_hub.file_download import are_symlinks_supported
    from huggingface_hub.utils import build_hf_headers

    def is_sound(path: Path) -> bool:
        return path.is_file() and sha256(path) == file.sha256

    if not is_sound(file.path):
        for damaged in (file.path.resolve(), file.path):
            damaged.unlink(missing_ok=True)
        file.path.parent.mkdir(parents=True, exist_ok=True)
        if twin := next(filter(is_sound, [file.blob, *file.twins]), None):
            with suppress(OSError):  # this disk has no hard links either
                file.path.hardlink_to(twin.resolve())
        patience = max(PATIENCE_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
        download_file(file.url, file.path, progress, build_hf_headers(), patience)
        if not is_sound(file.path):
            file.path.unlink()
            raise ModelError("it arrived damaged")
    if not are_symlinks_supported(constants.HF_HUB_CACHE):
        file.blob.unlink(missing_ok=True)


def ensure(name: str, weights: list[str] = WEIGHTS) -> Path:
    """Like `download`, but with no use of the network if a sound copy is there."""
    try:
        return verify(name)
    except ModelError:
        return download(name, weights)
