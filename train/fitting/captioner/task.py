"""What a run is given, and what the training loop needs from either kind of data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from model.captioner.checkpoint import Checkpoint
from model.captioner.config import Config
from model.captioner.vocabulary import Vocabulary
from train.core.presets import Preset
from train.data.fields.batches import Batch
from train.data.fields.photos import Collection
from train.data.prepared.dataset import DataSet


@dataclass(frozen=True)
class Run:
    preset: Preset
    data: Collection | DataSet
    out: Path
    cache: Path
    strategy: str
    seed: int
    device: str
    precision: str | None
    start: Path | None = None
    """A checkpoint whose weights it begins with."""


class Task(Protocol):
    config: Config
    """The preset's, as the data needs it."""
    vocabulary: Vocabulary

    def batches(self, step: int, size: int, seed: str) -> Iterator[Batch]:
        """Endless. Each depends only on the seed and its step, so a run can be resumed."""

    def checking(self, size: int) -> Sequence[Batch]:
        """Of examples that are kept back: the same for every seed and strategy."""

    def write_samples(self, trained: Checkpoint) -> None: ...

    def finish(self, trained: Checkpoint) -> dict[str, Any]:
        """Saves the checkpoint, and returns its scores."""
