"""The captioner and the selector must see how the readers do on photos that are new to them.

So each reader that learns from them is also fitted on each half of the photos' sources.
"""

from dataclasses import replace
from pathlib import Path

from model.core.catalogue import ModelChoice

HALVES = (0, 1)


def folder_of(half: int, answering: Path) -> Path:
    return answering / "halves" / str(half)


def new_to(half: int, choice: ModelChoice) -> ModelChoice:
    """With the models that learnt from the other half, if this run has fitted any."""
    other = folder_of(1 - half, Path(choice.answering))
    return replace(choice, answering=str(other)) if choice.answering and other.is_dir() else choice
