"""One run, from its data to a scored checkpoint."""

import json
import os
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from transformers import BertModel

from model.captioner.checkpoint import Checkpoint, load_checkpoint
from model.captioner.config import Config
from model.captioner.description import WEIGHTS
from model.captioner.network import Network
from model.core.errors import InputError
from model.core.files import sha256, write_atomically
from model.runtime import hub
from train.core.command import Report
from train.core.presets import as_begun
from train.core.state import read_progress, resumed
from train.data.prepared.dataset import DataSet
from train.fitting.captioner import reports
from train.fitting.captioner.caption_task import CaptionTask
from train.fitting.captioner.field_task import FieldTask
from train.fitting.captioner.inheriting import inherit
from train.fitting.captioner.loop import Trainer
from train.fitting.captioner.task import Run, Task

STATE = "resume.safetensors"
PATIENCE = timedelta(hours=48)
"""How long the other processes wait while the first fills the cache."""


def train(run: Run, report: Report) -> None:
    accelerator = Accelerator(
        cpu=run.device == "cpu",
        mixed_precision=run.precision or _usual_precision(run.device),
        kwargs_handlers=[
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(timeout=PATIENCE),
        ],
    )
    main, earlier = accelerator.is_main_process, run.start and load_checkpoint(run.start)
    report = report if main else lambda _: None
    progress = read_progress(run.out / STATE)
    run = replace(run, preset=as_begun(run.preset, progress.recipe))
    progress = resumed(progress, _recipe(run, accelerator.num_processes), run.out)
    if not progress.step and (run.out / WEIGHTS).exists():
        raise InputError(f"{run.out} already holds a model; use another --out")
    with accelerator.local_main_process_first():
        task = _task(replace(run, device=accelerator.device.type), report, quiet=not main)
    torch.manual_seed(run.seed)
    trained = Checkpoint(_network(task.config, len(task.vocabulary)), task.vocabulary)
    if earlier:
        inherit(trained, earlier)
    if progress.step:
        report(f"Resuming from step {progress.step}.")

    def saved() -> None:
        task.write_samples(trained)
        reports.write_losses(run.out, progress)

    size = max(run.preset.scenes // accelerator.num_processes, 1)
    batches = task.batches(progress.step, size, f"{run.seed} {accelerator.process_index}")
    trainer = Trainer(accelerator, trained.network, run.preset, progress, run.out / STATE)
    trainer.run(batches, task.checking(size), run.seed, saved)
    if main:
        accelerator.unwrap_model(trained.network, keep_fp32_wrapper=False)
        results = json.dumps(task.finish(trained), indent=1)
        write_atomically(run.out / "results.json", results + "\n")
        print(results)
    accelerator.end_training()


def _usual_precision(device: str) -> str | None:
    """None leaves it to `accelerate launch`, or else to full precision."""
    if device != "cuda" or "ACCELERATE_MIXED_PRECISION" in os.environ:
        return None
    return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"


def _recipe(run: Run, processes: int) -> dict[str, Any]:
    settings = asdict(run.preset)
    return {
        **settings.pop("config"),
        **settings,
        "data": run.data.digest,
        "strategy": run.strategy,
        "seed": run.seed,
        "processes": processes,
        "start": run.start and sha256(run.start / WEIGHTS),
    }


def _task(run: Run, report: Report, quiet: bool) -> Task:
    config = run.preset.config
    for name in [config.language_model, *[config.text_model] * bool(config.text_layers)]:
        hub.ensure(name)
    if isinstance(run.data, DataSet):
        return CaptionTask(run, run.data, report)
    return FieldTask(run, run.data, report, quiet)


def _network(config: Config, words: int) -> Network:
    network = Network(config, words)
    if network.prompt and network.prompt.text:
        bert = BertModel.from_pretrained(
            hub.verify(config.text_model),
            num_hidden_layers=config.text_layers,
            add_pooling_layer=False,
        )
        network.prompt.text.bert.load_state_dict(bert.state_dict())
    return network
