"""Questions about how things look. The VLM may use only words that need no reading."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.readers.seeing import by_sight, is_refusal
from model.answering.skills.skill import Skill, asked, assistant
from model.answering.understanding.requests import PAGE_WORDS
from model.answering.understanding.splitting import is_yes_or_no
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.errors import ModelError
from model.core.words import is_everyday, tokens

if TYPE_CHECKING:
    from model.vlm import Vlm

SEEN_SURE, SEEN_GUESS = 0.4, 0.16
COUNTED = 0.5
"""These three are the least probabilities that the VLM must give its own words."""
LIKELY_RIGHT, MAY_BE_RIGHT = 0.85, 0.6
MAX_COUNT, MAX_WORDS = 6, 12
BOTH_WAYS = ("Answer yes or no.", "Answer no or yes.")
CHOICE_TOKENS = 2


def _seen(vlm: "Vlm", query: Query) -> Claim:
    (seen,) = by_sight(vlm, query)
    words, colour = tokens(seen.text), query.request.intent == "colour"
    counted = seen.text.isdecimal() and 0 < int(seen.text) <= MAX_COUNT and seen.score >= COUNTED
    plain = all(map(is_everyday, words)) and len(words) <= MAX_WORDS and not is_refusal(seen.text)
    if seen.score < SEEN_GUESS or not (plain or counted) or (query.page.is_medicine and not colour):
        return Claim.of(declined(phrases.CANNOT_TELL, "vlm"), Basis.LOOKS)
    draft = Finding(seen.text.lower(), "answered", "vlm")
    if colour and plain and seen.score >= SEEN_SURE:
        return Claim(draft, Basis.LOOKS, LIKELY_RIGHT)
    return Claim(draft.hedged(phrases.GUESS_IT_IS), Basis.LOOKS, MAY_BE_RIGHT)


def _yes_or_no(vlm: "Vlm", query: Query) -> Claim:
    """It is asked with each choice first. A small model says yes to any question with a "not"."""
    prompts = (f"{query.request.question} {choice}" for choice in BOTH_WAYS)
    replies = (vlm.propose(query.page.scene, x, CHOICE_TOKENS, query.check) for x in prompts)
    verdicts = {"".join(tokens(reply.text)[:1]) for reply in replies}
    if verdicts not in ({"yes"}, {"no"}):
        return Claim.of(declined(phrases.CANNOT_TELL, "vlm"), Basis.LOOKS)
    verdict = phrases.THINK_SO if verdicts == {"yes"} else phrases.THINK_NOT
    draft = Finding(phrases.FROM_LOOKS.format(verdict=verdict), "unsure", "vlm")
    return Claim(draft, Basis.LOOKS, MAY_BE_RIGHT)


def _fit(query: Query) -> float:
    """With no print in view, "what kind?" and "how many?" can only be about looks.

    Of a page of print, a yes or no is as likely to be about what it says.
    """
    unprinted = () if query.page.scene.lines else ("product", "count")
    fit = asked("colour", "appearance", "state", *unprinted)(query)
    of_a_page = query.request.intent == "state" and len(query.page.scene.words) > PAGE_WORDS
    return fit * (MAY_BE_RIGHT if of_a_page else 1)


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    question = query.request.question
    if models.vlm is None:
        raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["vlm"]))
    if not (vlm := assistant(models, query)):
        return
    if " or " in question or not (is_yes_or_no(question) or query.request.intent == "state"):
        yield _seen(vlm, query)
    elif query.risk == "ordinary":
        yield _yes_or_no(vlm, query)
    else:
        yield Claim.refusal(phrases.CANNOT_TELL)


SKILL = Skill(_fit, _propose, Basis.LOOKS, stands_in=True)
