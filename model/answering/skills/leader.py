"""A capable model answers in its own words. Doses, warnings and allergens stay quotations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from model.answering.claims import REFUSAL, Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills import allergy, dose, warnings
from model.answering.skills.language import foreign_language
from model.answering.skills.skill import Skill
from model.answering.text import allergens
from model.answering.text.doses import DOSE, HOW_OFTEN
from model.answering.text.matching import likeness
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_answered
from model.answering.text.sentences import sentences_of
from model.answering.text.tables import headed
from model.answering.understanding.requests import CLEAR, request_for
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.layout import Statement
from model.core.words import pattern, squashed
from model.perception.layout import layout_of
from model.vlm.briefing import NO_ANSWER, briefed

MAX_TOKENS = 400
MAX_PRINT = 12_000
"""Characters of OCR's text. With the picture and the talk, more would overflow a small context."""
NO_ANSWER_IS_RIGHT = 0.92
WEAK = 0.6
"""The chance that a model is right, if it is known to be unfit to lead and was made to."""
_ALWAYS_ANSWERABLE = ("identify", "more", "summary", "read", "task")
_REFUSES = pattern(
    rf"""\W*(?:{NO_ANSWER}|(?:i'm |i am )?sorry\b
    |i(?: can ?not| can't| could ?not| couldn't| don't| do not|(?:'m| am) (?:unable|not able))\b
    (?!.*(?:\d|\bbut\b))|[^\d,]*(?:\bnot|n't) (?:mentioned|visible|shown|given|specified)
    [^\d,]*$)"""
)
_USES = pattern(r"\b(?:take|give|use|apply|swallow|inject|dos(?:e|age))\b")
_PROHIBITS = pattern(r"\b(?:(?:do|must|should|can)(?: ?not|n't|'t)|never|avoid)\b(?<!I can't)")
_CONTAINS = pattern(r"contain|\bfree\b|allerg|trace|suitable|\b(?:no|not|without)\b|n't\b")


def propose(models: Models, query: Query) -> Iterator[Claim]:
    """Its first sentence competes with the other skills. If that wins, the rest follow."""
    if not (models.vlm and models.vlm.leads):
        return
    printed = _printed(query)
    talk = [exchange for exchange in query.history.exchanges if exchange.reply]
    messages = briefed(query.page.scene, printed[:MAX_PRINT], talk, query.spoken)
    sentences = sentences_of(models.vlm.stream(messages, MAX_TOKENS, query.check))
    in_part = [Claim(Finding(phrases.ONLY_THE_START, "answered", "vlm"), Basis.QUOTATION)]
    claims = _claims(query, sentences)
    if models.vlm.is_weak:
        claims = (x if x.refuses else replace(x, chance=min(x.chance, WEAK)) for x in claims)
    if first := next(claims, None):
        rest = chain(claims, in_part if printed[MAX_PRINT:] else ())
        found_nothing = first.refuses and first.basis is Basis.OWN_WORDS
        yield first if found_nothing else replace(first, rest=rest)


def _printed(query: Query) -> str:
    numbered = (f"Page {n + 1}:\n{laid_out(page)}" for n, page in query.pages.items())
    return "\n\n".join(numbered) or laid_out(query.page)


def laid_out(page: Page) -> str:
    def row(statement: Statement) -> str:
        return " | ".join(map(headed, statement.cells)) or statement.text

    blocks = layout_of(page.scene.unabridged).blocks
    return "\n\n".join("\n".join(map(row, block.statements)) for block in blocks)


def _claims(query: Query, sentences: Iterable[tuple[str, bool]]) -> Iterator[Claim]:
    """Nothing is said twice."""
    said: set[str] = set()
    for text, more in sentences:
        if not said and _REFUSES.match(text):
            always = query.request.chance(*_ALWAYS_ANSWERABLE) > CLEAR
            chance = REFUSAL if always else NO_ANSWER_IS_RIGHT
            yield Claim(_no_answer(query), Basis.OWN_WORDS, chance)
            return
        for claim in _as_allowed(query, text):
            if (words := squashed(claim.draft.clause)) not in said:
                said.add(words)
                yield replace(claim, last=not more)


def _no_answer(query: Query) -> Finding:
    if query.request.wants("seen") > 0.5 or not query.page.scene.lines:
        return declined(phrases.NOT_IN_VIEW, "vlm")
    return not_answered(query.page.scene, query.request).by("vlm")


def _as_allowed(query: Query, text: str) -> Iterator[Claim]:
    """Its own words, or the quotation that they stand for. Foreign print gets both."""
    draft = Finding(text, "answered", "vlm")
    if text == phrases.STOPPED_SHORT:
        yield Claim(draft, Basis.QUOTATION)
        return
    quotations = [_quotation(query, page, text) for page in query.pages_in_hand]
    if not any(quotations):
        yield Claim(draft, Basis.OWN_WORDS)
        return
    quoted = [x for x in quotations if x and x.status != "declined"]
    if not quoted:  # the print has no such thing, and the sentence is left out
        yield Claim.refusal(phrases.NOT_ANSWERED)
    yield from (Claim(x.by("vlm"), Basis.QUOTATION) for x in quoted)
    if quoted and foreign_language(query.page.scene):
        yield Claim(replace(draft, clause=phrases.MAY_MEAN.format(text=text)), Basis.OWN_WORDS)


def _quotation(query: Query, page: Page, text: str) -> Finding | None:
    """None unless the sentence gives a dose, a warning, or what allergens it holds."""
    roles = page.intents.printed(text)
    as_request = partial(request_for, page.intents, text, query.spoken)
    medicinal = query.risk_of(text) == "medicine"
    if (DOSE.search(text) and medicinal) or (
        medicinal and _USES.search(text) and (HOW_OFTEN.search(text) or roles["dose"] > LIKELY)
    ):
        return dose.answer_dose(page, query.request)
    if allergens.mentions_any(text) and (query.risk == "caution" or _CONTAINS.search(text)):
        names = re.findall(r"(?i)\w+[ -]free \w+", text)  # as in "gluten-free bread"
        naming = query.request.wants("name") + query.request.chance("identify") > LIKELY
        if not (names and naming) and not any(likeness(x, page.scene.text) == 1 for x in names):
            return allergy.answer_allergen(page, replace(as_request(), context=""))
    signs = roles["warning"] > LIKELY, medicinal, bool(_PROHIBITS.search(text))
    if sum(signs) > 1:
        found = warnings.warning_about(page, as_request(), LIKELY)
        return found or (declined(phrases.NO_MEDICAL_ADVICE) if medicinal else None)
    return None


SKILL = Skill(lambda query: float(query.lead), propose, Basis.OWN_WORDS)
