"""Puts questions with known answers to the readers, and marks each passage that comes of them."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from model.answering.judging import judged
from model.answering.models import Models
from model.answering.query import Query
from model.answering.ranking import ranked, rounds
from model.answering.readers import seeing
from model.answering.selection.features import feature_table
from model.answering.selection.passages import verified
from model.answering.skills.printed import claim_of
from model.answering.text.intents import IntentModel
from model.answering.text.page import Page
from model.answering.understanding.requests import (
    CLEAR,
    NOT_PRINT,
    as_print,
    in_view_of,
    understand,
)
from model.captioner.description import WEIGHTS
from model.core.errors import InputError, never_cancelled
from model.core.files import sha256, write_atomically
from model.core.pictures import load_picture
from model.core.request import BY_SIGHT, CAPTIONER, EXTRACTOR, TAUGHT, WITH_TEXT, Candidate
from model.core.scene import Pixels
from train.core.scene_cache import SceneCache
from train.data.fields.answered import half_of, is_kept_back, source_of
from train.data.fields.captions import CAPTIONS
from train.data.fields.photos import Photo
from train.data.fields.wordings import Intent, wordings
from train.data.rendered.painting import paint
from train.data.rendered.staging import KINDS, UNSEEN_KINDS, stage
from train.scoring.answers import Question, load_questions, mark

VERSION = 6
Case = dict[str, Any]
"""One request: its `source`, whether it is `real` and `answerable`, and its passages' features and
marks, after each of the `rounds` and in some `variants` of them."""


class Lesson(NamedTuple):
    source: str
    """Lessons from one source are kept back together."""
    identity: str
    """A digest, which changes whenever its picture does."""
    picture: Callable[[], Pixels]
    questions: list[Question]
    real: bool = False
    """Its questions were written for it, and not made from templates."""
    learnt: bool = False
    """The captioner knows its answers by heart, so what it says here is dropped."""

    @property
    def half(self) -> int:
        return half_of(self.source)

    def page(self, scenes: SceneCache, intents: IntentModel) -> Page:
        image = self.picture()
        scene = scenes.scene(bytes.fromhex(self.identity), lambda: image, whole=False)
        return Page(replace(scene, image=image), intents)


def read_answers(paths: list[Path], pictures: Path | None) -> dict[Path, list[Question]]:
    """By picture. One that is not beside its file is looked for in `pictures`."""
    by_picture: dict[Path, list[Question]] = {}
    for path in paths:
        for row in load_questions(path):
            picture = Path(row["image"])
            if pictures and not picture.is_file() and picture.is_relative_to(path.parent):
                picture = pictures / picture.relative_to(path.parent)
            if not picture.is_file():
                raise InputError(f"{path} names {picture}, which does not exist")
            by_picture.setdefault(picture.resolve(), []).append({**row, "image": picture.name})
    return by_picture


def answered(by_picture: dict[Path, list[Question]]) -> Iterator[Lesson]:
    for path, rows in by_picture.items():
        source, digest = source_of(path, rows), sha256(path)
        learnt = not is_kept_back(digest, rows)
        yield Lesson(source, digest, partial(load_picture, path), rows, True, learnt)


def _about(facts: dict[str, tuple[str, ...]], absent: Iterable[str], rng: Random) -> list[Question]:
    """Up to three questions that the facts answer, and one for a field that is `absent`."""
    intents, missing = [x for x in _intents() if x.name not in ("dose", "name")], set(absent)
    there = [x for x in intents if len(facts.get(x.fields[0], ())) == 1]
    unanswered = [x for x in intents if missing.issuperset(x.fields)]
    asked = []
    for intent in rng.sample(there, len(there))[:3] + rng.sample(unanswered, len(unanswered))[:1]:
        value = facts.get(intent.fields[0], ())
        kind = "words" if any(map(str.isdigit, "".join(value))) else "name"
        wanted = [{"kind": kind, "any_of": value}] if value else []
        asked.append({"question": rng.choice(intent.wordings), "wanted": wanted})
    return asked


@cache
def _intents() -> tuple[Intent, ...]:
    return wordings(12).intents


def labelled(photos: list[Photo], count: int) -> Iterator[Lesson]:
    """From some of the photos that the captioner is trained on."""
    rng = Random(0)
    for photo in rng.sample(photos, min(count, len(photos))):
        facts = {k: (v,) for k, v in photo.labels.items() if v and k not in ("address", "product")}
        absent = [name for name, value in photo.labels.items() if value is None]
        asked = _about(dict(facts), [*absent, "password", "seat", "doctor", "serial"], rng)
        picture = partial(load_picture, photo.path)
        yield Lesson(photo.path.name, sha256(photo.path), picture, asked, learnt=True)


def rendered(count: int) -> Iterator[Lesson]:
    for number in range(count):
        rng = Random(name := f"lesson {number}")
        staged = stage(rng, {**KINDS, **UNSEEN_KINDS})
        facts = {name: x for name, x in staged.facts.items() if name not in staged.doubtful}
        asked = _about(facts, CAPTIONS.keys() - staged.facts.keys() - staged.doubtful, rng)
        digest = hashlib.sha256(repr((name, staged.facts)).encode()).hexdigest()
        yield Lesson(name, digest, partial(paint, staged, Random(number)), asked)


def cases_of(
    models: Models, lesson: Lesson, scenes: SceneCache, folder: Path, look: bool
) -> list[Case]:
    """They are kept in `folder`, so a run that is stopped loses little."""
    choice = models.choice
    weights = [*map(choice.fitted, ("questions", "extractor", "adapter"))]
    weights += [] if lesson.learnt else [choice.captioner_folder / WEIGHTS]
    made_by = [VERSION, lesson.identity, lesson.questions, look, *map(sha256, weights)]
    path = folder / f"{hashlib.sha256(json.dumps(made_by).encode()).hexdigest()[:32]}.json"
    if not path.exists():
        cases = _cases(models, lesson, lesson.page(scenes, models.intents), look)
        write_atomically(path, json.dumps(list(cases), default=float))
    return list(json.loads(path.read_bytes()))


def _cases(models: Models, lesson: Lesson, page: Page, look: bool) -> Iterator[Case]:
    for question in lesson.questions:
        requests = understand(models.intents, question["question"])
        parts = [[x] for x in question["wanted"]] if requests[1:] else []
        ways = [{**question, "wanted": x} for x in parts or [question["wanted"]]]
        for request in (in_view_of(page, one) for one in requests):
            if request.wants(*NOT_PRINT) > CLEAR:
                continue
            query = Query(page, as_print(request), never_cancelled, look=look)
            stages = [list[Candidate]()]
            for proposed in rounds(models, query):
                stages.append(
                    stages[-1]
                    + [x for x in proposed if not (lesson.learnt and x.reader == CAPTIONER)]
                )
            yield {
                "source": lesson.source,
                "real": lesson.real,
                "answerable": bool(question["wanted"]),
                "rounds": [_marked(models, query, x, ways) for x in stages[1:]],
                "variants": [
                    _marked(models, query, x, ways) for x in _variants(models, query, stages[-1])
                ],
            }


def _variants(
    models: Models, query: Query, candidates: list[Candidate]
) -> Iterator[list[Candidate]]:
    """As with a VLM that lacks our adapter and may be bolder or shyer, or with readers missing."""
    rng, untaught = Random(query.request.said), [x for x in candidates if x.reader != TAUGHT]
    if models.vlm and untaught != candidates:
        untaught += seeing.with_text(models.vlm, query)
    power = rng.choice((0.25, 0.5, 1, 1, 1.6))
    yield [replace(x, score=x.score**power) if x.reader.sees else x for x in untaught]
    missing = rng.choice(((CAPTIONER,), (CAPTIONER, BY_SIGHT, WITH_TEXT, TAUGHT), (EXTRACTOR,)))
    yield [one for one in candidates if one.reader not in missing]
    yield [one for one in candidates if one.reader == CAPTIONER]


def _marked(
    models: Models, query: Query, candidates: list[Candidate], ways: list[Question]
) -> dict[str, Any]:
    passages = verified(query, candidates)
    claims = [claim_of(query, x) for x in ranked(passages, [1] * len(passages), candidates)]
    replies = [{"text": claim.draft.clause, "status": "answered"} for claim in claims]
    verdicts = [judged(models, query, claim) for claim in claims]
    return {
        "rows": feature_table(query, passages, candidates),
        "right": [any(mark(way, reply)["right"] for way in ways) for reply in replies],
        "plain": [bool(x and x.finding.status == "answered") for x in verdicts],
    }
