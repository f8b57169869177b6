"""Scores whole captions of real photos: python -m bench.captions QUESTIONS.jsonl

Each row also has an `initial_caption` and a `caption`. The network runs bare, with no checks.
"""

import argparse
import time
from pathlib import Path

from bench.captioner import print_times
from model.answering.models import Models
from model.core.catalogue import ModelChoice
from model.runtime import hub
from train.core.command import cache_folder
from train.core.scene_cache import SceneCache
from train.data.fields.answered import read_answered
from train.fitting.lessons import read_answers
from train.scoring.captions import CaptionRow
from train.scoring.control import answer_recall
from train.scoring.scorer import cider


def examples_of(paths, models, cache):
    photos = read_answers(paths, None).items()
    read = read_answered(photos, SceneCache(cache, models), models.intents, print)
    return [example for _, example in read]


def written(captioner, example, questions, seconds):
    started = time.perf_counter()
    caption = captioner.caption(example.scene, questions, example.initial)
    seconds.append(time.perf_counter() - started)
    copied = [clause.value for clause in caption.clauses]
    return caption.sentence or example.initial, copied


def scores(captioner, examples):
    """One caption for each photo, which answers all of its questions that have an answer."""
    ways, seconds = {}, []
    for one in (x for x in examples if x.caption):
        asked = [question for question in one.asked if question.answers]
        largest = [x.text for x in sorted(one.scene.lines, key=lambda x: -x.page.height)[:1]]
        captions = {
            "with questions": written(captioner, one, [x.text for x in asked], seconds),
            "without questions": written(captioner, one, [], []),
            "initial caption and largest print": (" ".join([one.initial, *largest]), largest),
        }
        for way, (text, copied) in captions.items():
            answers = [question.answers[0] for question in asked]
            row = CaptionRow(text, [one.caption], answers=answers, copied=copied)
            ways.setdefault(way, []).append(row)
    return {way: (cider(rows), 100 * answer_recall(rows)) for way, rows in ways.items()}, seconds


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--checkpoint", default="")
    parser.add_argument("--cache", type=Path, default=cache_folder("scenes"))
    given = parser.parse_args(arguments)
    hub.quieten_libraries()
    models = Models(ModelChoice(answerer="captioner", checkpoint=given.checkpoint), print)
    found, seconds = scores(models.captioner, examples_of([given.questions], models, given.cache))
    for way, (likeness, recall) in found.items():
        print(f"{way}, {len(seconds)} photos: CIDEr {likeness:.1f}, AnsRecall {recall:.1f}")
    print_times(seconds)


if __name__ == "__main__":
    main()
