"""Loads spaCy's English pipeline, and fetches it if need be: it is on no package index."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib import invalidate_caches
from pathlib import Path
from typing import TYPE_CHECKING

from model.core.errors import ModelError
from model.runtime import hub
from train.core.command import cache_folder, report

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINE = "en_core_web_md"
BY_SPACY = ["-m", "spacy", "download", PIPELINE]


@cache
def parser() -> "Language":
    import spacy

    if not (found := _located()) and not hub.offline_by_choice():
        report(f"Fetching spaCy's {PIPELINE}.")
        if not _from_conda_forge():
            subprocess.run([sys.executable, *BY_SPACY], capture_output=True, check=False)
            invalidate_caches()
        found = _located()
    if not found:
        raise ModelError(
            f"spaCy's {PIPELINE} is not installed, and could not be fetched;"
            f" run python {' '.join(BY_SPACY)}"
        )
    return spacy.load(found)


def _located() -> str | Path | None:
    from spacy.util import is_package

    kept = cache_folder(PIPELINE)
    return PIPELINE if is_package(PIPELINE) else kept if kept.is_dir() else None


def _from_conda_forge() -> bool:
    """Only the pipeline's data is kept, in a folder that appears once it is whole."""
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return False
    kept = cache_folder(PIPELINE)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        channel = ["--override-channels", "--channel", "conda-forge"]
        command = [tool, "create", "--yes", "--no-deps", "--prefix", f"{scratch}/env", *channel]
        subprocess.run([*command, f"spacy-model-{PIPELINE}=3.8"], capture_output=True, check=False)
        config = next(Path(scratch).rglob("config.cfg"), None)
        if config and not kept.exists():
            config.parent.rename(kept)
    return kept.is_dir()
