"""The training loop of the small networks. A run that is stopped goes on from its last save."""

import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import nn
from tqdm import trange

from train.core.state import load_state, read_progress, resumed, save_state

SAVE_EVERY = 250


class Schedule(NamedTuple):
    steps: int
    rate: float
    weight_decay: float
    max_norm: float


def descend(
    network: nn.Module, next_loss: Callable[[Random], torch.Tensor], plan: Schedule, result: Path
) -> None:
    """Its state is kept beside the file that the `result` is meant for, until it has finished."""
    file, learnt = (
        result.with_suffix(".resume"),
        [x for x in network.parameters() if x.requires_grad],
    )
    progress = resumed(read_progress(file), plan._asdict(), result.parent)
    optimiser = torch.optim.AdamW(learnt, weight_decay=plan.weight_decay)
    cycle = torch.optim.lr_scheduler.OneCycleLR(optimiser, plan.rate, plan.steps, pct_start=0.1)
    if progress.step:
        load_state(file, network, optimiser)
        cycle.last_epoch = progress.step - 1
        with warnings.catch_warnings(action="ignore"):  # that the optimiser has not stepped yet
            cycle.step()
    for step in (bar := trange(progress.step, plan.steps, mininterval=20)):
        loss = next_loss(Random(step))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(learnt, plan.max_norm)
        optimiser.step()
        cycle.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
        progress.step = step + 1
        if progress.step % SAVE_EVERY == 0:
            save_state(file, progress, network, optimiser)
    file.unlink(missing_ok=True)
