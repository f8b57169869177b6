"""All that a trained captioner is but its weights. It can be read without PyTorch."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from model.captioner.config import Config
from model.captioner.vocabulary import Vocabulary
from model.core.errors import InputError, ModelError, first_line
from model.core.files import read_text, sha256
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


class Description(NamedTuple):
    config: Config
    vocabulary: Vocabulary
    calibration: Calibration = Calibration()


@contextmanager
def faults_explained(folder: Path) -> Iterator[None]:
    """Whatever goes wrong in opening it is raised as a `ModelError` that names the cause."""
    try:
        yield
    except InputError as error:
        raise ModelError(f"the captioner cannot be used: {error}") from error
    except KeyError as error:
        raise ModelError(f"the captioner in {folder} has no {error} in {DESCRIPTION}") from error
    except Exception as error:  # a damaged file can fail in any way
        raise ModelError(
            f"the captioner in {folder} cannot be used: {first_line(error)}"
        ) from error


def read_description(folder: Path) -> Description:
    """It also checks that the weights are the ones described."""
    with faults_explained(folder):
        described = json.loads(read_text(folder / DESCRIPTION))
        if described["version"] > VERSION:
            raise ModelError(f"it has format {described['version']}, from a later release")
        if sha256(folder / WEIGHTS) != described["weights_sha256"]:
            raise ModelError(f"its {WEIGHTS} is damaged, or is from another checkpoint")
        config, vocabulary = Config(**described["config"]), Vocabulary(described["vocabulary"])
        return Description(config, vocabulary, Calibration(**described["calibration"]))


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
