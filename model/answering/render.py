"""Puts the selector's choice into words. Nothing reads these words again."""

from dataclasses import replace

from model.answering.pipeline import RankedClaim
from model.answering.readers import Query
from model.answering.readers.layout import agreement
from model.answering.selection.selector import Selector
from model.answering.selection.verify import Claim, precedes_another, risk_of
from model.answering.text.matching import likeness
from model.answering.text.page import Field
from model.answering.text.quoting import doubt, is_broken, not_printed
from model.answering.text.values import spaced
from model.answering.understanding.requests import CLEAR
from model.core import phrases
from model.core.answer import Evidence, Finding
from model.core.request import KIND_OF
from model.core.words import squashed

NAMED = 0.6
"""With this much agreement between question and label, a value is said under its field's name."""
MAX_WORDS = 25
SECOND = 0.4
"""A guess also gives the runner-up, if it has this share of the first one's chance."""


def render(query: Query, choices: list[RankedClaim], selector: Selector) -> Finding:
    request, scene = query.request, query.page.scene
    if request.intent == "expiry" and (dates := [x for x in choices if _is_a_date(x)]):
        choices = dates  # a date that passed verification is worth saying, if only with a hedge
    elif not choices or choices[0].chance < selector.guess:
        sure_of_it = request.intents[request.intent] > NAMED and not request.subject
        return not_printed(scene, request.intent if sure_of_it else "")
    best = choices[0]
    finding = said(query, best)
    if rival := _rival(query, choices):
        return _both(query, best, rival)
    labelled = request.intent == "expiry" and agreement(query, best.claim.label) > CLEAR
    if (best.chance >= selector.sure or (labelled and _is_a_date(best))) and best.claim.statements:
        return finding
    for other in choices[1:3]:
        if other.chance >= SECOND * best.chance and _adds_to(query, best.claim, other.claim):
            both = _both(query, best, other)
            if len(both.clause.split()) <= MAX_WORDS:
                return both
    return finding.hedged(phrases.GUESS)


def _is_a_date(choice: RankedClaim) -> bool:
    return choice.claim.field is not None and choice.claim.field.form == "date"


def _clause(query: Query, claim: Claim) -> str:
    field, intent = claim.field, query.request.intent
    if not claim.statements:
        return phrases.NAMED.format(value=claim.text)
    if not field:
        return phrases.SAYS.format(text=claim.text)
    value = spaced(field.text) if field.form == "date" else field.text
    named = intent in phrases.THINGS and intent not in ("price", "time", "opened")
    fits = named and field.form == KIND_OF[intent] and field.form in ("date", "amount", "phone")
    plain = not field.column and not is_broken(field.statement.text)
    if fits and plain and agreement(query, field.label) > NAMED:
        return phrases.VALUE.format(name=phrases.THINGS[intent][0], value=value)
    return phrases.SAYS.format(text=claim.text.replace(field.text, value))


def said(query: Query, choice: RankedClaim) -> Finding:
    """As if it were sure, unless the print itself is in doubt."""
    claim, field, clause = choice.claim, choice.claim.field, _clause(query, choice.claim)
    evidence = dict.fromkeys((*(field.label_lines if field else ()), *claim.lines))
    finding = Finding(
        clause,
        "answered",
        choice.source,
        tuple(map(Evidence.of, evidence)),
        choice.value,
        choice.chance,
    )
    lines = claim.core.lines if claim.core and not (field or claim.delicate) else claim.lines
    hedge = doubt(
        query.page.scene, lines, risk_of(query), field.text if field else "", weighed=True
    )
    if field and field.form == "date":
        hedge = hedge or _doubt_of_expiry(query, field)
    return finding.hedged(hedge) if hedge else finding


def _doubt_of_expiry(query: Query, field: Field) -> str | None:
    """It needs its label, and cannot come before another date unless the labels are misplaced."""
    if query.request.intent != "expiry":
        return None
    if query.page.named(field.label).get("expiry", 0) < 0.4:
        return phrases.UNLABELLED
    with_a_year = (one for one in query.page.fields if len(one.text) > 5)
    return phrases.NOT_SURE if precedes_another(field, with_a_year) else None


def _rival(query: Query, choices: list[RankedClaim]) -> RankedClaim | None:
    """Another date under the same label."""
    field = choices[0].claim.field
    if not field or field.form != "date" or query.request.intent != "expiry":
        return None
    return next(
        (
            one
            for one in choices[1:]
            if (other := one.claim.field)
            and other.form == "date"
            and squashed(other.text) != squashed(field.text)
            and (
                min(agreement(query, x.label) for x in (field, other)) > NAMED
                or (other.statement is field.statement and not (other.label and field.label))
            )
        ),
        None,
    )


def _adds_to(query: Query, first: Claim, second: Claim) -> bool:
    """Two figures in one breath would only be mixed up."""
    figure = query.request.wants("date", "amount", "phone", "quantity", "duration") > 0.5
    if figure or risk_of(query) != "ordinary" or not second.statements:
        return False
    return set(first.lines).isdisjoint(second.lines) and likeness(second.text, first.text) < 1


def _both(query: Query, first: RankedClaim, second: RankedClaim) -> Finding:
    one, other = said(query, first), said(query, second)
    either = phrases.EITHER.format(first=_clause(query, first.claim), second=second.claim.text)
    clause = phrases.NOT_SURE_WHICH.format(clause=either)
    return replace(one, clause=clause, status="unsure", evidence=one.evidence + other.evidence)
