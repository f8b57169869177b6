"""Keeps converted models beside the hub's cache. One that is missing or damaged is made again."""

import hashlib
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from filelock import FileLock

from model.core.files import sha256

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

VERSION = 4
MAX_TOKENS = 2048
"""A converted SmolVLM holds this many, for the prompt and the reply together."""
T = TypeVar("T")
was_cold = threading.Event()
"""Set once this process has had to convert a model, as it may then have to convert the rest."""


@cache
def _share_scratch_memory() -> None:
    """Networks take turns, so one pool serves them all. A pool for each costs half a gigabyte."""
    import onnxruntime as ort

    memory = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(memory, None)


def session(path: Path) -> Any:
    """Its threads rest as soon as a run ends, as on two cores they would slow the next model."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.enable_mem_pattern = 4, False
    threads = os.environ.get("OMP_NUM_THREADS", "")  # PyTorch heeds it, and ONNX Runtime does not
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.add_session_config_entry("session.force_spinning_stop", "1")
    _share_scratch_memory()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def converted(
    source: Path,
    convert: Callable[["Weights", Path], None],
    load: Callable[[Path], T],
    home: Path | None = None,
    extra: Path | None = None,
) -> T:
    """Raises if the cache cannot be written. `home` is a folder to use in its place.

    `extra` is a further file that `convert` reads.
    """
    from huggingface_hub import cached_assets_path

    files = sorted(path.resolve() for path in source.glob("*.safetensors"))
    stamp = [VERSION, *((str(x), x.stat().st_size, x.stat().st_mtime_ns) for x in files)]
    stamp += [sha256(extra)] if extra else []
    name = _digest(f"{source.resolve()}{extra or ''}")
    home = home or cached_assets_path("qc-assistant", "int8", name)
    folder = home / _digest(json.dumps(stamp))
    if _is_whole(folder):
        with suppress(Exception):
            return load(folder)
    with FileLock(home / "lock"):
        for old in (path for path in home.iterdir() if path.is_dir()):
            if old != folder or not _loads(folder, load):
                shutil.rmtree(old, ignore_errors=True)
        if not folder.exists():
            was_cold.set()
            _write(files, convert, folder)
    return load(folder)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _sizes(folder: Path) -> dict[str, int]:
    return {x.name: x.stat().st_size for x in folder.iterdir() if x.name != "sizes.json"}


def _is_whole(folder: Path) -> bool:
    """Mapping a file that was cut short would crash the program, so sizes are checked first."""
    try:
        return bool(json.loads((folder / "sizes.json").read_bytes()) == _sizes(folder))
    except (OSError, ValueError):
        return False


def _loads(folder: Path, load: Callable[[Path], object]) -> bool:
    """Another process may have made it while this one waited for the lock."""
    with suppress(Exception):
        return _is_whole(folder) and load(folder) is not None
    return False


def _write(files: list[Path], convert: Callable[["Weights", Path], None], folder: Path) -> None:
    from safetensors import safe_open

    with ExitStack() as stack:
        opened = [stack.enter_context(safe_open(path, framework="pt")) for path in files]
        homes = {name: file for file in opened for name in file.keys()}  # noqa: SIM118

        def weights(name: str) -> np.ndarray:
            return homes[name].get_tensor(name).float().numpy()

        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder.parent)), "new")
        scratch.mkdir()
        convert(weights, scratch)
        (scratch / "sizes.json").write_text(json.dumps(_sizes(scratch)))
        scratch.rename(folder)
