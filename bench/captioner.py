"""Measures a captioner apart from the VLM.

python -m bench.captioner rendered                 kinds and wordings that training did not see
python -m bench.captioner decoding --device cuda   that device's replies and times, beside the CPU's

Both take --checkpoint DIR.
"""

import argparse
import json
import statistics
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from model.answering.models import Models
from model.captioner.captioner import Captioner
from model.captioner.checkpoint import load_checkpoint
from model.captioner.language import Language
from model.captioner.tokens import tokenise
from model.core.catalogue import ModelChoice
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.core.command import cache_folder
from train.core.scene_cache import SceneCache
from train.data.fields import varying
from train.data.fields.examples import of_stage, read_painted
from train.data.fields.turns import Asker
from train.data.fields.wordings import wordings
from train.data.rendered.misreading import measure, misread
from train.data.rendered.staging import KINDS, UNSEEN_KINDS, stage
from train.scoring import clauses

SCENES, QUESTIONS = 60, 8


def rendered(models, cache):
    for kinds_name, kinds in (("seen", KINDS), ("unseen", UNSEEN_KINDS)):
        pairs = (read_painted(f"bench {n}", kinds, cache, 0) for n in range(SCENES))
        examples = [of_stage(*pair) for pair in pairs]
        for name in ("seen", "unseen"):
            asked = wordings(90, unseen=name == "unseen")
            marks = clauses.mark(models.captioner, examples, asked, QUESTIONS)
            print(f"{kinds_name} kinds, {name} wordings:", json.dumps(clauses.summary(marks)))


def decoding(models, _):
    """On laid-out scenes. Each question is timed once its words have been encoded."""
    rng, asked, turns = Random(0), wordings(20), []
    for _ in range(300):
        staged = stage(rng)
        example = of_stage(staged, misread(staged, measure([]), rng))
        asker = Asker(example, tokenise(example.scene, 10**6), asked)
        scene = varying.with_uncertain_extras(example, rng, staged).scene
        turns.append((scene, [asker.questions(rng, 1)[0].text]))
    trained = load_checkpoint(models.choice.captioner_folder)
    language = Language(encoder_in(hub.verify(trained.network.config.language_model)))
    placed = Captioner.in_pytorch(trained, language, models.device)
    on_cpu = Models(replace(models.choice, device="cpu"), print).captioner
    first = None
    for name, captioner in {"CPU": on_cpu, "PyTorch": placed, "fixed shapes": placed}.items():
        placed.network.fixed_shapes, said, seconds = name == "fixed shapes", [], []
        for scene, questions in turns:
            captioner.caption(scene, questions)
            started = time.perf_counter()
            said += captioner.caption(scene, questions).clauses
            seconds.append(time.perf_counter() - started)
        first = first or said
        same = [(a, b) for a, b in zip(first, said, strict=True) if a.text == b.text]
        gap = max(abs(a.confidence - b.confidence) for a, b in same)
        print(f"{name}: {len(same)} of {len(said)} as on the CPU, confidence within {gap:.3f}")
        print_times(seconds)


def print_times(seconds):
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"Seconds: median {median:.4f}, 95th percentile {slow:.4f}, worst {max(seconds):.4f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    benches = {"rendered": rendered, "decoding": decoding}
    parser.add_argument("what", choices=benches)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--checkpoint", default="")
    parser.add_argument("--cache", type=Path, default=cache_folder("scenes"))
    given = parser.parse_args()
    hub.quieten_libraries()
    choice = ModelChoice(answerer="captioner", checkpoint=given.checkpoint, device=given.device)
    models = Models(choice, print)
    if models.captioner is None:
        parser.error(models.problems["captioner"])
    benches[given.what](models, SceneCache(given.cache, models))


if __name__ == "__main__":
    main()
