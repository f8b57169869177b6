"""What a killed run needs to go on. It is one file, so it is always whole, and holds no pickle."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn

from model.core.errors import InputError, first_line
from model.core.files import write_atomically
from train.core.command import check_same_recipe

VERSION = 1


@dataclass
class Progress:
    recipe: dict[str, Any]
    """Everything that decides the result. A run is only resumed with the same."""
    step: int = 0
    losses: list[float] = field(default_factory=list)
    checks: list[tuple[int, float]] = field(default_factory=list)
    """Steps, each with the loss on the examples that are kept back."""


def save_state(
    path: Path, progress: Progress, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for number, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": tensor for name, tensor in moments.items()}
    header = {"version": str(VERSION), "progress": json.dumps(vars(progress))}
    write_atomically(path, save({k: v.cpu().contiguous() for k, v in tensors.items()}, header))


def read_progress(path: Path) -> Progress:
    """A fresh start, with no recipe yet, if there is no file."""
    if not path.exists():
        return Progress({})
    try:
        with safe_open(path, framework="pt") as file:
            header = file.metadata()
        if int(header["version"]) > VERSION:
            raise InputError(f"{path} is from a later release")
        return Progress(**json.loads(header["progress"]))
    except (SafetensorError, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({first_line(error)}); use another --out") from None


def resumed(progress: Progress, recipe: dict[str, Any], folder: Path) -> Progress:
    """Another run's progress is refused, and its file left as it is."""
    recipe = json.loads(json.dumps(recipe))
    check_same_recipe(f"{folder} holds a run that differs", progress.recipe, recipe)
    progress.recipe = progress.recipe or recipe
    return progress


def load_state(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    weights, moments = {}, dict[int, dict[str, torch.Tensor]]()
    with safe_open(path, framework="pt") as file:
        for key in file.keys():  # noqa: SIM118
            kind, *place, name = key.split("/")
            if kind == "network":
                weights[name] = file.get_tensor(key)
            else:
                moments.setdefault(int(place[0]), {})[name] = file.get_tensor(key).clone()
    network.load_state_dict(weights)
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
