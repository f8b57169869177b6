"""A name is said as it is printed, never as the VLM recalls it."""

import re
from dataclasses import replace

from model import phrases
from model.answer import Finding, cannot_read
from model.grounding.amounts import AMOUNT, is_transaction
from model.grounding.consulting import PLAIN_QUESTIONS, Consultant, Proposal
from model.grounding.fields import ADDRESS
from model.grounding.issuers import issuer_lines, with_company
from model.grounding.matching import Span, find_span, name_block
from model.grounding.medicine import is_medicine
from model.grounding.passages import CLEAR_LINE, below, quote, statement, supported
from model.scene import Line, Scene, joined
from model.words import pattern, squashed, tokens, word_list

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
_ANOTHER_LABEL = re.compile(r"\W*[A-Za-z ]{3,20}#?\s?:")
"""A form's field is empty if this follows its label."""

Sighting = tuple[Span, Proposal]


def answer_name(scene: Scene, thing: str, question: str, vlm: Consultant) -> Finding:
    if thing in _ROLES and (labelled := _by_label(scene, thing)):
        return labelled
    issuer = is_transaction(scene) and thing in ("shop", "brand", "sender")
    if thing in _ROLES and not issuer and not _is_setting_for(scene, thing, vlm):
        return cannot_read(thing)
    finding = _by_sight(scene, thing, question, vlm, issuer)
    return with_company(scene, finding) if issuer else finding


def _by_sight(scene: Scene, thing: str, question: str, vlm: Consultant, issuer: bool) -> Finding:
    heading = issuer_lines(scene) if issuer else None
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
    if len(seen) != 2:
        return False
    (first, _), (second, _) = seen
    return bool(set(first.words) & set(second.words)) or squashed(first.text) == squashed(
        second.text
    )


def _is_sure(seen: list[Sighting], vlm: Consultant, corroborated: bool) -> bool:
    span, proposal = max(seen, key=_strength)
    if span.similarity < 0.9:
        return False
    if corroborated:
        return proposal.probability >= vlm.thresholds.agreed_sure
    if len(seen) == 2 and not _agree(seen):
        return False
    least = vlm.thresholds.printed_sure
    if span.similarity < 1:  # it may have read half of some other word
        return proposal.probability >= (1 + 2 * least) / 3
    both = len(seen) == 2 and all(
        x.probability >= 0.7 * least and y.similarity == 1 for y, x in seen
    )
    return both or proposal.probability >= least


def _is_plausible(scene: Scene, seen: list[Sighting], vlm: Consultant) -> bool:
    """A long run of words is the VLM reading out the pack, not naming it."""
    span, proposal = max(seen, key=_strength)
    whole = joined(name_block(scene, span.lines))
    twice = _agree(seen) and len(squashed(whole)) <= 10
    if twice:
        return max(one.probability for _, one in seen) >= vlm.thresholds.agreed_guess
    return proposal.probability >= vlm.thresholds.printed_guess


def _finding(scene: Scene, thing: str, sighting: Sighting, sure: bool) -> Finding:
    span, proposal = sighting
    complete = span.similarity == 1 and len(squashed(span.text)) > 4 and proposal.probability >= 0.5
    lines = span.lines if complete else name_block(scene, span.lines)
    text = joined(lines) if len(joined(lines).split()) <= len(span.words) + 5 else span.text
    if spelling := respelled(scene, span, proposal):
        text, sure = text.replace(span.text, spelling), False
    # Two readers that agree on every letter outweigh the doubt of one.
    doubled = sure and complete and not is_medicine(scene) and not is_transaction(scene)
    lines = tuple(map(_cleared, lines)) if doubled else lines
    finding = _named(scene, thing, text, lines).by("vlm")
    return finding if sure else finding.hedged(phrases.GUESS)


def _cleared(line: Line) -> Line:
    words = tuple(replace(x, confidence=1.0) if x.text.isalpha() else x for x in line.words)
    return replace(line, words=words, confidence=max(line.confidence, CLEAR_LINE))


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
    head = issuer_lines(scene) if is_transaction(scene) else []
    for line in scene.lines:
        if (label := _ROLES[role].search(line.text)) and line not in head:
            passage = statement(scene, line)
            after = joined(passage[passage.index(line) :])[label.end() :]
            if len(joined(passage).split()) > 1 and not _ANOTHER_LABEL.match(after):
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
