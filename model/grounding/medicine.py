"""Doses are quoted whole, with who they are for and their limits. Safety is never judged."""

import re

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.core.layout import Statement, lines_of, quotation
from model.grounding import allergens
from model.grounding.amounts import is_transaction
from model.grounding.passages import (
    matching_statements,
    quote,
    supported,
)
from model.perception.layout import layout_of
from model.scene import Scene
from model.words import content_words, pattern, print_pattern

_COUNT = r"""(?:\d|[\u00bc-\u00be\u2153-\u215e]
    |(?<![a-z])(?:one|two|three|four|five|six|eight|ten|half|an?)\b)"""
_FORMS = r"""(?:tablets?|tabs?\b|capsules?|caplets?|pills?|drops?|puffs?|sprays?|\w*spoon|ml\b|mg\b
    |sachets?|lozenges?|units?|doses?|patch)"""
_WHO = r"(?:adults?|child\w*|infants?|elderly|years?|yrs|months)\b"
DOSE = print_pattern(
    rf"""\bdos(?:e|es|age|ing)\b
    |(?<![a-z])(?:take|give|swallow|chew|inject|apply|inhale|instil+|dissolve)\b.*{_COUNT}.*{_FORMS}
    |^\W*(?:take|give|swallow|chew|inject|inhale) {_COUNT}
    |every {_COUNT}.*(?:hours?|hrs?|days?)|in 24 (?:hours|h\b)
    |(?:times|once|twice) (?:a|per|each)? (?:day|daily|week)
    |{_FORMS}.*(?:daily|a day|per day|at night|bedtime|morning)
    |(?:exceed|more than|max\w*)\b.*{_COUNT}.*(?:{_FORMS}|hours|day|daily)
    |{_WHO}.*(?:{_COUNT} {_FORMS}|doctor|do not|not (?:recomm|suit))
    |(?:not|never)\b.*\b(?:give|for|use)\b.*(?:child|under \d)"""
)
_RECORD = pattern(r"(?:exp\w*|mf[gd]|lot|batch)\b\W*\S+$")
_QUANTITY = print_pattern(rf"{_COUNT} {_FORMS}")
_AGE = pattern(r"(?:years?|yrs?|months?).?old|\b(?:aged?|is|s) \d|teen")
_ABOUT_DOSING = pattern(r"\bmax|\blimit|how (?:many|much|long)\b(?!.*\b(?:left|refills?|in)\b)")
STRENGTH = print_pattern(
    r"""\d (?:mg|mcg|[\u00b5\u03bcu]g|iu|milligrams?|micrograms?|units? / ml)
    (?:(?![a-z])|(?=per|in\b))"""
)
_MEDICINE = print_pattern(
    r"tablets|capsules|caplets|\brx\b|pharmac|drug facts|prescri|\bdos(?:e|age)\b|medicin|\boral\b"
)
_AUDIENCES = {
    "child": pattern(
        r"""child|\bkids?\b|infant|\bbab(?:y|ies)|toddler|\bson\b|daughter|under \d
        |\d.?(?:years?|yrs?|months?).?old|\d ?(?:-|to) ?\d+ ?(?:years|yrs|months)"""
    ),
    "adult": pattern(
        r"""adult|grown.?up|elderly|over (?:1[2-9]|[2-9]\d)
        |(?:1[2-9]|[2-9]\d)\D{0,14}and (?:over|older|above)"""
    ),
}
_FORBIDS = pattern(r"\b(?:not|never|doctor|reach)\b")
_LIMITS = print_pattern(r"exceed|more than|\bmax")
_OUT_OF_REACH = print_pattern(r"keep\b.*(?:reach|sight|away from)")
MIN_LABEL_WORDS = 2


def is_medicine(scene: Scene) -> bool:
    text = scene.text
    return bool(_MEDICINE.search(text) or STRENGTH.search(text)) and not is_transaction(scene)


def has_label(scene: Scene) -> bool:
    """A pill's imprint is a few letters and digits, or a lone word. A packet has more."""
    words = [word for word in scene.words if len(re.sub(r"[\W\d]", "", word.text)) >= 4]
    return len(words) >= MIN_LABEL_WORDS or bool(words and is_medicine(scene))


