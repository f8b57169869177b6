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
    read = read_answered(photos, SceneCache(cache, models), lambda _: models, 1.0, print)
    return [example for _, example in read]


def written(captioner, example, questions):
    texts, hints = [x.text for x in questions], [x.hints for x in questions]
    caption = captioner.caption(example.scene, texts, example.initial, hints=hints)
    return caption.sentence or example.initial, [clause.value for clause in caption.clauses]


def with_largest_print(example, _):
    largest = [x.text for x in sorted(example.scene.lines, key=lambda x: -x.page.height)[:1]]
    return " ".join([example.initial, *largest]), largest


def with_marked_print(example, questions):
    marked = [question.hints[0].text for question in questions if question.hints]
    return f"{example.initial} says {' and '.join(marked)}", marked


TEMPLATES = {
    "initial caption and largest print": with_largest_print,
    "initial caption and the extractor's answers": with_marked_print,
}


def score(write, examples):
    """CIDEr and AnsRecall, of one caption for each photo that answers all that can be answered."""
    rows = []
    for example in (x for x in examples if x.caption):
        asked = [question for question in example.asked if question.answers]
        text, copied = write(example, asked)
        answers = [question.answers[0] for question in asked]
        rows.append(CaptionRow(text, [example.caption], answers=answers, copied=copied))
    return cider(rows), 100 * answer_recall(rows)


def scores(captioner, examples):
    seconds = []

    def timed(example, questions):
        started = time.perf_counter()
        said = written(captioner, example, questions)
        seconds.append(time.perf_counter() - started)
        return said

    ways = {"with questions": timed, "without questions": lambda x, _: written(captioner, x, [])}
    return {way: score(write, examples) for way, write in (ways | TEMPLATES).items()}, seconds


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
