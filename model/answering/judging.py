"""Puts a claim to the checks, and decides by the policy whether it is sure, hedged or not said."""

import re
from dataclasses import replace
from typing import NamedTuple

from model.answering import wording
from model.answering.checks import CHECKS
from model.answering.claims import Claim, Support
from model.answering.models import Models
from model.answering.policy import POLICY, Basis
from model.answering.query import Query
from model.answering.text.page import Page
from model.answering.understanding.splitting import is_yes_or_no
from model.core import phrases
from model.core.answer import Finding
from model.core.timing import stage
from model.perception.perceiver import looked_closer, may_hold_more

SURE, GUESS = 0.81, 0.31
"""The least chances for a skill's own claim. Those that the selector weighed go by its own."""
SURE_FIT = 0.45
"""With less, the question may well be about something else, and the answer is hedged."""
PRINTED, CORRECTED, PARTLY_CONFIRMED, UNCONFIRMED = 0.95, 0.9, 0.85, 0.78
"""The chance that a leading model's sentence is right, by what the checks made of it.

Even a figure that is printed may be the wrong one, so the readers of print are still asked."""
ILL_READ = 0.75
"""Beside a leading model, print that a check doubts counts for this much."""


class Judged(NamedTuple):
    finding: Finding
    merit: float
    claim: Claim
    whole: bool = True
    """No sentence before it had to be left out."""


def judged(
    models: Models, query: Query, claim: Claim, fit: float = 1.0, doubting: bool = False
) -> Judged | None:
    """None if it may not be said. While `doubting`, the last sentence's hedge still holds."""
    if claim.refuses:
        return Judged(claim.draft, fit * claim.chance, claim)
    sure, guess = (models.selector.sure, models.selector.guess) if claim.weighed else (SURE, GUESS)
    if claim.chance < guess:
        return None
    supports = _checked(query, claim)
    if claim.basis is Basis.OWN_WORDS and _is_worth_reading_again(query, claim, supports):
        closer = Page(looked_closer(models, query.page.scene, query.check), models.intents)
        again = _checked(replace(query, page=closer), claim)
        supports = max(supports, again, key=lambda found: _chance(found, True))
    doubts = [support for support in supports if support.verdict != "agrees"]
    if any(x.verdict == "contradicts" and not x.correction for x in doubts):
        return None
    if claim.basis is Basis.OWN_WORDS:
        if any(map(_is_a_guess, doubts)) and not POLICY[query.risk_of(claim.draft.clause)].guesses:
            return None
        if query.risk == "caution" and re.match(r"(?i)yes\b", claim.draft.clause):
            return None
        of_a_figure = re.search(r"\d", claim.draft.clause) or query.wants_a_figure
        chance = claim.chance * _chance(supports, bool(of_a_figure))
        if claim.chance < sure and not doubts:
            supports.append(Support("silent"))
        finding = wording.own_words(query, claim.draft, supports, doubting)
        return Judged(replace(finding, chance=chance), fit * chance, claim)
    finding = claim.draft
    for doubt in doubts:
        finding = finding.hedged(doubt.hedge)
    if claim.chance < sure or fit < SURE_FIT:
        finding = finding.hedged(phrases.GUESS)
    risky = query.risk == "near hazard" and is_yes_or_no(query.request.question)
    if risky and claim.basis is Basis.PRINT and finding.status != "answered":
        return None
    weak = query.lead and claim.basis is Basis.PRINT and bool(doubts)
    return Judged(finding, fit * claim.chance * (ILL_READ if weak else 1), claim)


def _checked(query: Query, claim: Claim) -> list[Support]:
    with stage("checks"):
        return [support for check in CHECKS for support in check(query, claim)]


def _is_worth_reading_again(query: Query, claim: Claim, supports: list[Support]) -> bool:
    """The model saw a figure where OCR has none. A display or a stamp can need a closer look."""
    unread = (claim.draft.clause[slice(*x.span)] for x in supports if x.span and _is_a_guess(x))
    able = query.look and not query.one_of_many and may_hold_more(query.page.scene)
    return able and any(re.search(r"\d", words) for words in unread)


def _is_a_guess(doubt: Support) -> bool:
    """The print has nothing for it. A doubt with a hedge is only about how well that was read."""
    return doubt.verdict == "silent" and not doubt.hedge


def _chance(supports: list[Support], of_a_figure: bool) -> float:
    if any(map(_is_a_guess, supports)):
        return PARTLY_CONFIRMED if any(x.verdict == "agrees" for x in supports) else UNCONFIRMED
    if any(x.verdict == "contradicts" for x in supports):
        return CORRECTED
    return PRINTED if of_a_figure else 1.0