def asks_only_its_name(question: str) -> bool:
    general = "pill tablet capsule caplet medicine medication drug med identify name called bottle"
    about = set(content_words(question)) - set(general.split()) - {"box", "packet", "inside"}
    return not about and not re.search(r"(?i)\bfor\W*$|^\W*is\b", question)


def _audiences(text: str) -> set[str]:
    return {name for name, rule in _AUDIENCES.items() if rule.search(text)}


def may_ask_for_dose(scene: Scene, question: str) -> bool:
    """On a medicine, "what's the maximum?" is about its dose."""
    return bool(_ABOUT_DOSING.search(question)) and is_medicine(scene)


def _directions(scene: Scene) -> tuple[Statement, ...]:
    """From a dose's paragraph to the end of its block. Only a row that records a date is left."""
    found: list[Statement] = []
    for panel in layout_of(scene).panels:
        first = next((one for one in panel if DOSE.search(one.text)), None)
        if first is None:
            continue
        start, size = panel.index(first), first.lines[0].page.height
        while start and panel[start - 1].paragraph == first.paragraph:
            if panel[start - 1].lines[0].page.height > 1.3 * size:
                break
            if _MEDICINE.search(text := panel[start - 1].text) and not _audiences(text):
                break
            start -= 1
        found += [one for one in panel[start:] if not _RECORD.match(one.text)]
    return tuple(found)


def _is_a_limit(text: str) -> bool:
    """Unlike a dose under another heading, which is only for those people."""
    return bool(_LIMITS.search(text) or not _QUANTITY.search(text))


def _for_audience(directions: tuple[Statement, ...], audience: str) -> tuple[Statement, ...]:
    """A line that names nobody goes with the one before, unless that one only forbids."""
    kept: list[Statement] = []
    limits: list[Statement] = []
    current = {"adult"}
    for one in directions:
        if _OUT_OF_REACH.search(one.text) and not _QUANTITY.search(one.text):
            continue
        named = _audiences(one.text)
        if named and (_QUANTITY.search(one.text) or not _FORBIDS.search(one.text)):
            current, limits = named, []
        if audience in (named or current):
            kept.append(one)
        elif audience == "adult" and not named and _is_a_limit(one.text):
            limits.append(one)  # at the very end, it is everyone's
    return (*kept, *limits) if kept else ()


def _quoted(scene: Scene, statements: tuple[Statement, ...]) -> Finding:
    text = quotation(statements)
    return supported(scene, phrases.SAYS.format(text=text), lines_of(statements), text)


def answer_dose(scene: Scene, question: str) -> Finding:
    directions, asked = _directions(scene), _audiences(question)
    if directions and len(asked) == 1:
        audience = asked.pop()
        passage = _for_audience(directions, audience)
        if _AGE.search(question) and _QUANTITY.search(quotation(passage)):
            passage = directions  # the label's age bands are for the user to apply
        return _quoted(scene, passage) if passage else cannot_read(audience)
    if directions:
        return _quoted(scene, directions)
    strength = matching_statements(scene, STRENGTH) if is_medicine(scene) else ()
    if strength and re.search(r"(?i)\bdos", question) and not asked:
        return quote(scene, strength, phrases.STRENGTH_ONLY).hedged(phrases.NOT_SURE)
    return cannot_read("dose")


def answer_safety(scene: Scene, question: str, context: str) -> Finding:
    """Reads out what the label says about the matter, if anything, but gives no verdict."""
    said = f"{context} {question}"
    if allergens.named_allergens(said) and not is_medicine(scene):
        return allergens.answer_contains(scene, said).hedged(phrases.NOT_SURE_SAFE)
    terms = {word[:6] for word in content_words(said) if len(word) > 3}
    terms -= {"take", "give", "safe", "drink", "okay", "still", "tablet", "medici", "pill", "while"}
    rule = pattern(r"\b(?:" + "|".join(map(re.escape, sorted(terms))) + ")") if terms else None
    if rule and (passage := matching_statements(scene, rule)) and is_medicine(scene):
        return quote(scene, passage).hedged(phrases.NOT_SURE_SAFE)
    return declined(phrases.NO_MEDICAL_ADVICE if is_medicine(scene) else phrases.NO_SAFETY_ADVICE)
