"""Puts the selector's choice into words. Nothing reads these words again."""

from dataclasses import replace

from model.answering.pipeline import RankedClaim
from model.answering.readers import Query
from model.answering.readers.layout import agreement
from model.answering.selection.selector import Selector
from model.answering.selection.verify import NEGATION, Claim, precedes_another, risk_of
from model.answering.text.matching import likeness, shared_words
from model.answering.text.page import Field
from model.answering.text.quoting import doubt, is_broken, not_printed
from model.answering.text.values import spaced
from model.answering.understanding.requests import CLEAR
from model.core import phrases
from model.core.answer import Evidence, Fact, Finding
from model.core.request import KIND_OF
from model.core.words import squashed

NAMED = 0.6
"""With this much agreement between question and label, a value is said under its field's name."""
MAX_WORDS = 25
TIED = 0.35
"""The least share of the best figure's chance that one which fits as well can have."""
SECOND = 0.6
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
    if rival := _rival(query, choices) or _tied(query, choices):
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


def _fact(query: Query, choice: RankedClaim) -> Fact:
    """A value is named only by its label. A name is, if it is a whole statement and sure."""
    claim, intent = choice.claim, query.request.intent
    if not (field := claim.field):
        own, whole = choice.caption, claim.core and claim.core.text
        name = intent in phrases.LINKS and own and own.score > CLEAR and own.text == whole
        bare = not (claim.delicate or NEGATION.search(claim.text))
        return Fact(claim.text, intent, choice.value) if name and bare else Fact(claim.text)
    ranged = field.form != "date" or intent not in ("expiry", "made", "due")
    value = spaced(field.text) if field.form == "date" else field.text
    text = claim.text.replace(field.text, value)
    value = field.whole.replace(field.text, value) if ranged else value
    if value.endswith("-"):  # a screen reader would drop it
        value = phrases.MINUS.format(amount=value[:-1])
    named = intent in phrases.THINGS and intent not in ("price", "time", "opened")
    fits = named and field.form == KIND_OF[intent] and field.form in ("date", "amount", "phone")
    plain = not field.column and not is_broken(field.statement.text)
    labelled = fits and plain and agreement(query, field.label) > NAMED
    labelled = labelled and not (intent == "balance" and _namesakes(query, field))
    return Fact(text, intent * labelled, value)


def _namesakes(query: Query, field: Field) -> list[Field]:
    """Other values whose labels name the same field, as "Previous balance" and "Balance" do."""
    alike = (x for x in query.page.fields if x.form == field.form and x.text != field.text)
    return [x for x in alike if agreement(query, x.label) > NAMED]


def _clause(query: Query, choice: RankedClaim) -> str:
    """In plain words, which are not the captioner's."""
    fact = _fact(query, choice)
    if not choice.claim.statements:
        return phrases.NAMED.format(value=fact.quotation)
    if fact.field and choice.claim.field:
        return phrases.VALUE.format(name=phrases.THINGS[fact.field][0], value=fact.value)
    return phrases.SAYS.format(text=fact.quotation)


def said(query: Query, choice: RankedClaim) -> Finding:
    """As if it were sure, unless the print itself is in doubt."""
    claim, field, fact = choice.claim, choice.claim.field, _fact(query, choice)
    lines = claim.core.lines if claim.core and not (field or claim.delicate) else claim.lines
    hedge = doubt(
        query.page.scene, lines, risk_of(query), field.text if field else "", weighed=True
    )
    if field and field.form == "date":
        hedge = hedge or _doubt_of_expiry(query, field)
    caption = fact.worded(choice.caption.wording) if choice.caption else ""
    if len((hedge or phrases.GUESS).format(clause=caption).split()) > MAX_WORDS:
        caption = ""
    evidence = dict.fromkeys((*(field.label_lines if field else ()), *claim.lines))
    finding = Finding(
        caption or _clause(query, choice),
        "answered",
        choice.source,
        tuple(map(Evidence.of, evidence)),
        choice.value,
        choice.chance,
        fact if choice.caption else None,
    )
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
    """Another date or balance under the same label."""
    field = choices[0].claim.field
    if field and query.request.intent == "balance":
        rivals = _namesakes(query, field)
        return next((x for x in choices[1:] if x.claim.field in rivals), None)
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


def _tied(query: Query, choices: list[RankedClaim]) -> RankedClaim | None:
    """The figure beside the best one, if the question favours neither of their labels."""
    best, first = choices[0].claim, choices[0].claim.field
    if not first or best.delicate or query.page.named(first.label).get("total", 0) > NAMED:
        return None
    near = (first.statement, query.page.before(first.statement), query.page.after(first.statement))

    def merit(claim: Claim) -> float:
        return agreement(query, claim.label) + shared_words(query.words, claim.text)

    for one in choices[1:4]:
        if (other := one.claim.field) and one.chance >= TIED * choices[0].chance:
            labels = {squashed(f"{x.label} {x.column}") for x in (first, other)} - {""}
            alike = other.form == first.form and other.statement in near and len(labels) == 2
            new = squashed(other.text) not in squashed(best.text)
            if alike and new and merit(one.claim) > merit(best) - 0.2:
                return one
    return None


def _adds_to(query: Query, first: Claim, second: Claim) -> bool:
    """Two figures in one breath would only be mixed up."""
    figure = query.request.wants("date", "amount", "phone", "quantity", "duration") > 0.5
    if figure or risk_of(query) != "ordinary" or not second.statements:
        return False
    return set(first.lines).isdisjoint(second.lines) and likeness(second.text, first.text) < 1


def _both(query: Query, first: RankedClaim, second: RankedClaim) -> Finding:
    one, other = said(query, first), said(query, second)
    quoted = phrases.SAYS.format(text=_fact(query, first).quotation)
    opening = quoted if first.claim.field else _clause(query, first)
    either = phrases.EITHER.format(first=opening, second=second.claim.text)
    clause = phrases.NOT_SURE_WHICH.format(clause=either)
    return replace(one, clause=clause, status="unsure", evidence=one.evidence + other.evidence)
