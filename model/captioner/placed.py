"""Runs the network in PyTorch: in training, and on a GPU."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from model.captioner.decoder import Memory
from model.captioner.decoding import Stepper
from model.captioner.graphed import GraphedDecoder
from model.captioner.inputs import Prompt, Regions, SceneInputs, Steps, arrays_in, padded, refilled
from model.captioner.network import Network
from model.core.errors import CancelCheck
from model.runtime.devices import DeviceNetwork, Notify

T = TypeVar("T")
Put = Callable[[Tensor], Tensor]


def stack(items: Sequence[T]) -> T:
    """Arrays, or named tuples of them, as one batch of tensors."""
    columns = zip(*map(arrays_in, items), strict=True)
    return refilled(items[0], (torch.from_numpy(padded(column)) for column in columns))


def moved(item: T, put: Put) -> T:
    """Boxes keep their full precision, as the geometry takes logs of their small differences."""
    parts: Any = item
    if not isinstance(parts, tuple):
        return put(parts)  # type: ignore[return-value]
    result: Any = type(parts)(*(moved(part, put) for part in parts))
    if isinstance(parts, Regions):
        return result._replace(boxes=parts.boxes.to(result.boxes.device))
    return result


def stepper(
    decoder: Callable[[Memory, Steps], tuple[Tensor, Memory]],
    memory: Memory,
    put: Put = lambda tensor: tensor,
) -> Stepper:
    def step(rows: list[int], steps: Steps) -> np.ndarray:
        nonlocal memory
        if rows != list(range(len(memory.turn))):
            past = [(keys[rows], values[rows]) for keys, values in memory.past]
            memory = Memory(past, *(moved(part, lambda x: x[rows]) for part in memory[1:]))  # type: ignore[arg-type]
        scores, memory = decoder(memory, moved(steps, lambda x: put(torch.tensor(x))))
        return scores.detach().float().cpu().numpy()

    return step


class PlacedNetwork:
    def __init__(self, network: Network, device: str, notify: Notify) -> None:
        self._placed = DeviceNetwork(network, device, notify)
        self.graphed = GraphedDecoder(network.decoder)
        self.fixed_shapes = device == "cuda"

    def decode(
        self,
        inputs: tuple[SceneInputs, Prompt],
        search: Callable[[Stepper], T],
        greedy: bool,
        check: CancelCheck,
    ) -> T:
        placed = self._placed

        def work() -> T:
            memory = placed.network.encode(*(moved(stack([x]), placed.put) for x in inputs))
            if self.fixed_shapes and greedy and self.graphed.fits(memory):
                return search(stepper(self.graphed, self.graphed.begin(memory), placed.put))
            return search(stepper(placed.network.decoder, memory, placed.put))

        return placed.run(work, check)
