"""Refits the question model, and then the selector, which depends on it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from model.answering.models import Models
from model.core.catalogue import CPU_VLM, LANGUAGE_MODEL, ModelChoice
from model.core.errors import InputError
from model.core.files import write_atomically
from model.runtime import hub
from model.runtime.encoders import Encoder
from train.core.command import report
from train.fitting.lessons import Lesson, cases_of, rendered
from train.fitting.questions import fit_questions
from train.fitting.selector import fit_selector


class Effort(NamedTuple):
    steps: int
    every: int
    """One wording in this many is learnt from."""
    scenes: int
    look: bool
    trees: int


FULL, SMOKE = Effort(1200, 1, 120, True, 120), Effort(60, 6, 10, False, 20)


def fit_answering(
    parts: Sequence[str],
    effort: Effort,
    choice: ModelChoice,
    lessons: list[Lesson],
    out: Path,
    cache: Path,
) -> None:
    """A part that `out` already holds is kept, so a run that was stopped goes on."""
    questions, selector = (out / f"{name}.safetensors" for name in ("questions", "selector"))
    language = Encoder(hub.ensure(LANGUAGE_MODEL))
    if "questions" in parts and not questions.exists():
        report("Fitting the question model.")
        _record(questions, fit_questions(language, questions, effort.steps, effort.every))
    if "selector" not in parts or selector.exists():
        return
    if not any(lesson.real for lesson in lessons):
        report("With no --answers, the selector sees no real questions, and may be too bold.")
    for name in (choice.ranker, choice.extractor, *[CPU_VLM] * effort.look):
        hub.ensure(name)
    models, cases = Models(replace(choice, answering=str(out)), report), []
    for lesson in tqdm([*lessons, *rendered(effort.scenes)], "Asking the readers", unit="picture"):
        try:
            cases += cases_of(models, lesson, cache, effort.look)
        except InputError as error:
            report(f"Skipped: {error}.")
    _record(selector, fit_selector(cases, selector, effort.trees))


def _record(weights: Path, scores: dict[str, Any]) -> None:
    write_atomically(weights.with_suffix(".json"), json.dumps(scores, indent=1) + "\n")
    report(f"Wrote {weights}. On what was kept back: {json.dumps(scores)}")
