"""Puts questions to a captioner, marks its replies, and fits its confidence to the marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from model.captioner.caption import Clause
from model.captioner.captioner import Captioner
from model.captioner.description import Calibration
from model.captioner.tokens import spell_out, tokenise
from train.data.fields.captions import NAMED_FIELDS
from train.data.fields.examples import Example
from train.data.fields.locating import is_same, key
from train.data.fields.turns import Asker, Question, grouped, initial_caption
from train.data.fields.wordings import Wordings

LEAST_TO_FIT = 20


@dataclass(frozen=True)
class Mark:
    example: Example
    question: Question
    wanted: str
    """Empty if the question should be passed on."""
    clause: Clause

    @property
    def right(self) -> bool:
        """The right print, or a pass where there is no answer. Words are quoted by the line."""
        if not self.wanted or not self.clause.text:
            return not self.wanted and not self.clause.text
        lines = " ".join(dict.fromkeys(token.line.text for token in self.clause.copied))
        words = self.question.field not in NAMED_FIELDS and key(self.wanted.split()[0]) in key(
            lines
        )
        return words or is_same(self.clause.value, self.wanted)


def mark(
    captioner: Captioner,
    examples: Iterable[Example],
    wordings: Wordings,
    questions: int,
    together: bool = True,
) -> list[Mark]:
    """The same examples always get the same questions. None asks for a value that OCR misread."""
    config, marks = captioner.config, []
    for number, example in enumerate(examples):
        rng, tokens = Random(number), tokenise(example.scene, 10**6)
        asked = Asker(example, tokens, wordings).questions(rng, questions)
        for turn in grouped(rng, asked, config.max_questions if config.clauses and together else 1):
            initial = initial_caption(Random(number), example, "auto")
            texts, hints = [one.text for one in turn], [one.hints for one in turn]
            caption = captioner.caption(example.scene, texts, initial, hints=hints)
            for one, clause in zip(turn, caption.clauses, strict=True):
                wanted = spell_out([tokens[n] for n in one.places[0]]) if one.places else ""
                marks.append(Mark(example, one, wanted, clause))
    return marks


def calibrate(marks: Sequence[Mark]) -> Calibration:
    """From an uncalibrated captioner's marks. Only answers count, as only they are said."""
    said = [one for one in marks if one.clause.text]
    if len(said) < LEAST_TO_FIT:
        return Calibration()
    odds = torch.tensor([Calibration.odds(one.clause.confidence) for one in said])
    right = torch.tensor([float(one.right) for one in said])
    start = torch.tensor([1.0, 0.0])
    fitted = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([fitted], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        misfit = binary_cross_entropy_with_logits(
            fitted[0] * odds + fitted[1], right, reduction="sum"
        )
        total = misfit + (fitted - start).square().sum()  # keeps a fit to few marks finite
        total.backward()
        return total

    optimizer.step(loss)
    return Calibration(*(round(value, 4) for value in fitted.tolist()))


def recalibrated(marks: Sequence[Mark], calibration: Calibration) -> list[Mark]:
    """An uncalibrated captioner's marks, as the calibrated one would have got them."""
    return [
        replace(one, clause=replace(one.clause, confidence=calibration(one.clause.confidence)))
        for one in marks
    ]


def summary(marks: Sequence[Mark]) -> dict[str, float]:
    """In percent. The calibration error is the mean gap between confidence and truth, in 5 bins."""

    def share(flags: Sequence[bool]) -> float:
        return round(100 * sum(flags) / max(len(flags), 1), 1)

    said, gaps = [one for one in marks if one.clause.text], [0.0] * 5
    for one in said:
        gaps[min(int(5 * one.clause.confidence), 4)] += one.clause.confidence - one.right
    return {
        "questions": len(marks),
        "answerable_right": share([one.right for one in marks if one.wanted]),
        "unanswerable_passed": share([one.right for one in marks if not one.wanted]),
        "wrong": share([bool(one.clause.text) and not one.right for one in marks]),
        "calibration_error": round(100 * sum(map(abs, gaps)) / max(len(said), 1), 1),
    }
