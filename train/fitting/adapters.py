"""Low-rank changes to a downloaded encoder's layers. They are small enough to ship."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from model.core.weights import load_weights, save_weights


class _Adapted(nn.Module):
    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.layer(x) + x @ self.down.T @ self.up.T


def adapt(network: nn.Module, rank: int, endings: tuple[str, ...] = ("",)) -> None:
    """Gives each linear layer with such a name a change that starts at nothing."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear) and name.endswith(endings):
            network.set_submodule(name, _Adapted(layer, rank))


def average(parts: Sequence[Path], path: Path) -> None:
    """The mean of several runs' changes, which has the sum of their ranks."""
    runs, described = zip(*map(load_weights, parts), strict=True)
    arrays = {
        key: np.vstack([run[key] for run in runs])
        if key.endswith(".down")
        else np.hstack([run[key] / len(runs) for run in runs])
        for key in runs[0]
    }
    save_weights(path, arrays, described[0])
