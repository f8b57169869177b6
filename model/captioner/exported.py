"""Runs the network on ONNX Runtime, as two graphs: one encodes, and one takes a step."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from model.captioner.decoding import Stepper
from model.captioner.inputs import Prompt, SceneInputs, Steps, arrays_in, padded, refilled
from model.core.errors import CancelCheck
from model.runtime.blueprint import Blueprint, Part
from model.runtime.exported import Runner

T = TypeVar("T")
Inputs = tuple[SceneInputs, Prompt]


def _batch_of_one(inputs: Inputs) -> list[np.ndarray]:
    return [padded([array]) for array in arrays_in(*inputs)]


class ExportedNetwork:
    def __init__(self, run: Runner) -> None:
        self._run = run

    def decode(
        self, inputs: Inputs, search: Callable[[Stepper], T], greedy: bool, check: CancelCheck
    ) -> T:
        """The memory is a flat list here. What a step adds to comes first, and the prompt last."""
        given = _batch_of_one(inputs)
        memory = [*self._run("encode", *given, check=check), *given[-len(Prompt._fields) :]]

        def step(rows: list[int], steps: Steps) -> np.ndarray:
            if rows != list(range(len(memory[0]))):
                memory[:] = (array[rows] for array in memory)
            scores, *grown = self._run("step", *steps, *memory, check=check)
            memory[: len(grown)] = grown
            return scores

        return search(step)


def blueprint(folder: Path, example: Inputs) -> Blueprint:
    import torch

    from model.captioner.checkpoint import load_checkpoint
    from model.captioner.decoder import Memory

    network = load_checkpoint(folder).network.requires_grad_(False)

    def encode(*arrays: Any) -> list[Any]:
        rest = iter(arrays)
        memory = network.encode(refilled(example[0], rest), refilled(example[1], rest))
        return arrays_in(*memory.past, *memory[1:-1])

    def step(*arrays: Any) -> list[Any]:
        rest = iter(arrays)
        steps = Steps(*(next(rest) for _ in Steps._fields))
        past = [(next(rest), next(rest)) for _ in network.decoder.layers]
        fixed: list[Any] = [next(rest) for _ in Memory._fields[1:-1]]
        scores, grown = network.decoder(Memory._make([past, *fixed, Prompt(*rest)]), steps)
        return [scores, *arrays_in(*grown.past), grown.turn]

    given = _batch_of_one(example)
    memory = [x.numpy() for x in encode(*map(torch.tensor, given))] + given[-len(Prompt._fields) :]
    steps = [np.ones((1, 1), np.int64)] * len(Steps._fields)
    parts = {"encode": Part(encode, given), "step": Part(step, [*steps, *memory])}
    return Blueprint(network, parts, {})
