"""Loads a model from a folder, with whichever runner suits it."""

import json
from collections.abc import Callable
from pathlib import Path

from model.core import phrases
from model.core.catalogue import CPU_VLM
from model.runtime import hub
from model.vlm.runner import Identity, Runner

BUILT_IN_SHAPE = ("smolvlm", 960, 32)
"""The type, width and depth of SmolVLM2-500M, which can run in 8-bit integers."""


def load_runner(name: str, device: str, int8: bool, notify: Callable[[str], None]) -> Runner:
    """`name` is a hub id or a folder."""
    folder = hub.verify(name)
    config = json.loads((folder / "config.json").read_bytes())
    text = config.get("text_config", {})
    shape = config["model_type"], text.get("hidden_size"), text.get("num_hidden_layers")
    built_in = shape == BUILT_IN_SHAPE
    identity = Identity(Path(CPU_VLM if built_in else name).name, _fingerprint(folder))
    if built_in and int8 and device == "cpu":
        from model.vlm.int8 import Int8Runner

        try:
            return Int8Runner.load(folder, identity)
        except Exception:  # a full disk or an odd processor only costs speed
            notify(phrases.NOT_CONVERTED)
    from model.vlm.transformers import TransformersRunner

    return TransformersRunner(folder, identity, device, notify, suits_cpu=built_in)


def _fingerprint(folder: Path) -> str:
    files = sorted(path.resolve() for path in folder.glob("*.safetensors"))
    return json.dumps([(str(x), x.stat().st_size, x.stat().st_mtime_ns) for x in files])
