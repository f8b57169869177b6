"""A name is said as it is printed, never as the VLM recalls it."""

import re
from dataclasses import replace

from model import phrases
from model.answer import Finding, cannot_read
from model.grounding.amounts import AMOUNT, is_transaction
from model.grounding.consulting import PLAIN_QUESTIONS, Consultant, Proposal
from model.grounding.fields import ADDRESS
from model.grounding.matching import Span, find_span, name_block
from model.grounding.medicine import is_medicine
from model.grounding.passages import below, quote, statement, supported
from model.scene import Line, Scene, joined
from model.words import pattern, print_pattern, squashed, tokens, word_list

HEAD_ROWS = 4
UNCERTAIN_LETTER = 0.8
_ROLES = {
    "addressee": pattern(
        r"""^\W*(?:(?:to|for|name|(?:bill|ship|deliver|sold) to)\s*:
        |(?:dear|attn|patient|mr|mrs|ms|miss)\b)"""
    ),
    "sender": pattern(r"^\W*(?:from\s*:|sender\b|return (?:to|address))"),
    "doctor": pattern(r"\bdr\b\.?\s*[a-z]|\bprescriber\b|\bprescribed by\b|,\s*m\.?d\b"),
    "author": pattern(r"^\W*(?:(?:written |a novel )?by\s+\w|author\s*:)"),
}
_SETTING = {"sender": "a letter, a bill or a parcel", "author": "a book or a page of text"}
_CUES = {
    "sender": pattern(r"\b(?:dear|sincerely|regards|postage|mrs?|ms)\b"),
    "author": pattern(r"\b(?:novel|memoir|author|bestsell\w+|edition|stories|poems)\b"),
}
_NOT_A_SHOP = print_pattern(r"invoice|receipt|\bbill\b|welcome|thank|\bcopy\b|cashier|\btel\b|:")

Sighting = tuple[Span, Proposal]


def answer_name(scene: Scene, thing: str, question: str, vlm: Consultant) -> Finding:
    if thing in _ROLES and (labelled := _by_label(scene, thing)):
        return labelled
    issuer = is_transaction(scene) and thing in ("shop", "brand", "sender")
    if thing in _ROLES and not issuer and not _is_setting_for(scene, thing, vlm):
        return cannot_read(thing)
    heading = _heading(scene) if issuer else None
    seen: list[Sighting] = []
    for proposal in vlm.readings(_plainly(question, "shop" if issuer else thing)):
        span = find_span(scene, proposal.text) or _printed_part(scene, proposal.text)
        if span and _could_be_a_name(span) and (heading is None or span.lines[0] in heading):
            seen.append((span, proposal))
            if _is_sure(seen, vlm, issuer):
                sure = issuer or thing not in _ROLES
                return _finding(scene, thing, max(seen, key=_strength), sure)
    if seen and (issuer or _is_plausible(scene, seen, vlm)):
        return _finding(scene, thing, max(seen, key=_strength), sure=False)
    if heading:
        largest = max(line.page.height for line in heading)
        first = next(line for line in heading if line.page.height >= 0.8 * largest)
        return _named(scene, thing, first.text, (first,)).hedged(phrases.GUESS)
    return cannot_read(thing)


def _plainly(question: str, thing: str) -> str:
    """The wording that the VLM answers best, unless the user singled out one thing of several."""
    singles_out = set(tokens(question)) & set(word_list("qualities")) - {"product", "off", "up"}
    return question if singles_out else PLAIN_QUESTIONS.get(thing, question)


def _strength(sighting: Sighting) -> tuple[bool, float]:
    return sighting[0].similarity >= 0.9, sighting[1].probability


def _agree(seen: list[Sighting]) -> bool:
    return len(seen) == 2 and bool(set(seen[0][0].words) & set(seen[1][0].words))


def _is_sure(seen: list[Sighting], vlm: Consultant, corroborated: bool) -> bool:
    span, proposal = max(seen, key=_strength)
    if span.similarity < 0.9:
        return False
    if corroborated:
        return proposal.probability >= vlm.thresholds.agreed_sure
    return proposal.probability >= vlm.thresholds.printed_sure and (len(seen) == 1 or _agree(seen))


