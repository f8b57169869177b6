"""Doses are quoted whole, with who they are for and their limits. Safety is never judged."""

import re

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.grounding import allergens
from model.grounding.amounts import is_transaction
from model.grounding.passages import (
    Passage,
    matching_statements,
    merged,
    quote,
    statement,
)
from model.scene import Scene, joined
from model.words import content_words, pattern, print_pattern

_COUNT = r"(?:\d|[\u00bc-\u00be]|(?<![a-z])(?:one|two|three|four|five|six|eight|ten|half|an?)\b)"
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
_QUALIFIES = print_pattern(
    rf"""(?:exceed|more than|\bmax|at least|up to|\bfor\b).*{_COUNT}|{_COUNT} (?:hours|days|weeks)
    |(?:with|after|before) (?:food|meals?|water)|empty stomach|(?:as|if|when) (?:needed|required)"""
)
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


def _directions(scene: Scene) -> Passage:
    """Every dosing statement, and the rows about it that say for whom, how long or how."""
    doses = matching_statements(scene, DOSE)
    if not doses:
        return ()
    first, last = doses[0].row, doses[-1].row
    passages, after_heading = [doses], False
    for row in scene.rows[max(first - 2, 0) : last + 4]:
        text, inside = joined(row), first < row[0].row < last
        heading = bool(_audiences(text))
        amount = (inside or after_heading) and _QUANTITY.search(text)
        if heading or amount or (row[0].row > first and _QUALIFIES.search(text)):
            passages.append(statement(scene, row[0]))
        after_heading = heading
    return merged(scene, passages)


def _is_a_limit(text: str) -> bool:
    """Unlike a dose under another heading, which is only for those people."""
    return bool(_QUALIFIES.search(text) and (_LIMITS.search(text) or not _QUANTITY.search(text)))


def _for_audience(scene: Scene, directions: Passage, audience: str) -> Passage:
    """A line that names nobody goes with the one before, unless that one only forbids."""
    kept: list[Passage] = []
    limits: list[Passage] = []
    current = {"adult"}
    for passage in dict.fromkeys(statement(scene, line) for line in directions):
        text = joined(passage)
        if _OUT_OF_REACH.search(text) and not _QUANTITY.search(text):
            continue
        named = _audiences(text)
        if named and (_QUANTITY.search(text) or not _FORBIDS.search(text)):
            current, limits = named, []
        if audience in (named or current):
            kept.append(passage)
        elif audience == "adult" and not named and _is_a_limit(text):
            limits.append(passage)  # at the very end, it is everyone's
    return merged(scene, kept + limits) if kept else ()


def answer_dose(scene: Scene, question: str) -> Finding:
    directions, asked = _directions(scene), _audiences(question)
    if directions and len(asked) == 1:
        audience = asked.pop()
        passage = _for_audience(scene, directions, audience)
        if _AGE.search(question) and _QUANTITY.search(joined(passage)):
            passage = directions  # the label's age bands are for the user to apply
        return quote(scene, passage) if passage else cannot_read(audience)
    if directions:
        return quote(scene, directions)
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
