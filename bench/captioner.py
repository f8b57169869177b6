"""Measures a captioner apart from the VLM.

python -m bench.captioner rendered                 kinds and wordings that training did not see
python -m bench.captioner photos QUESTIONS OUT     answers with other objects, depth and concepts
python -m bench.captioner decoding --device cuda   that device's replies and times, beside the CPU's

All take --checkpoint DIR. `photos` writes a file of answers for each condition, and prints the
time for an answer on a ready Scene.
"""

import argparse
import json
import statistics
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from model import answering
from model.answering.models import Models
from model.captioner.tokens import tokenise
from model.core.catalogue import ModelChoice
from model.core.files import json_rows
from model.core.pictures import load_picture
from model.runtime import hub
from train import marking
from train.command import cache_folder
from train.data import varying
from train.data.asking import wordings
from train.data.cache import SceneCache
from train.data.examples import of_stage, read_painted
from train.data.turns import Asker
from train.scenes.misreading import measure, misread
from train.scenes.staging import KINDS, UNSEEN_KINDS, stage

SCENES, QUESTIONS = 60, 8


def rendered(models, cache):
    for kinds_name, kinds in (("seen", KINDS), ("unseen", UNSEEN_KINDS)):
        pairs = (read_painted(f"bench {n}", kinds, cache, 0) for n in range(SCENES))
        examples = [of_stage(*pair) for pair in pairs]
        for name in ("seen", "unseen"):
            asked = wordings(90, unseen=name == "unseen")
            marks = marking.mark(models.captioner, examples, asked, QUESTIONS)
            print(f"{kinds_name} kinds, {name} wordings:", json.dumps(marking.summary(marks)))


def decoding(models, _):
    """On laid-out scenes. Each question is timed once its words have been encoded."""
    rng, asked, turns = Random(0), wordings(20), []
    for _ in range(300):
        staged = stage(rng)
        example = of_stage(staged, misread(staged, measure([]), rng))
        asker = Asker(example, tokenise(example.scene, 10**6), asked)
        scene = varying.with_uncertain_extras(example, rng, staged).scene
        turns.append((scene, [asker.questions(rng, 1)[0].text]))
    on_cpu = Models(replace(models.choice, device="cpu"), print).captioner
    ways = {"CPU": on_cpu, "plain": models.captioner, "fixed shapes": models.captioner}
    first = None
    for name, captioner in ways.items():
        captioner.fixed_shapes, said, seconds = name == "fixed shapes", [], []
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


def conditions(scene, rng):
    yield "text", varying.bare(scene)
    yield "perceived", scene
    yield "no-concepts", replace(scene, concepts=None)
    yield "wrong", varying.with_concepts(varying.with_depth(scene, rng, None), rng)


def photos(models, cache, questions, out):
    replies, seconds = {}, []
    for number, row in json_rows(questions):
        path = questions.parent / row["image"]
        scene = cache.scene(path.read_bytes(), lambda path=path: load_picture(path), whole=True)
        for name, varied in conditions(scene, Random(number)):
            started = time.perf_counter()
            answer = answering.answer(models, varied, row["question"])
            if name == "text":  # the later conditions find the question already encoded
                seconds.append(time.perf_counter() - started)
            replies.setdefault(name, []).append(json.dumps({"id": row["id"], **answer.to_json()}))
    out.mkdir(parents=True, exist_ok=True)
    for name, lines in replies.items():
        (out / f"{name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    print_times(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    benches = {"rendered": rendered, "photos": photos, "decoding": decoding}
    parser.add_argument("what", choices=benches)
    parser.add_argument("--device", default="auto")
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--checkpoint", default="")
    parser.add_argument("--cache", type=Path, default=cache_folder("scenes"))
    given = parser.parse_args()
    hub.quieten_libraries()
    choice = ModelChoice(answerer="captioner", checkpoint=given.checkpoint, device=given.device)
    models = Models(choice, print)
    if models.captioner is None:
        parser.error(models.problems["captioner"])
    benches[given.what](models, SceneCache(given.cache, models), *given.paths)


if __name__ == "__main__":
    main()
