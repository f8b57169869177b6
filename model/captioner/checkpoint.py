"""A trained captioner on disk: a folder of `captioner.json` and `model.safetensors`. No pickle."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors.torch import load_file, save

from model.captioner.config import Config
from model.captioner.network import Network
from model.captioner.vocabulary import Vocabulary
from model.core.errors import InputError, ModelError, first_line
from model.core.files import read_text, sha256, write_atomically
from model.runtime import hub

VERSION = 3
"""An earlier version lacks some of the config's switches, which are then off."""
DESCRIPTION, WEIGHTS = "captioner.json", "model.safetensors"


@dataclass(frozen=True)
class Calibration:
    """Platt scaling, from the chance that the network gives a clause to that of its being right."""

    slope: float = 1.0
    offset: float = 0.0

    @staticmethod
    def odds(chance: float) -> float:
        chance = min(max(chance, 1e-4), 1 - 1e-4)
        return math.log(chance / (1 - chance))

    def __call__(self, chance: float) -> float:
        return (1 + math.tanh((self.slope * self.odds(chance) + self.offset) / 2)) / 2


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    vocabulary: Vocabulary
    calibration: Calibration = Calibration()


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
    try:
        described = json.loads(read_text(folder / DESCRIPTION))
        if described["version"] > VERSION:
            raise ModelError(f"it has format {described['version']}, from a later release")
        if sha256(folder / WEIGHTS) != described["weights_sha256"]:
            raise ModelError(f"its {WEIGHTS} is damaged, or is from another checkpoint")
        vocabulary = Vocabulary(described["vocabulary"])
        network = Network(Config(**described["config"]), len(vocabulary))
        network.load_state_dict(load_file(folder / WEIGHTS))
        return Checkpoint(network.eval(), vocabulary, Calibration(**described["calibration"]))
    except InputError as error:
        raise ModelError(f"the captioner cannot be used: {error}") from error
    except KeyError as error:
        raise ModelError(f"the captioner in {folder} has no {error} in {DESCRIPTION}") from error
    except Exception as error:  # a damaged file can fail in any way
        raise ModelError(
            f"the captioner in {folder} cannot be used: {first_line(error)}"
        ) from error


def fingerprint(name: str) -> str:
    """Tells an appearance model by its weights, wherever it is kept."""
    return sha256(hub.locate(name) / "model.safetensors")


def check_appearance(config: Config, name: str) -> None:
    """Features from another network would be noise to the captioner. Having none is fine."""
    if not name or name == config.appearance_model:
        return
    try:
        same = fingerprint(name) == config.appearance_sha256
    except (ModelError, OSError):  # it will not load either, so it will give no features
        return
    if not same:
        raise ModelError(
            f"the captioner was trained on features from {config.appearance_model}, not {name}"
        )
