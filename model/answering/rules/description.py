"""What is this, and what does it say? The VLM may name only what can be seen without reading."""

import re
from typing import TYPE_CHECKING

from model.answering.readers.seeing import ask_vlm
from model.answering.rules.looks import SEEN_GUESS, SEEN_SURE
from model.answering.text.doses import DOSE, STRENGTH
from model.answering.text.page import Page
from model.answering.text.quoting import not_printed, quote, refusal, risk_by_form
from model.core import phrases
from model.core.answer import Fact, Finding, declined
from model.core.errors import CancelCheck
from model.core.layout import Lines, Statement, lines_of, quotation
from model.core.request import Candidate
from model.core.scene import Line, Scene
from model.core.words import FUNCTION_WORDS, content_words, is_everyday, tokens, with_article
from model.perception.layout import layout_of

if TYPE_CHECKING:
    from model.vlm import Vlm

DESCRIBE = "What is the main object in this picture? Answer in a few words."
MAX_READ_WORDS, MAX_BANNER_WORDS = 40, 10
_TRAILING = FUNCTION_WORDS - {"can"} | {"next", "near", "sitting", "showing"}
_DETAIL = frozenset({"with", "on", "in", "that"})
"""What follows these is where the VLM starts to embroider."""
_HOLDERS = frozenset("bottle box packet package pack tube jar label container carton".split())


def headline(scene: Scene) -> Lines:
    """The largest clear words, favouring the middle of the picture, where a held thing is."""
    clear = [
        line
        for line in scene.lines
        if line.confidence >= 0.9 and not line.cut_off and re.search(r"[^\W\d_]{3}", line.text)
    ]

    def prominence(line: Line) -> float:
        return min(line.page.height, line.page.width) * (1 - abs(line.box.centre[0] - 0.5))

    largest = max(map(prominence, clear), default=0)
    first = next((line for line in clear if prominence(line) >= 0.8 * largest), None)
    if first is None:
        return ()
    # A name may be set one word to a line, in one size.
    block = layout_of(scene).block_of(first).lines
    stack = [first]
    for line in block[block.index(first) + 1 :][:3]:
        alike = 0.74 < line.page.height / first.page.height < 1.35
        if not (alike and line in clear and (first.text + line.text).isalpha()):
            break
        stack.append(line)
    return tuple(stack)


def _banner(scene: Scene) -> tuple[Statement, ...]:
    """The headline's statements, and any strength. A dose or a long one is left for questions."""
    layout = layout_of(scene)
    whole = layout.holding(headline(scene))
    whole += tuple(x.heading for x in whole if x.heading and x.heading.text.endswith(":"))
    short = [x for x in layout.statements if len(x.text.split()) <= MAX_BANNER_WORDS]
    strengths = [x for x in short if STRENGTH.search(x.text) and not DOSE.search(x.text)]
    is_table = sum(bool(re.search(r"\d ?g\b", x.text)) for x in short) > 1 or strengths[2:]
    if len(quotation(whole).split()) > MAX_BANNER_WORDS or DOSE.search(quotation(whole)):
        whole = ()
    if not whole and len(scene.words) <= 3 and not DOSE.search(scene.text):
        lines = (x for x in scene.lines if x.confidence > 0.95 and len(x.text) > 3)
        whole = layout.holding(line for line in lines if not line.cut_off)
    return layout.in_order([*whole, *([] if is_table else strengths)])


def described_lines(scene: Scene) -> Lines:
    """The print that a description quotes."""
    return lines_of(_banner(scene))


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
    proposal = ask_vlm(vlm, page.scene, DESCRIBE, check, "sight")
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
    printed = _banner(page.scene)
    least = SEEN_GUESS / (2 if printed else 1)
    seen, sure = _appearance(page, vlm, check, least) if vlm else ("", False)
    if not seen:
        return _quoted(page, printed) if printed else declined(phrases.CANNOT_IDENTIFY)
    wording = phrases.SEEN_MARKED.format(text=seen, printed="{text}")
    finding = (_quoted(page, printed, wording) if printed else Finding(seen, "answered")).by("vlm")
    return finding if sure else finding.hedged(phrases.LOOKS_LIKE)


def as_captioned(page: Page, captions: list[Candidate]) -> Finding | None:
    """The caption that was written with no question, if it points at the most prominent print."""
    printed = _banner(page.scene)
    for one in captions:
        if one.wording and set(one.lines) & set(lines_of(printed)):
            return _quoted(page, printed, Fact("{text}").worded(one.wording)).by("captioner")
    return None


def has_label(page: Page) -> bool:
    """A pill's imprint is a few letters and digits, or a lone word. A packet has more."""
    words = [word for word in page.scene.words if len(re.sub(r"[\W\d]", "", word.text)) >= 4]
    return len(words) >= 2 or bool(words and page.is_medicine)


def name_medicine(page: Page, wording: str = phrases.SAYS) -> Finding:
    printed = _banner(page.scene)
    return _quoted(page, printed, wording) if printed else not_printed(page.scene, "name")


def read_aloud(page: Page) -> Finding:
    """For "what does it say?": all of a short text, or the headline of a long one."""
    scene, statements = page.scene, page.layout.statements
    if not any(len(line.text) > 1 and line.confidence >= 0.8 for line in scene.lines):
        return refusal(scene, phrases.ILLEGIBLE)
    if len(scene.words) <= MAX_READ_WORDS:
        return _quoted(page, statements)
    start = _quoted(page, _banner(scene) or statements[:1], phrases.SAYS_AND_MORE)
    return start.hedged(phrases.NOT_SURE_ALL)
