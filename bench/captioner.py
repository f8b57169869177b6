"""Measures a captioner apart from the VLM.

python -m bench.captioner rendered                 kinds and wordings that training did not see
python -m bench.captioner photos QUESTIONS OUT     answers with other objects, depth and concepts

Both take --checkpoint DIR. `photos` writes a file of answers for each condition, and prints the
time for an answer on a ready Scene.
"""

import argparse
import json
import statistics
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from platformdirs import user_cache_path

from model import answering, hub
from model.catalogue import ModelChoice
from model.files import json_rows
from model.models import Models
from model.pictures import load_picture
from train import marking
from train.data import varying
from train.data.asking import wordings
from train.data.cache import SceneCache
from train.data.examples import of_stage, read_painted
from train.scenes.staging import KINDS, UNSEEN_KINDS

SCENES, QUESTIONS = 60, 8


def rendered(models, cache):
    for kinds_name, kinds in (("seen", KINDS), ("unseen", UNSEEN_KINDS)):
        pairs = (read_painted(f"bench {n}", kinds, cache, 0) for n in range(SCENES))
        examples = [of_stage(*pair) for pair in pairs]
        for name in ("seen", "unseen"):
            asked = wordings(90, unseen=name == "unseen")
            marks = marking.mark(models.captioner, examples, asked, QUESTIONS)
            print(f"{kinds_name} kinds, {name} wordings:", json.dumps(marking.summary(marks)))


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
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"Seconds: median {median:.3f}, 95th percentile {slow:.3f}, worst {max(seconds):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("rendered", "photos"))
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--checkpoint", default="")
    parser.add_argument("--cache", type=Path, default=user_cache_path("qc-assistant") / "scenes")
    given = parser.parse_args()
    hub.quieten_libraries()
    models = Models(ModelChoice(answerer="captioner", checkpoint=given.checkpoint), print)
    if models.captioner is None:
        parser.error(models.problems["captioner"])
    measure = rendered if given.what == "rendered" else photos
    measure(models, SceneCache(given.cache, models), *given.paths)


if __name__ == "__main__":
    main()
