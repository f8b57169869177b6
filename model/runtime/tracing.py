"""What PyTorch does with a `Blueprint`: runs it on a device, or converts it to ONNX."""

import json
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from model.core.errors import CancelCheck, never_cancelled
from model.runtime.blueprint import FACTS, Blueprint, Part
from model.runtime.devices import DeviceNetwork, Notify


class Placed:
    def __init__(self, plan: Blueprint, device: str, notify: Notify) -> None:
        self.facts, self._parts = plan.facts, plan.parts
        self._placed = DeviceNetwork(plan.network, device, notify)

    def __call__(
        self, part: str, *inputs: np.ndarray, check: CancelCheck = never_cancelled
    ) -> list[np.ndarray]:
        def work() -> list[np.ndarray]:
            given = (self._placed.put(torch.tensor(x)) for x in inputs)
            outputs = self._parts[part].compute(*given)
            return [(x.float() if x.is_floating_point() else x).cpu().numpy() for x in outputs]

        return self._placed.run(work, check)


class _Traced(nn.Module):
    def __init__(self, network: nn.Module, part: Part) -> None:
        super().__init__()
        self.network, self._compute = network, part.compute

    def forward(self, *inputs: Tensor) -> Sequence[Tensor]:
        return tuple(self._compute(*inputs))


def export(plan: Blueprint, folder: Path) -> None:
    """By tracing, which takes seconds. Tests check that other sizes then give the same."""
    for name, part in plan.parts.items():
        sizes = {
            f"x{n}": {axis: f"x{n}_{axis}" for axis in range(x.ndim)}
            for n, x in enumerate(part.example)
        }
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            torch.onnx.export(
                _Traced(plan.network.float(), part).eval(),
                tuple(map(torch.tensor, part.example)),
                folder / f"{name}.onnx",
                input_names=list(sizes),
                dynamic_axes=sizes,
                opset_version=18,
                dynamo=False,
            )
    (folder / FACTS).write_text(json.dumps(plan.facts))


def check_agreement(plan: Blueprint, graphs: Callable[..., list[np.ndarray]]) -> None:
    """The exporter can write a wrong graph without a word. This raises, so that it is not used."""
    original = Placed(plan, "cpu", print)
    for name, part in plan.parts.items():
        results = zip(graphs(name, *part.example), original(name, *part.example), strict=True)
        for ours, theirs in results:
            np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-3)
