"""Answers "the other one" and "the second one", among the print that could answer a question."""

from dataclasses import replace

from model.answering.judging import judged
from model.answering.models import Models
from model.answering.query import Query
from model.answering.ranking import Choice, choose
from model.answering.readers.layout import FITS, fit, fitting_fields
from model.answering.selection.passages import Passage, passage_of_field, passage_of_statement
from model.answering.skills.printed import claim_of
from model.answering.understanding.requests import as_print
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.request import KIND_OF, Pick
from model.core.words import squashed


def another(models: Models, query: Query, pick: Pick, given: Finding) -> Finding:
    """`given` answered the question itself. What is picked is quoted, and so names itself."""
    kind = KIND_OF[query.request.intent]
    if kind in ("caution", "refused"):  # a dose or a warning has been quoted whole
        return given
    boxes = {one.box for one in given.evidence}
    listing = query.request.intent == "list" and pick.which != "other"
    query = replace(query, request=as_print(query.request))
    typed = query.request.wants(*FITS) > 0.5 and not listing
    if listing:
        shown = [x for x in query.page.layout.statements if boxes & {y.box for y in x.lines}]
        passages = [passage_of_statement(query.page, one, one.text) for one in shown]
    else:
        passages = _values(query) if typed else _statements(models, query)

    def was_given(passage: Passage) -> bool:
        there = any(line.box in boxes for line in passage.lines)
        return there and (
            not passage.field or squashed(passage.field.text) in squashed(given.clause)
        )

    new = [one for one in passages if listing or not was_given(one)]
    passage = _chosen(query, pick, passages, new)
    if passage is None:
        return declined(phrases.NO_OTHER)
    plain = replace(query, request=replace(query.request, intents={"text": 1.0}))
    chance = 1.0 if typed or listing else models.selector.guess
    choice = Choice(passage, chance, "ocr", (passage.field or passage).text)
    picked = judged(models, plain, claim_of(plain, choice))
    return picked.finding if picked else declined(phrases.NO_OTHER)


def _values(query: Query) -> list[Passage]:
    """Of the form that suits the question best, the likeliest first, and each once."""
    fields = list(fitting_fields(query))
    best = max((fit(query.request, one.form) for one in fields), default=0)
    wanted = [one for one in fields if fit(query.request, one.form) == best > 0.5]
    distinct = {(squashed(x.text), x.label, x.column): x for x in reversed(wanted)}
    return [passage_of_field(query.page, one) for one in wanted if one in distinct.values()]


def _statements(models: Models, query: Query) -> list[Passage]:
    passages: list[Passage] = []
    for one in choose(models, replace(query, look=False)):
        apart = all(set(one.passage.lines).isdisjoint(other.lines) for other in passages)
        if one.passage.statements and apart and one.chance >= models.selector.guess / 2:
            passages.append(one.passage)
    return passages


def _chosen(
    query: Query, pick: Pick, passages: list[Passage], new: list[Passage]
) -> Passage | None:
    if pick.which == "other":
        return next(iter(new[pick.number :]), None)
    if len(passages) < 2:
        return None
    if pick.which in ("left", "right"):
        placed = sorted(passages, key=lambda one: one.lines[0].page.left)
    elif pick.which in ("top", "bottom"):
        placed = sorted(passages, key=lambda one: one.lines[0].page.top)
    else:
        order = query.page.layout.statements
        placed = sorted(passages, key=lambda one: order.index(one.statements[0]))
    if pick.which != "nth":
        return placed[0 if pick.which in ("left", "top") else -1]
    passage = next(iter(placed[pick.number :]), None)
    # The user cannot see the order, so "the second" is never the one that was just given.
    return new[0] if pick.number == 1 and passage not in new and new else passage
