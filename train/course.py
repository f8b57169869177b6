"""What a run is given, and what the training loop needs from either kind of data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from model.captioner.checkpoint import Trained
from model.captioner.config import Config
from model.captioner.vocabulary import Vocabulary
from train.data.batches import Batch
from train.data.photos import Collection
from train.prepared.dataset import DataSet
from train.presets import Preset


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


class Course(Protocol):
    config: Config
    """The preset's, as the data needs it."""
    vocabulary: Vocabulary

    def batches(self, step: int, size: int, seed: str) -> Iterator[Batch]:
        """Endless. Each depends only on the seed and its step, so a run can be resumed."""

    def checking(self, size: int) -> Sequence[Batch]:
        """Of examples that are kept back: the same for every seed and strategy."""

    def write_samples(self, trained: Trained) -> None: ...

    def finish(self, trained: Trained) -> dict[str, Any]:
        """Saves the checkpoint, and returns its scores."""
