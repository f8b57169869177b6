"""A name is said as it is printed, never as the VLM recalls it."""

import re

from model import phrases
from model.answer import Finding, cannot_read
from model.grounding.amounts import AMOUNT, is_transaction
from model.grounding.consulting import Consultant, Proposal
from model.grounding.fields import ADDRESS
from model.grounding.matching import Span, find_span, name_block
from model.grounding.medicine import is_medicine
from model.grounding.passages import above, below, quote, statement, supported
from model.scene import Line, Scene, joined
from model.words import pattern, squashed

_ROLES = {
    "addressee": pattern(r"^\W*(?:(?:to|for|name|(?:bill|ship|deliver|sold) to)\s*:|(?:dear|attn|patient|mr|mrs|ms|miss)\b)"),
    "sender": pattern(r"^\W*(?:from\s*:|sender\b|return (?:to|address))"),
    "doctor": pattern(r"\bdr\b\.?\s*[a-z]|\bprescriber\b|\bprescribed by\b|,\s*m\.?d\b"),
    "author": pattern(r"^\W*(?:(?:written |a novel )?by\s+\w|author\s*:)"),
}  # fmt: skip
_SETTING = {"sender": "a letter, a bill or a parcel", "author": "a book or a page of text"}
_LEAD_IN = pattern(
    r"^(?:(?:the|this|it)\b[\w' ]{0,40}?\b(?:is|are|was|says|reads)|it's)\s+(?:(?:from|by|called|named|titled|made by)\s+)?"
)
HEAD_ROWS = 4
UNCERTAIN_LETTER = 0.8


def core(proposal: Proposal) -> str:
    """The proposal without "The brand is"."""
    return _LEAD_IN.sub("", proposal.text).strip(' ."')


def answer_name(scene: Scene, thing: str, question: str, vlm: Consultant) -> Finding:
    if thing in _ROLES and (labelled := _by_label(scene, thing)):
        return labelled
    if thing in _ROLES and not _is_setting_for(scene, thing, vlm):
        return cannot_read(thing)
    seen: list[tuple[Span, Proposal]] = []
    for ask in (vlm.with_text, vlm.by_sight) if vlm.is_page else (vlm.by_sight, vlm.with_text):
        proposal = ask(question)
        span = find_span(scene, core(proposal)) or _longest_printed_part(scene, proposal)
        if span and _could_be_a_name(span):
            seen.append((span, proposal))
            if _is_sure(scene, thing, seen, vlm):
                break
    if not seen:
        return cannot_read(thing)
    span, proposal = max(seen, key=lambda one: (_heads_page(scene, one[0]), one[1].probability))
    sure = _is_sure(scene, thing, seen, vlm) and thing not in _ROLES
    lines = _whole_name(scene, span)
    plausible = proposal.probability >= vlm.thresholds.printed_guess or len(lines) > len(span.lines)
    if not (sure or plausible or _heads_page(scene, span)):
        return cannot_read(thing)
    text = joined(lines) if len(joined(lines).split()) <= len(span.words) + 5 else span.text
    if respelled := _respelled(scene, span, seen):
        text, sure = text.replace(span.text, respelled), False
    wording = phrases.NAMED if thing == "name" else phrases.VALUE
    clause = wording.format(name=phrases.THINGS[thing][0], value=text, text=text)
    finding = supported(scene, clause, lines, text).by("vlm")
    return finding if sure else finding.hedged(phrases.GUESS)


def _by_label(scene: Scene, role: str) -> Finding | None:
    """A person's part in a document is told by a label, or by standing at the head of an address."""
    for line in scene.lines:
        if _ROLES[role].search(line.text):
            passage = statement(scene, line)
            if len(joined(passage).split()) > 1:
                return quote(scene, passage)
    if role != "addressee" or is_transaction(scene):
        return None
    heads = [
        line
        for line in scene.lines
        if not re.search(r"\d", line.text)
        and len(line.words) <= 5
        and (lower := below(scene, line))
        and ADDRESS.search(lower.text)
    ]
    return quote(scene, (heads[-1],)).hedged(phrases.GUESS) if heads else None


def _is_setting_for(scene: Scene, role: str, vlm: Consultant) -> bool:
    """A cover gives its author no label, and a letterhead its sender. A milk carton has neither."""
    if role not in _SETTING or (role == "author" and is_transaction(scene)):
        return False
    return vlm.by_sight(f"Is this {_SETTING[role]}?").text.lower().startswith("yes")


def _longest_printed_part(scene: Scene, proposal: Proposal) -> Span | None:
    """The printed part of a proposal that is partly misread or made up. It is never sure."""
    words = core(proposal).split()
    for length in range(min(len(words) - 1, 6), 0, -1):
        for start in range(len(words) - length + 1):
            part = " ".join(words[start : start + length])
            enough = len(squashed(part)) >= max(3, len(squashed(core(proposal))) / 3)
            if enough and (span := find_span(scene, part)) and span.similarity > 0.9:
                return Span(span.words, span.lines, 0.0)
    return None


def _could_be_a_name(span: Span) -> bool:
    line = span.lines[0].text
    return bool(re.search(r"[^\W\d_]{2}", span.text)) and not (
        ADDRESS.search(line) or AMOUNT.search(line)
    )


def _heads_page(scene: Scene, span: Span) -> bool:
    """A receipt names its shop above the address."""
    address = next((line.row for line in scene.lines if ADDRESS.search(line.text)), HEAD_ROWS)
    return is_transaction(scene) and span.lines[0].row < max(min(address, 2 * HEAD_ROWS), 1)


def _is_sure(scene: Scene, thing: str, seen: list[tuple[Span, Proposal]], vlm: Consultant) -> bool:
    exact = [(span, proposal) for span, proposal in seen if span.similarity >= 0.9]
    if not exact:
        return False
    span, proposal = max(exact, key=lambda one: one[1].probability)
    agreed = len(seen) == 2 and bool(set(seen[0][0].words) & set(seen[1][0].words))
    if is_transaction(scene) and thing in ("shop", "name", "brand"):
        return _heads_page(scene, span) and proposal.probability >= vlm.thresholds.agreed_sure
    if agreed and exact == seen and proposal.probability >= vlm.thresholds.printed_sure * 0.8:
        return True
    return proposal.probability >= vlm.thresholds.printed_sure and (agreed or len(seen) == 1)


def _whole_name(scene: Scene, span: Span) -> tuple[Line, ...]:
    lines = name_block(scene, span.lines)
    upper = above(scene, lines[0], 0.5)
    return (upper, *lines) if upper and upper.text.endswith(("&", " and", " of")) else lines


def _respelled(scene: Scene, span: Span, seen: list[tuple[Span, Proposal]]) -> str:
    """The VLM's spelling where OCR doubted a letter. Never on medicine, whose names are too alike."""
    doubtful = min(word.confidence for word in span.words) < UNCERTAIN_LETTER
    spellings = {squashed(core(proposal)) for _, proposal in seen}
    confident = max(proposal.probability for _, proposal in seen) >= 0.6
    differs = 0 < span.similarity < 1
    if doubtful and confident and differs and len(spellings) == 1 and not is_medicine(scene):
        return core(seen[0][1])
    return ""
