"""Ranks the print for a question. The readers run from the cheapest, until the selector is sure."""

from collections.abc import Iterator
from typing import NamedTuple

from model.answering.captioning import captioned, hints_for, perceive_all
from model.answering.models import Models
from model.answering.query import Query
from model.answering.readers import layout, seeing
from model.answering.selection.features import feature_table, support
from model.answering.selection.passages import Passage, verified
from model.core import phrases
from model.core.errors import ModelError
from model.core.request import CAPTIONER, Candidate
from model.core.timing import stage

ENOUGH = 0.88, 0.7
"""With a passage this likely after the first round, or after a later one, no more are run."""
WORTH_OF_BREVITY = 0.1
"""A part of the best passage is said in its place, if its chance is within this much."""
LEAST_TO_CHOOSE = 0.2
SMALL_PRINT = 60
"""With this many words in view, the VLM can make out little for itself."""


class Choice(NamedTuple):
    passage: Passage
    chance: float
    source: str
    value: str
    """The words at its heart."""
    caption: Candidate | None = None
    """The captioner's, if that chose it."""


def rounds(models: Models, query: Query) -> Iterator[list[Candidate]]:
    """What each round of readers proposes."""
    scene, only_captioner = query.page.scene, models.choice.answerer == "captioner"
    if only_captioner and models.captioner is None:
        raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["captioner"]))
    if query.look and models.perceives_all and not query.lead:
        perceive_all(models, scene, query.check)
    yield _quickly(models, query) if scene.lines else []
    if vlm := query.look and models.assistant:
        if scene.lines:
            yield seeing.with_text(vlm, query, models.adapter if vlm.is_adaptable else None)
        if len(scene.words) < SMALL_PRINT:
            yield seeing.by_sight(vlm, query)


def _quickly(models: Models, query: Query) -> list[Candidate]:
    marked = hints_for(models, query)
    found = captioned(models, query, [query.request], [marked])
    if models.choice.answerer == "captioner":
        return found
    return found + layout.read_values(query) + layout.read_statements(query) + marked


def choose(models: Models, query: Query) -> list[Choice]:
    """Every passage that the print bears out, the likeliest first."""
    candidates: list[Candidate] = []
    choices: list[Choice] = []
    for number, proposed in enumerate(rounds(models, query)):
        candidates += proposed
        with stage("selector"):
            passages = verified(query, candidates)
            chances = models.selector.chances(feature_table(query, passages, candidates))
            choices = _credited(query, ranked(passages, chances.tolist(), candidates), candidates)
        choices = _briefest_first(choices, models.selector.sure)
        best = choices[0] if choices else None
        if models.choice.answerer == "captioner":  # the selector only says how much to quote
            return [
                one._replace(chance=one.caption.score * (one is best))
                for one in choices
                if one.caption
            ]
        if best and is_settled(best.chance, number):
            break
    return choices


def _briefest_first(choices: list[Choice], sure: float) -> list[Choice]:
    """A longer quotation is likelier only as it holds more. A part that is enough is better."""
    best = choices[0].chance if choices else 0
    least = max(best - WORTH_OF_BREVITY, sure * (best >= sure))
    parts = [x for x in choices if x.chance >= least and x.passage.text in choices[0].passage.text]
    briefest = min(parts, key=lambda one: len(one.passage.text), default=None)
    return sorted(choices, key=lambda one: one is not briefest)


def is_settled(chance: float, round_number: int) -> bool:
    """The selector's thresholds are fitted to this rule, so no other may end the rounds."""
    return chance >= ENOUGH[round_number > 0]


def ranked(
    passages: list[Passage], chances: list[float], candidates: list[Candidate]
) -> list[Choice]:
    choices = []
    for passage, chance in zip(passages, chances, strict=True):
        seen = any(x.reader.sees and support(x, passage) > 0.8 for x in candidates)
        value = (
            passage.field.text
            if passage.field
            else (passage.core or passage).text.rpartition(": ")[2]
        )
        choices.append(Choice(passage, chance, "vlm" if seen else "ocr", value))
    return sorted(choices, key=lambda one: -one.chance)


def _credited(query: Query, choices: list[Choice], candidates: list[Candidate]) -> list[Choice]:
    """The captioner chose a passage if, left alone, it would have led to the same one."""
    own = [x for x in candidates if x.reader == CAPTIONER and x.score >= LEAST_TO_CHOOSE]
    chosen = {(passage.field, passage.text) for passage in verified(query, own)}
    return [
        one._replace(source="vlm" if one.source == "vlm" else "captioner", caption=own[0])
        if (one.passage.field, one.passage.text) in chosen
        else one
        for one in choices
    ]
