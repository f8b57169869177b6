"""The training loop. Devices, mixed precision and several processes come from Accelerate."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from tqdm import tqdm

from model.captioner.network import Network
from model.captioner.placed import moved
from model.core.errors import ModelError
from train.core.presets import Preset
from train.core.state import Progress, load_state, save_state
from train.data.fields.batches import Batch
from train.fitting.captioner.loss import caption_loss


def rate_factor(step: int, preset: Preset) -> float:
    """The warm-up starts from a fifth, as in the papers."""
    if step < preset.warm_up:
        return 0.2 + 0.8 * step / preset.warm_up
    if preset.drops:
        return 0.1 ** sum(step >= round(drop * preset.steps) for drop in preset.drops)
    return (preset.steps - step) / max(preset.steps - preset.warm_up, 1)


def _optimizer(network: Network, preset: Preset) -> torch.optim.Optimizer:
    groups: dict[tuple[bool, bool], list[torch.Tensor]] = {}
    for name, weights in network.named_parameters():
        groups.setdefault((".bert." in name, weights.ndim > 1), []).append(weights)
    settings = [
        {
            "params": weights,
            "peak": preset.rate * (preset.text_rate if text else 1),
            "weight_decay": preset.weight_decay * matrix,
        }
        for (text, matrix), weights in groups.items()
    ]
    return torch.optim.AdamW(settings, betas=(0.9, preset.second_beta), fused=True)


class Trainer:
    def __init__(
        self,
        accelerator: Accelerator,
        network: Network,
        preset: Preset,
        progress: Progress,
        file: Path,
    ) -> None:
        self._accelerator, self._network, self._preset = accelerator, network, preset
        self._progress, self._file = progress, file
        optimizer = _optimizer(network.to(accelerator.device), preset)
        if progress.step:
            load_state(file, network, optimizer)
        self._wrapped, self._optimizer = accelerator.prepare(network, optimizer)

    def run(
        self,
        batches: Iterator[Batch],
        checking: Sequence[Batch],
        seed: int,
        saved: Callable[[], None],
    ) -> None:
        """`saved` is called on the main process after each save."""
        accelerator, progress, preset = self._accelerator, self._progress, self._preset
        quiet = not accelerator.is_main_process
        with tqdm(
            None, "Training", preset.steps, initial=progress.step, unit="step", disable=quiet
        ) as bar:
            while progress.step < preset.steps:
                batch = next(batches)
                torch.manual_seed(hash((seed, accelerator.process_index, progress.step)) % 2**32)
                progress.losses.append(round(self._step(batch), 4))
                progress.step += 1
                recent = progress.losses[-50:]
                bar.set_postfix(loss=f"{sum(recent) / len(recent):.3f}", refresh=False)
                bar.update()
                if not quiet and (
                    progress.step % preset.save_every == 0 or progress.step == preset.steps
                ):
                    progress.checks.append((progress.step, self._check(checking)))
                    save_state(self._file, progress, self._network, self._optimizer)
                    saved()
        accelerator.wait_for_everyone()

    def _loss(self, network: torch.nn.Module, batch: Batch) -> torch.Tensor:
        *given, targets = moved(batch, lambda tensor: tensor.to(self._accelerator.device))
        return caption_loss(network(*given), targets, self._preset.config.scoring)

    def _step(self, batch: Batch) -> float:
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * rate_factor(self._progress.step, self._preset)
        loss = self._loss(self._wrapped.train(), batch)
        mean = self._accelerator.reduce(loss.detach(), "mean")
        if not mean.isfinite():
            raise ModelError(f"the loss is not finite at step {self._progress.step}")
        self._accelerator.backward(loss)
        self._accelerator.clip_grad_norm_(self._wrapped.parameters(), self._preset.max_norm)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return float(mean)

    def _check(self, batches: Sequence[Batch]) -> float:
        with torch.no_grad():
            losses = [float(self._loss(self._network.eval(), batch)) for batch in batches]
        return round(sum(losses) / max(len(losses), 1), 4)
