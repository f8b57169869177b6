"""Answers "the other one" and "the second one", among the print that could answer a question."""

from dataclasses import replace

from model.answering.models import Models
from model.answering.pipeline import RankedClaim, choose
from model.answering.readers import Query
from model.answering.readers.layout import FITS, fit, fitting_fields
from model.answering.render import said
from model.answering.selection.verify import Claim, claim_of_field, claim_of_statement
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
        claims = [claim_of_statement(query.page, one, one.text) for one in shown]
    else:
        claims = _values(query) if typed else _statements(models, query)

    def was_given(claim: Claim) -> bool:
        there = any(line.box in boxes for line in claim.lines)
        return there and (not claim.field or squashed(claim.field.text) in squashed(given.clause))

    new = [one for one in claims if listing or not was_given(one)]
    claim = _chosen(query, pick, claims, new)
    if claim is None:
        return declined(phrases.NO_OTHER)
    plain = replace(query, request=replace(query.request, intents={"text": 1.0}))
    finding = said(plain, RankedClaim(claim, 1.0, "ocr", (claim.field or claim).text))
    return finding if typed or listing else finding.hedged(phrases.GUESS)


def _values(query: Query) -> list[Claim]:
    """Of the form that suits the question best, the likeliest first, and each once."""
    fields = list(fitting_fields(query))
    best = max((fit(query.request, one.form) for one in fields), default=0)
    wanted = [one for one in fields if fit(query.request, one.form) == best > 0.5]
    distinct = {(squashed(x.text), x.label, x.column): x for x in reversed(wanted)}
    return [claim_of_field(query.page, one) for one in wanted if one in distinct.values()]


def _statements(models: Models, query: Query) -> list[Claim]:
    claims: list[Claim] = []
    for one in choose(models, query, look=False):
        apart = all(set(one.claim.lines).isdisjoint(other.lines) for other in claims)
        if one.claim.statements and apart and one.chance >= models.selector.guess / 2:
            claims.append(one.claim)
    return claims


def _chosen(query: Query, pick: Pick, claims: list[Claim], new: list[Claim]) -> Claim | None:
    if pick.which == "other":
        return next(iter(new[pick.number :]), None)
    if len(claims) < 2:
        return None
    if pick.which in ("left", "right"):
        placed = sorted(claims, key=lambda one: one.lines[0].page.left)
    elif pick.which in ("top", "bottom"):
        placed = sorted(claims, key=lambda one: one.lines[0].page.top)
    else:
        order = query.page.layout.statements
        placed = sorted(claims, key=lambda one: order.index(one.statements[0]))
    if pick.which != "nth":
        return placed[0 if pick.which in ("left", "top") else -1]
    claim = next(iter(placed[pick.number :]), None)
    # The user cannot see the order, so "the second" is never the one that was just given.
    return new[0] if pick.number == 1 and claim not in new and new else claim
