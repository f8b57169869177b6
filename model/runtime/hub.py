"""Finds models on disk. Only `download`, and the resuming behind it, use the network."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from model.core.errors import ModelError, first_line
from model.core.files import sha256
from model.runtime.resuming import fetch_resumably, missing_weights

_FILES = ["*.json", "*.txt", "*.jinja", "*.model"]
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

    for config in ("config.json", "open_clip_config.json"):
        try:
            cached = try_to_load_from_cache(name, config)
        except ValueError:
            raise ModelError(f"there is no folder {name}") from None
        if isinstance(cached, str) and any(Path(cached).parent.glob("*.safetensors")):
            return Path(cached).parent
    raise ModelError(f"{name} is not downloaded")


def verify(name: str) -> Path:
    """Like `locate`, and also catches files that were cut short, without loading them."""
    from safetensors import safe_open

    folder = locate(name)
    for path in sorted(folder.iterdir()):
        try:
            if path.suffix == ".safetensors":
                with safe_open(path, framework="numpy"):
                    pass
            elif path.name.endswith("config.json"):
                json.loads(path.read_bytes())
        except Exception as error:
            raise ModelError(f"{name} is damaged, in {path.name}") from error
    return folder


def download(
    name: str, weights: list[str] = WEIGHTS, progress: Callable[[int], None] = lambda _: None
) -> Path:
    """Fetch what is missing, resuming where it can, and replace a damaged copy.

    `progress` is told the size of each piece of the weights as it arrives.
    """
    if Path(name).expanduser().is_dir():
        return verify(name)
    from huggingface_hub import snapshot_download

    try:
        for file in missing_weights(name, weights):
            fetch_resumably(file, progress)
        folder = Path(snapshot_download(name, allow_patterns=_FILES + weights))
        if not _is_intact(folder):
            snapshot_download(name, allow_patterns=_FILES + weights, force_download=True)
    except Exception as error:
        raise ModelError(f"{name} could not be downloaded: {first_line(error)}") from error
    return verify(name)


def ensure(name: str, weights: list[str] = WEIGHTS) -> Path:
    """Like `download`, but with no use of the network if a sound copy is there."""
    try:
        return verify(name)
    except ModelError:
        return download(name, weights)


def _is_intact(folder: Path) -> bool:
    """The cache names a large file by its SHA-256, which shows damage anywhere inside it."""
    try:
        verify(str(folder))
        for path in folder.glob("*.json"):
            json.loads(path.read_bytes())
    except (ModelError, ValueError):
        return False
    blobs = (path.resolve() for path in folder.glob("*.safetensors"))
    return all(sha256(blob) == blob.name for blob in blobs if len(blob.name) == 64)
