"""Refits the question model, the extractor and the adapter, and the selector that weighs them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from model.answering.models import Models
from model.answering.text.page import Page
from model.core.catalogue import CPU_VLM, LANGUAGE_MODEL, ModelChoice
from model.core.errors import InputError
from model.core.files import write_atomically
from model.runtime import hub
from model.runtime.encoders import Encoder
from train.core.command import report
from train.core.scene_cache import SceneCache
from train.data.real_questions import hints_of_photos, hints_of_told
from train.data.spans import Told, queries_of, spans_of_page, spans_of_told
from train.fitting.adapters import average
from train.fitting.extractor import fit_extractor
from train.fitting.halves import HALVES, folder_of, new_to
from train.fitting.lessons import Case, Lesson, cases_of, rendered
from train.fitting.questions import QuestionFitter
from train.fitting.selector import fit_selector
from train.fitting.vlm_adapter import fit_adapter
from train.scoring.answers import Question


class Effort(NamedTuple):
    steps: int
    every: int
    """One wording in this many is learnt from."""
    passes: int
    """Of the extractor and the adapter, over the photos' questions."""
    scenes: int
    look: bool
    trees: int


FULL, SMOKE = Effort(1500, 1, 2, 120, True, 300), Effort(40, 16, 1, 5, False, 60)


class AnsweringRun:
    """A part that `out` already holds is kept, so a run that was stopped goes on."""

    def __init__(
        self, effort: Effort, choice: ModelChoice, lessons: list[Lesson], out: Path, cache: Path
    ) -> None:
        self._effort, self._lessons, self._out, self._cache = effort, lessons, out, cache
        self._choice = replace(choice, answering=str(out))
        self._real = [lesson for lesson in lessons if lesson.real]

    def fit_readers(self, parts: Sequence[str], told: Sequence[Told]) -> None:
        wanted = [part for part in parts if not self._file(part).exists()]
        if "questions" in wanted:
            self._fit_questions(told)
        if "extractor" in wanted and (self._real or told):
            self._fit_extractor(told)
        if "adapter" in wanted and self._real and self._effort.look:
            self._fit_adapter()

    def _file(self, part: str, half: int | None = None) -> Path:
        folder = self._out if half is None else folder_of(half, self._out)
        return folder / f"{part}.safetensors"

    def _fit_questions(self, told: Sequence[Told]) -> None:
        report("Fitting the question model.")
        language = Encoder(hub.ensure(LANGUAGE_MODEL))
        fitter = QuestionFitter(language, self._effort.steps, self._effort.every)
        common = list(hints_of_told(told))
        own = [
            [x for one in self._real if one.half == half for x in hints_of_photos(one.questions)]
            for half in HALVES
        ]
        for half in HALVES if self._real else ():
            fitter.write(self._file("questions", half), common + own[half])
        path = self._file("questions")
        _record(path, fitter.write(path, common + own[0] + own[1]))

    def _fit_extractor(self, told: Sequence[Told]) -> None:
        name, first = self._choice.extractor, self._out / "halves" / "extractor.safetensors"
        if not first.exists():
            fit_extractor(name, list(spans_of_told(told)), 1, first)
        for half in HALVES:
            if not (path := self._file("extractor", half)).exists():
                spans = [x for pair in self._pages(half) for x in spans_of_page(*pair)]
                fit_extractor(name, spans, self._effort.passes, path, first)
        average([self._file("extractor", half) for half in HALVES], self._file("extractor"))
        report(f"Wrote {self._file('extractor')}.")

    def _fit_adapter(self) -> None:
        for half in HALVES:
            if not (path := self._file("adapter", half)).exists():
                asked = (x for pair in self._pages(half) for x in queries_of(*pair))
                count = sum(len(x.questions) for x in self._real if x.half == half)
                fit_adapter(asked, max(count, 1), self._effort.passes, path)
        average([self._file("adapter", half) for half in HALVES], self._file("adapter"))
        report(f"Wrote {self._file('adapter')}.")

    def _pages(self, half: int) -> Iterator[tuple[Page, list[Question]]]:
        """In an order that has nothing to do with their kind."""
        models = Models(self._choice, report)
        scenes = SceneCache(self._cache, models)
        for lesson in sorted((x for x in self._real if x.half == half), key=lambda x: x.identity):
            try:
                yield lesson.page(scenes, models.intents), lesson.questions
            except InputError as error:
                report(f"Skipped: {error}.")

    def fit_selector(self) -> None:
        if self._file("selector").exists():
            return
        if not self._real:
            report("With no --answers, the selector sees no real questions, and may be too bold.")
        for name in (self._choice.extractor, *[CPU_VLM] * self._effort.look):
            hub.ensure(name)
        cases = [case for half in HALVES for case in self._cases(half)]
        path = self._file("selector")
        _record(path, fit_selector(cases, path, self._effort.trees))

    def _cases(self, half: int) -> list[Case]:
        models = Models(new_to(half, self._choice), report)
        scenes, cases = SceneCache(self._cache, models), list[Case]()
        lessons = [x for x in (*self._lessons, *rendered(self._effort.scenes)) if x.half == half]
        for lesson in tqdm(lessons, "Asking the readers", unit="picture"):
            try:
                cases += cases_of(
                    models, lesson, scenes, self._cache / "lessons", self._effort.look
                )
            except InputError as error:
                report(f"Skipped: {error}.")
        return cases


def _record(weights: Path, scores: dict[str, Any]) -> None:
    write_atomically(weights.with_suffix(".json"), json.dumps(scores, indent=1) + "\n")
    report(f"Wrote {weights}. On what was kept back: {json.dumps(scores)}")
