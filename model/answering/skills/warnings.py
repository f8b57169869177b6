"""A question of safety gets the printed warning that bears on it, whole, and never a verdict."""

from collections.abc import Iterator

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.selection.passages import NEGATION
from model.answering.skills import allergy
from model.answering.skills.skill import Skill, asked, cautioned
from model.answering.text.allergens import named_in
from model.answering.text.cautions import CAUTIONS, UNLIKELY, whole
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote
from model.answering.text.values import values_in
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.layout import Statement, Statements
from model.core.request import Request, Risk
from model.core.words import content_words

RELATED = 0.3


def _together(page: Page, statements: list[Statement]) -> Statements:
    return page.layout.in_order(x for one in statements for x in whole(page, one))


def warning_about(page: Page, request: Request, least: float = 0.0) -> Finding | None:
    """The print that bears on a question of safety, among what is at `least` likely a warning."""
    printed = [x for x in page.layout.statements if page.role(x, *CAUTIONS, "storage") >= least]
    risk: Risk = "medicine" if page.is_medicine else "allergen"
    subject = request.subject or page.intents.subject(request.context)
    subject = tuple(word for word in subject if not word.startswith(("warn", "caution", "precaut")))
    cautions = [x for x in printed if page.role(x, *CAUTIONS) > UNLIKELY]
    for pool in (cautions, printed):
        named = {one: shared_words(subject, one.text) for one in pool}
        if most := max(named.values(), default=0):
            statements = _together(page, [one for one in pool if named[one] == most])
            return quote(page.scene, statements, risk)
    asked = content_words(request.question)
    bans = (x for x in page.layout.statements if NEGATION.search(x.text))
    if on_it := [x for x in bans if shared_words(asked, x.text) >= min(len(asked), 2) > 0]:
        return quote(page.scene, _together(page, on_it), risk)
    warnings = [one for one in printed if page.role(one, "warning") > 0.3]
    general = all(word.startswith(("danger", "harm", "hazard", "risk")) for word in subject)
    if not warnings or (least and not (general and "this" in request.question)):
        return None
    if general:
        return quote(page.scene, _together(page, warnings), risk)
    vector = page.intents.vector
    meant = vector(" ".join(subject)), vector(request.said)
    likeness = {one: max(float(vector(one.text) @ x) for x in meant) for one in warnings}
    best = max(warnings, key=lambda one: likeness[one])
    finding = quote(page.scene, whole(page, best), risk).hedged(phrases.NOT_SURE_SAFE)
    return finding if likeness[best] > RELATED else None


def answer_opened(page: Page) -> Finding:
    """The printed expiry date holds only while the pack is sealed."""
    timed = [
        x for x in page.layout.statements if any(v.form == "duration" for v in values_in(x.text))
    ]
    found = tuple(one for one in timed if page.role(one, "opened") > 0.3)
    risk: Risk = "medicine" if page.is_medicine else "ordinary"
    return quote(page.scene, found, risk) if found else not_printed(page.scene, "opened")


def _warning(_: Models, query: Query) -> Iterator[Claim]:
    page, request = query.page, query.request
    if named_in(request.said) and (found := allergy.answer_allergen(page, request)).evidence:
        yield Claim(found, Basis.QUOTATION)
    cause = phrases.NO_MEDICAL_ADVICE if page.is_medicine else phrases.NO_SAFETY_ADVICE
    yield Claim.of(warning_about(page, request) or declined(cause), Basis.QUOTATION)


def _hazard(_: Models, query: Query) -> Iterator[Claim]:
    found = warning_about(query.page, query.request, LIKELY)
    yield Claim.of(found or declined(phrases.NO_HAZARD_ADVICE), Basis.QUOTATION)


def _opened(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(answer_opened(query.page), Basis.QUOTATION)


WARNING = Skill(cautioned("warning"), _warning, Basis.QUOTATION, by_code=True)
OPENED = Skill(cautioned("opened"), _opened, Basis.QUOTATION, by_code=True)
HAZARD = Skill(asked("hazard"), _hazard, Basis.QUOTATION)
