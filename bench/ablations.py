"""Trains small captioners with stages left out, and scores each on real photos.

python -m bench.ablations --data DIR --answers FIT.jsonl --measure NEW.jsonl --out DIR

It goes on where it stopped. Several may run at once with other --seeds and the same --out.
Copy the `answering` folder of a run into DIR, so that the hints are not ones learnt by heart.
"""

import argparse
import json
import statistics
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from accelerate import Accelerator

from bench.captions import examples_of, score, written
from model.answering.models import Models
from model.captioner.checkpoint import Checkpoint
from model.captioner.config import named
from model.captioner.network import Network
from model.core.catalogue import ModelChoice
from model.core.files import write_atomically
from model.runtime import hub
from train.core.command import cache_folder
from train.core.presets import PRESETS
from train.core.state import Progress
from train.data.fields.photos import collect
from train.fitting.captioner.field_task import FieldTask
from train.fitting.captioner.loop import Trainer
from train.fitting.captioner.task import Run
from train.fitting.lessons import read_answers

ROWS = {
    "control-m4cc": ("control-m4cc", False),
    "gqam": ("gqam", False),
    "full": ("full", False),
    "full-cued": ("full", True),
}
"""Each has a named config, and whether the pointer gets our cues and hints."""


def trained(task, run):
    torch.manual_seed(run.seed)
    network, state = Network(task.config, len(task.vocabulary)), run.out / f"{run.seed}.safetensors"
    trainer = Trainer(Accelerator(cpu=True), network, run.preset, Progress({}), state)
    trainer.run(task.batches(0, run.preset.scenes, str(run.seed)), [], run.seed, state.unlink)
    return task.captioner(Checkpoint(network, task.vocabulary))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--data", "--answers", "--measure"):
        parser.add_argument(name, type=Path, action="append", default=[])
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--cache", type=Path, default=cache_folder("scenes"))
    given, preset = parser.parse_args(), PRESETS["brief"]
    hub.quieten_libraries()
    data = collect(given.data, print)
    data.answered = read_answers(given.answers, given.pictures)
    base = Run(preset, data, given.out, given.cache, "rand", 0, "cpu", None)
    task = FieldTask(base, data, print, True)
    examples = examples_of(given.measure, Models(ModelChoice(), print), given.cache)
    for seed in given.seeds:
        for name, (config, cued) in ROWS.items():
            if not (path := given.out / f"{name}-{seed}.json").exists():
                shape = replace(named(config, preset.config), cues=cued, hints=cued)
                run = replace(base, preset=replace(preset, config=shape), seed=seed)
                captioner = trained(task.changed(run), run)
                write_atomically(path, json.dumps(score(partial(written, captioner), examples)))
    for name in ROWS:
        found = [json.loads(x.read_bytes()) for x in given.out.glob(f"{name}-[0-9]*.json")]
        for metric, values in zip(("CIDEr", "AnsRecall"), zip(*found, strict=True), strict=True):
            mean, spread = statistics.mean(values), max(values) - min(values)
            print(f"{name}: {metric} {mean:.1f}, spread {spread:.1f}, {len(values)} seeds")


if __name__ == "__main__":
    main()
