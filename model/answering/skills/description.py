"""What is this, and what does it say? The VLM may name only what can be seen without reading."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from model.answering.captioning import captioned, perceive_all
from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.readers.seeing import ask_vlm
from model.answering.skills import displays
from model.answering.skills.looks import SEEN_GUESS, SEEN_SURE
from model.answering.skills.skill import Skill, asked, assistant
from model.answering.text.headline import banner
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote, refusal, risk_by_form
from model.answering.understanding.splitting import is_yes_or_no
from model.core import phrases
from model.core.answer import Fact, Finding, declined, joined_findings
from model.core.errors import CancelCheck
from model.core.layout import Statement, lines_of
from model.core.request import Candidate
from model.core.words import FUNCTION_WORDS, content_words, is_everyday, tokens, with_article

if TYPE_CHECKING:
    from model.vlm import Vlm

DESCRIBE = "What is the main object in this picture? Answer in a few words."
MAX_READ_WORDS = 40
DESCRIBED = 0.85
"""What a description is worth. A banknote's value, or a display's reading, is worth more."""
LARGEST_PRINT = 0.4
"""The chance that a pack's largest print is its medicine's name, where no reader found that."""
_TRAILING = FUNCTION_WORDS - {"can"} | {"next", "near", "sitting", "showing"}
_DETAIL = frozenset({"with", "on", "in", "that"})
"""What follows these is where the VLM starts to embroider."""
_HOLDERS = frozenset("bottle box packet package pack tube jar label container carton".split())


def _plain_part(text: str) -> str:
    """The start of a phrase, up to its first word that would have to be read to be known."""
    kept: list[str] = []
    for position, word in enumerate(text.replace('"', "").split()):
        is_name = position > 0 and word.istitle()
        if is_name or word in _DETAIL or not all(map(is_everyday, tokens(word))):
            break
        kept.append(word if word.isupper() and len(word) > 1 else word.lower())
    while kept and (kept[-1] in _TRAILING or not tokens(kept[-1])):
        kept.pop()
    return " ".join(kept).strip(",.;")


def _appearance(page: Page, vlm: "Vlm", check: CancelCheck, least: float) -> tuple[str, bool]:
    """What the thing looks like, if that is known, and whether it is sure."""
    proposal = ask_vlm(vlm, page.scene, DESCRIBE, check)
    seen = _plain_part(proposal.text)
    thing, _, contents = seen.partition(" of ")
    unread = bool(set(content_words(contents)) - set(content_words(page.scene.text)))
    if page.is_medicine:  # only its label can say what a medicine is
        seen, unread = thing if _HOLDERS & set(content_words(thing)) else "", False
    if not seen or proposal.score < least:
        return "", False
    # "A carton of milk" may hold oat drink, unless it says milk.
    return with_article(seen), proposal.score >= SEEN_SURE and not unread


def _quoted(page: Page, statements: tuple[Statement, ...], wording: str = phrases.SAYS) -> Finding:
    risk = "medicine" if page.is_medicine else risk_by_form(page.scene, lines_of(statements))
    return quote(page.scene, statements, risk, wording)


def describe(page: Page, vlm: "Vlm | None", check: CancelCheck) -> Finding:
    """A few words: what it looks like, and its most prominent print."""
    printed = banner(page.scene)
    least = SEEN_GUESS / (2 if printed else 1)
    seen, sure = _appearance(page, vlm, check, least) if vlm else ("", False)
    if not seen:
        return _quoted(page, printed) if printed else declined(phrases.CANNOT_IDENTIFY)
    wording = phrases.SEEN_MARKED.format(text=seen, printed="{text}")
    finding = (_quoted(page, printed, wording) if printed else Finding(seen, "answered")).by("vlm")
    return finding if sure else finding.hedged(phrases.LOOKS_LIKE)


def as_captioned(page: Page, captions: list[Candidate]) -> Finding | None:
    """The caption that was written with no question, if it points at the most prominent print."""
    printed = banner(page.scene)
    for one in captions:
        wording = Fact("{text}").worded(one.wording)
        if wording and set(one.lines) & set(lines_of(printed)):
            return _quoted(page, printed, wording).by("captioner")
    return None


def name_medicine(page: Page, wording: str = phrases.SAYS) -> Finding:
    printed = banner(page.scene)
    return _quoted(page, printed, wording) if printed else not_printed(page.scene, "name")


def read_aloud(page: Page) -> Finding:
    """For "what does it say?": all of a short text, or the headline of a long one."""
    scene, statements = page.scene, page.layout.statements
    if not any(len(line.text) > 1 and line.confidence >= 0.8 for line in scene.lines):
        return refusal(scene, phrases.ILLEGIBLE)
    if len(scene.words) <= MAX_READ_WORDS:
        return _quoted(page, statements)
    start = _quoted(page, banner(scene) or statements[:1], phrases.SAYS_AND_MORE)
    return start.hedged(phrases.NOT_SURE_ALL)


def _identify(models: Models, query: Query) -> Iterator[Claim]:
    """A display is described with its reading."""
    page = query.page
    finding = describe(page, assistant(models, query), query.check)
    if finding.source == "ocr" and models.captioner:
        if models.perceives_all or not models.vlm:  # only the detector could then name the thing
            perceive_all(models, page.scene, query.check)
        finding = as_captioned(page, captioned(models, query, [])) or finding
    if reading := not page.is_medicine and displays.lit_reading(models, query):
        finding = reading if finding.status == "declined" else joined_findings([finding, reading])
    yield Claim.of(finding, Basis.PRINT, DESCRIBED)


def _what_it_is(query: Query) -> float:
    """A description is also the last resort for a summary."""
    return max(asked("identify")(query), LARGEST_PRINT * (query.request.intent == "summary"))


def _read(_: Models, query: Query) -> Iterator[Claim]:
    lit = any(line.on_display for line in query.page.scene.lines)
    yield Claim.of(read_aloud(query.page), Basis.PRINT, DESCRIBED if lit else 1.0)


def _name(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(name_medicine(query.page).hedged(phrases.NOT_SURE), Basis.PRINT, LARGEST_PRINT)


def _names_another_medicine(query: Query) -> float:
    """Asked "is this the aspirin?" of another medicine, no reader may seem to confirm it."""
    request, page = query.request, query.page
    absent = len(request.subject) > shared_words(request.subject, page.scene.text)
    to_confirm = is_yes_or_no(request.question) and " or " not in request.question
    asks = to_confirm and request.chance("fact", "medicine") > LIKELY
    return float(asks and absent and page.is_medicine)


def _not_called(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim(name_medicine(query.page, phrases.NOT_CALLED).hedged(phrases.NOT_SURE), Basis.PRINT)


def _of_a_medicine(query: Query) -> float:
    return float(query.request.intent == "medicine" and query.page.is_medicine)


IDENTIFY = Skill(_what_it_is, _identify, Basis.PRINT, stands_in=True)
READ = Skill(asked("read", "everything"), _read, Basis.PRINT, stands_in=True)
MEDICINE = Skill(_of_a_medicine, _name, Basis.PRINT, stands_in=True)
OTHER_MEDICINE = Skill(_names_another_medicine, _not_called, Basis.PRINT, by_code=True)
