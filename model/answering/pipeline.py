"""The one way to a finding: skills propose, checks test, and the policy decides."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from model.answering.claims import Claim
from model.answering.judging import Judged, judged
from model.answering.models import Models
from model.answering.policy import POLICY, Basis
from model.answering.query import Query
from model.answering.skills.listed import SKILLS
from model.answering.skills.skill import Skill
from model.answering.text.matching import likeness
from model.answering.text.mentions import figures_in, is_same
from model.answering.text.quoting import not_printed
from model.answering.understanding.requests import in_view_of
from model.answering.wording import beside_the_print, with_next_sentence
from model.core import phrases
from model.core.answer import Finding
from model.core.errors import ModelError
from model.vlm.messages import VlmError

FALLIBLE, LAST_RESORT = 0.95, 0.5
"""What a skill's fit counts for, unless it works by code. The second is for one that stands in."""
LEAST_FIT = 0.15
MODEL_MISSING = 0.3
"""What it is worth to say that a skill's model is missing. It beats an ordinary refusal."""


def finding_for(models: Models, query: Query) -> Finding:
    query.check()
    query = replace(query, request=in_view_of(query.page, query.request))
    try:
        return _heard_out(models, query, _best(models, query))
    except VlmError:  # the user has been told, and the built-in model stands in
        return _best(models, replace(query, lead=False)).finding


def _best(models: Models, query: Query) -> Judged:
    """A claim's merit is its chance times its skill's fit. A skill that cannot win is not run."""
    fits = {x: _fit(x, query) for x in SKILLS if x.basis in POLICY[query.risk].heard}
    best, beaten = Judged(not_printed(query.page.scene, ""), 0.0, Claim.refusal("")), []
    for skill in sorted(fits, key=lambda skill: -fits[skill]):
        if fits[skill] <= max(best.merit, LEAST_FIT):
            break
        for rival in _allowed(models, query, skill, fits[skill]):
            wins = rival.merit > best.merit and not _only_backs(query, rival, best)
            best, loser = (rival, best) if wins else (best, rival)
            beaten.append(loser)
    return best._replace(finding=_in_the_light_of(query, beaten, best))


def _fit(skill: Skill, query: Query) -> float:
    if skill.by_code:
        return skill.fit(query)
    return skill.fit(query) * (LAST_RESORT if skill.stands_in and query.lead else FALLIBLE)


def _allowed(models: Models, query: Query, skill: Skill, fit: float) -> Iterator[Judged]:
    """A skill's claims that pass. Of a model's sentences, the first that does."""
    try:
        claims = list(skill.propose(models, query))
    except VlmError:
        raise
    except ModelError as error:
        claims = [Claim.refusal(str(error), MODEL_MISSING)]
    for claim in claims:
        for number, sentence in enumerate(chain([claim], claim.rest or ())):
            verdict = judged(models, query, replace(sentence, rest=claim.rest), fit)
            if verdict and not (sentence.refuses and claim.rest):
                yield verdict._replace(whole=number == 0)
                break


def _in_the_light_of(query: Query, beaten: list[Judged], best: Judged) -> Finding:
    """A rival that lost can still cast doubt, or stand beside a guess."""
    if rival := next((x for x in beaten if _disagrees(query, x, best)), None):
        doubted = best.finding.hedged(phrases.GUESS)
        return (
            doubted
            if rival.claim.basis is Basis.OWN_WORDS
            else beside_the_print(doubted, rival.finding)
        )
    own = best.claim.basis is Basis.OWN_WORDS and not best.claim.refuses
    printed = [x for x in beaten if x.claim.basis is Basis.PRINT and x.finding.evidence]
    if own and printed and best.claim.last and not best.finding.evidence:
        return beside_the_print(best.finding, max(printed, key=lambda x: x.merit).finding)
    return best.finding


def _only_backs(query: Query, rival: Judged, best: Judged) -> bool:
    """A reader that finds what the leading model said does not take its place."""
    confirmed = best.claim.basis is Basis.OWN_WORDS and best.finding.status == "answered"
    return confirmed and not _disagrees(query, rival, best)


def _disagrees(query: Query, loser: Judged, winner: Judged) -> bool:
    """The leading model and a reader of print gave different figures, or different words."""
    if winner.claim.basis is Basis.OWN_WORDS:
        said, read = figures_in(winner.finding.clause), figures_in(loser.finding.value)
        digits = ["".join(figure.digits for figure in side) for side in (said, read)]
        same = digits[1] in digits[0] or any(is_same(a, b) for a in said for b in read)
        bore_it_out = (figures_in(line.text) for line in winner.finding.evidence)
        same = same or any([x.text for x in line] == [x.text for x in read] for line in bore_it_out)
        comparable = read and (said or query.wants_a_figure) and not winner.claim.refuses
        return loser.finding.status == "answered" and bool(comparable) and not same
    led = loser.claim.basis is Basis.OWN_WORDS and winner.claim.basis is Basis.PRINT
    return led and likeness(winner.finding.value, loser.claim.draft.clause) < 1


def _heard_out(models: Models, query: Query, first: Judged) -> Finding:
    """Each further sentence is checked as it comes, and what is ready is heard meanwhile."""
    finding, whole, doubting = first.finding, first.whole, first.finding.status == "unsure"
    if not first.claim.last:
        query.tell(finding)
    for claim in first.claim.rest or ():
        sentence = judged(models, query, claim, doubting=doubting)
        whole = whole and sentence is not None and not claim.refuses
        if sentence and not claim.refuses:
            finding = with_next_sentence(finding, sentence.finding)
            doubting = sentence.finding.status == "unsure"
            if not claim.last:
                query.tell(finding)
    return finding if whole else finding.followed_by(phrases.LEFT_OUT)
