"""A trained captioner on disk: a folder of `captioner.json` and `model.safetensors`. No pickle."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors.torch import load_file, save

from model.captioner.description import (
    DESCRIPTION,
    VERSION,
    WEIGHTS,
    Calibration,
    Description,
    faults_explained,
    read_description,
)
from model.captioner.network import Network
from model.captioner.vocabulary import Vocabulary
from model.core.files import write_atomically


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    vocabulary: Vocabulary
    calibration: Calibration = Calibration()  # noqa: RUF009

    @property
    def description(self) -> Description:
        return Description(self.network.config, self.vocabulary, self.calibration)


def save_checkpoint(folder: Path, trained: Checkpoint) -> None:
    """Each file is replaced atomically. The description comes last, and names its weights."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in trained.network.state_dict().items()
    }
    weights = save(tensors)
    described = {
        "version": VERSION,
        "config": asdict(trained.network.config),
        "calibration": asdict(trained.calibration),
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "vocabulary": trained.vocabulary.words,
    }
    write_atomically(folder / WEIGHTS, weights)
    write_atomically(folder / DESCRIPTION, json.dumps(described, indent=1) + "\n")


def load_checkpoint(folder: Path) -> Checkpoint:
    """Raises `ModelError`, naming the cause."""
    config, vocabulary, calibration = read_description(folder)
    with faults_explained(folder):
        network = Network(config, len(vocabulary))
        network.load_state_dict(load_file(folder / WEIGHTS))
    return Checkpoint(network.eval(), vocabulary, calibration)
