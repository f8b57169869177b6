"""Trains small captioners with stages left out, and scores each on real photos.

python -m bench.ablations --data DIR --answers FIT.jsonl --measure NEW.jsonl --out DIR

It goes on where it stopped. Several may run at once with other --seeds and the same --out.
"""

import argparse
import json
import statistics
from dataclasses import replace
from pathlib import Path

import torch
from accelerate import Accelerator

from bench.captions import examples_of
from model.answering.models import Models
from model.captioner.checkpoint import Checkpoint
from model.captioner.config import named
from model.captioner.initial import main_objects
from model.captioner.network import Network
from model.core.catalogue import ModelChoice
from model.core.files import write_atomically
from model.core.words import squashed
from model.runtime import hub
from train.core.command import cache_folder
from train.core.presets import PRESETS
from train.core.state import Progress
from train.data.fields.photos import collect
from train.fitting.captioner.field_task import FieldTask
from train.fitting.captioner.loop import Trainer
from train.fitting.captioner.task import Run
from train.fitting.lessons import read_answers

CONFIGS = ("device", "control-m4cc", "gqam", "gqam-defum", "full")
ROWS = [*((config, "rand") for config in CONFIGS), ("full", "auto"), ("full", "pseudo")]


def trained(task, run):
    torch.manual_seed(run.seed)
    network, state = Network(task.config, len(task.vocabulary)), run.out / f"{run.seed}.safetensors"
    trainer = Trainer(Accelerator(cpu=True), network, run.preset, Progress({}), state)
    trainer.run(task.batches(0, run.preset.scenes, str(run.seed)), [], run.seed, state.unlink)
    return task.captioner(Checkpoint(network, task.vocabulary))


def pointed_at(captioner, examples):
    """The percentage of answerable questions for which it copies from a line with the answer."""
    right = []
    for one in examples:
        for asked in (question for question in one.asked if question.answers):
            (clause,) = captioner.caption(one.scene, [asked.text], main_objects(one.scene)).clauses
            lines = squashed(" ".join(dict.fromkeys(x.line.text for x in clause.copied)))
            right.append(any(squashed(answer) in lines for answer in asked.answers))
    return 100 * statistics.mean(right)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--data", "--answers", "--measure"):
        parser.add_argument(name, type=Path, action="append", default=[])
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    given, cache, preset = parser.parse_args(), cache_folder("scenes"), PRESETS["brief"]
    hub.quieten_libraries()
    data = collect(given.data, print)
    data.answered = read_answers(given.answers, given.pictures)
    base = Run(preset, data, given.out, cache, "rand", 0, "cpu", None)
    task = FieldTask(base, data, print, True)
    examples = examples_of(given.measure, Models(ModelChoice(), print), cache)
    for config, strategy in ROWS:
        sized = replace(preset, config=named(config, preset.config))
        for seed in given.seeds:
            if not (path := given.out / f"{config}-{strategy}-{seed}.json").exists():
                run = replace(base, preset=sized, strategy=strategy, seed=seed)
                score = pointed_at(trained(task.changed(run), run), examples)
                write_atomically(path, json.dumps(score))
        found = [json.loads(x.read_bytes()) for x in given.out.glob(f"{config}-{strategy}-*.json")]
        mean, spread = statistics.mean(found), max(found) - min(found)
        print(f"{config}, {strategy}: {mean:.1f}, spread {spread:.1f}, {len(found)} seeds")


if __name__ == "__main__":
    main()
