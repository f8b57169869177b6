"""One run, from its data to a calibrated checkpoint."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from transformers import BertModel

from model import hub
from model.captioner.captioner import Captioner
from model.captioner.checkpoint import WEIGHTS, Trained, fingerprint, save_checkpoint
from model.captioner.config import Config
from model.captioner.language import Language
from model.captioner.network import Network
from model.catalogue import OPTIONAL_PARTS, ModelChoice
from model.errors import InputError, ModelError
from model.files import write_atomically
from model.models import Models
from train import marking, reporting
from train.data.asking import wordings
from train.data.batches import Teacher, make_vocabulary
from train.data.cache import SceneCache
from train.data.corpus import Corpus, Stream, gather
from train.data.photos import Collection, Report
from train.presets import Preset
from train.state import read_progress
from train.trainer import Trainer

STATE = "resume.safetensors"
SAMPLES = 8
PATIENCE = timedelta(hours=48)
"""How long the other processes wait while the first fills the cache."""


@dataclass(frozen=True)
class Run:
    preset: Preset
    found: Collection
    out: Path
    cache: Path
    strategy: str
    seed: int
    device: str
    precision: str | None


def train(run: Run, report: Report) -> None:
    accelerator = Accelerator(
        cpu=run.device == "cpu",
        mixed_precision=run.precision or _usual_precision(run.device),
        kwargs_handlers=[
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(timeout=PATIENCE),
        ],
    )
    main = accelerator.is_main_process
    report = report if main else lambda _: None
    progress = read_progress(run.out / STATE, _recipe(run, accelerator.num_processes))
    if not progress.step and (run.out / WEIGHTS).exists():
        raise InputError(f"{run.out} already holds a model; use another --out")
    with accelerator.local_main_process_first():
        config = _fetch_models(run.preset, report)
        choice = ModelChoice(device=accelerator.device.type, features=config.appearance_model)
        cache = SceneCache(run.cache, Models(choice, report))
        corpus = gather(run.found, run.preset, cache, report, quiet=not main)
    language = Language(hub.verify(config.language_model), remembered=100_000)
    teacher = Teacher(config, make_vocabulary(), language)
    if not config.text_layers:
        language.sentences(corpus.wordings.every)  # far quicker all at once
    torch.manual_seed(run.seed)
    trained = Trained(_network(config, len(teacher.vocabulary)), teacher.vocabulary)
    if progress.step:
        report(f"Resuming from step {progress.step}.")

    def saved() -> None:
        shown = corpus.checking_photos[:SAMPLES] + corpus.checking_painted[:SAMPLES]
        marks = marking.mark(_captioner(trained, language), shown, corpus.wordings, 4)
        reporting.write_samples(run.out, marks)
        reporting.write_losses(run.out, progress)

    share = replace(run.preset, scenes=max(run.preset.scenes // accelerator.num_processes, 1))
    stream = Stream(corpus, teacher, share, run.strategy, f"{run.seed} {accelerator.process_index}")
    trainer = Trainer(accelerator, trained.network, run.preset, progress, run.out / STATE)
    trainer.run(stream.batches(progress.step), stream.checking(), run.seed, saved)
    if main:
        accelerator.unwrap_model(trained.network, keep_fp32_wrapper=False)
        _finish(run, trained, language, corpus, report)
    accelerator.end_training()


def _usual_precision(device: str) -> str | None:
    """None leaves it to `accelerate launch`, or else to full precision."""
    if device != "cuda" or "ACCELERATE_MIXED_PRECISION" in os.environ:
        return None
    return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"


def _recipe(run: Run, processes: int) -> dict[str, Any]:
    data = [[(one.path.name, one.labels) for one in run.found.photos], run.found.questions]
    settings = asdict(run.preset)
    return {
        **settings.pop("config"),
        **settings,
        "data": hashlib.sha256(json.dumps(data).encode()).hexdigest(),
        "strategy": run.strategy,
        "seed": run.seed,
        "processes": processes,
    }


def _fetch_models(preset: Preset, report: Report) -> Config:
    """Downloads only what is not there. Returns the config, with its appearance model's mark."""
    config, choice = preset.config, ModelChoice()
    needed = [config.language_model, config.appearance_model]
    needed += [config.text_model] * bool(config.text_layers)
    optional = [getattr(choice, part) for part in OPTIONAL_PARTS if preset.whole_share]
    for name in dict.fromkeys(needed + optional):
        try:
            hub.ensure(name, hub.CLIP_WEIGHTS if name == choice.concepts else hub.WEIGHTS)
        except ModelError as error:
            if name in needed:
                raise
            report(f"Going on without it: {error}")
    return replace(config, appearance_sha256=fingerprint(config.appearance_model))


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


def _captioner(trained: Trained, language: Language) -> Captioner:
    """On a copy, as a Captioner freezes its network."""
    network = Network(trained.network.config, len(trained.vocabulary))
    network.load_state_dict(trained.network.state_dict())
    return Captioner(Trained(network, trained.vocabulary), language)


def _finish(run: Run, trained: Trained, language: Language, corpus: Corpus, report: Report) -> None:
    """Confidence is fitted on pictures, and on wordings, that the network was not trained on."""
    report("Calibrating.")
    raw, unseen = _captioner(trained, language), wordings(run.preset.wordings, unseen=True)
    groups = {"photos": corpus.checking_photos, "rendered": corpus.checking_painted}
    marks = {
        f"{name}, {kind} wordings": marking.mark(raw, examples, asked, 6)
        for name, examples in groups.items()
        for kind, asked in (("seen", corpus.wordings), ("unseen", unseen))
        if examples
    }
    calibration = marking.calibrate([one for group in marks.values() for one in group])
    save_checkpoint(run.out, replace(trained, calibration=calibration))
    results = {
        name: marking.summary(marking.recalibrated(group, calibration))
        for name, group in marks.items()
    }
    write_atomically(run.out / "results.json", json.dumps(results, indent=1) + "\n")
    print(json.dumps(results, indent=1))
    report(f"The captioner is in {run.out}. To use it, give qc-assistant --checkpoint {run.out}")