def _is_plausible(scene: Scene, seen: list[Sighting], vlm: Consultant) -> bool:
    """A long run of words is the VLM reading out the pack, not naming it."""
    span, proposal = max(seen, key=_strength)
    whole = joined(name_block(scene, span.lines))
    twice = _agree(seen) and len(squashed(whole)) <= 10
    least = vlm.thresholds.agreed_guess if twice else vlm.thresholds.printed_guess
    return proposal.probability >= least


def _finding(scene: Scene, thing: str, sighting: Sighting, sure: bool) -> Finding:
    span, proposal = sighting
    complete = span.similarity == 1 and len(squashed(span.text)) > 4 and proposal.probability >= 0.5
    lines = span.lines if complete else name_block(scene, span.lines)
    text = joined(lines) if len(joined(lines).split()) <= len(span.words) + 5 else span.text
    if spelling := respelled(scene, span, proposal):
        text, sure = text.replace(span.text, spelling), False
    finding = _named(scene, thing, text, lines).by("vlm")
    return finding if sure else finding.hedged(phrases.GUESS)


def _named(scene: Scene, thing: str, text: str, lines: tuple[Line, ...]) -> Finding:
    wording = phrases.NAMED if thing == "name" else phrases.VALUE
    text = text.strip(" ,;:")
    return supported(scene, wording.format(name=phrases.THINGS[thing][0], value=text), lines, text)


def respelled(scene: Scene, span: Span, proposal: Proposal) -> str:
    """The VLM's spelling where OCR doubted a letter. Never on medicine: its names are too alike."""
    doubtful = min(word.confidence for word in span.words) < UNCERTAIN_LETTER
    usable = doubtful and proposal.probability >= 0.6 and 0 < span.similarity < 1
    return proposal.text if usable and not is_medicine(scene) else ""


def _by_label(scene: Scene, role: str) -> Finding | None:
    """A person's part in a document is told by a label, or by heading an address."""
    head = _heading(scene) if is_transaction(scene) else []
    for line in scene.lines:
        if _ROLES[role].search(line.text) and (line not in head or role == "addressee"):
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
    """A cover gives its author no label, and a letterhead its sender. A carton has neither."""
    if role not in _SETTING or is_transaction(scene):
        return False
    if _CUES[role].search(scene.text):
        return True
    return vlm.by_sight(f"Is this {_SETTING[role]}?").text.lower().startswith("yes")


def _printed_part(scene: Scene, text: str) -> Span | None:
    """The longest printed part of a proposal that is partly misread or made up. Never sure."""
    words = text.split()
    for length in range(min(len(words) - 1, 6), 0, -1):
        for start in range(len(words) - length + 1):
            part = " ".join(words[start : start + length])
            enough = len(squashed(part)) >= max(3, len(squashed(text)) / 3)
            if enough and (span := find_span(scene, part)) and span.similarity > 0.9:
                return replace(span, similarity=0.0)
    return None


def _could_be_a_name(span: Span) -> bool:
    line = span.lines[0].text
    worded = any(len(token) > 1 and token.isalpha() for token in tokens(span.text))
    return worded and not ADDRESS.search(line) and not AMOUNT.search(line)


def _heading(scene: Scene) -> list[Line]:
    """The worded lines above the address, where a receipt or a bill names who issued it."""

    def worded(line: Line) -> bool:
        letters = sum(map(str.isalpha, line.text))
        return letters >= max(3, sum(map(str.isdigit, line.text))) and line.confidence > 0.8

    names = [line for line in scene.lines if worded(line) and not _NOT_A_SHOP.search(line.text)]
    start = names[0].row if names else 0
    address = [line.row for line in scene.lines if ADDRESS.search(line.text) and line.row > start]
    end = min([*address, start + HEAD_ROWS])
    return [line for line in names if line.row < end and not ADDRESS.search(line.text)]
