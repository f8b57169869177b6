"""What is this, and what does it say? The VLM may name only what can be seen without reading."""

import re

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.grounding import allergens
from model.grounding.consulting import Consultant
from model.grounding.matching import headline
from model.grounding.medicine import DOSE, STRENGTH, is_medicine
from model.grounding.passages import NEGATION, Passage, as_text, merged, quote, statement, supported
from model.scene import Scene, joined
from model.words import FUNCTION_WORDS, content_words, is_everyday, numbers, singular, tokens

MAX_READ_WORDS, MAX_BANNER_WORDS = 40, 10
_TRAILING = FUNCTION_WORDS | {"next", "near", "sitting", "showing"}
_DETAIL = frozenset({"with", "on", "in", "that"})
"""What follows these is where the VLM starts to embroider."""
_UNCOUNTED = frozenset("paper food money text water fabric medicine people feet".split())
_HOLDERS = frozenset("bottle box packet package pack tube jar label container carton".split())


def banner(scene: Scene) -> Passage:
    """The headline, with whatever changes its meaning. A long one is left for questions."""
    lines = headline(scene)
    whole = merged(scene, (statement(scene, line) for line in lines))
    delicate = any(rule.search(joined(whole)) for rule in (DOSE, allergens.STATEMENT, NEGATION))
    if delicate or numbers(joined(lines)):
        lines = whole
    return lines if len(joined(lines).split()) <= MAX_BANNER_WORDS else ()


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


def _with_article(phrase: str) -> str:
    head = tokens(phrase.partition(" of ")[0]) or ["the"]
    plural = singular(head[-1]) != head[-1] or head[-1] in _UNCOUNTED
    if head[0] in ("a", "an", "the", "some") or (plural and "'s" not in phrase):
        return phrase
    return ("an " if phrase[0] in "aeiou" else "a ") + phrase


def _appearance(scene: Scene, vlm: Consultant, least: float) -> tuple[str, bool]:
    """What the thing looks like, if that is known, and whether it is sure."""
    proposal = vlm.main_object()
    seen = _plain_part(proposal.text)
    thing, _, contents = seen.partition(" of ")
    unread = bool(set(content_words(contents)) - set(content_words(scene.text)))
    if is_medicine(scene):  # only its label can say what a medicine is
        seen, unread = thing if _HOLDERS & set(content_words(thing)) else "", False
    if not seen or proposal.probability < least:
        return "", False
    # "A carton of milk" may hold oat drink, unless it says milk.
    return _with_article(seen), proposal.probability >= vlm.thresholds.seen_sure and not unread


def caption(scene: Scene) -> Passage:
    """The print that a description quotes."""
    lines = _medicine_name(scene) if is_medicine(scene) else banner(scene)
    if not lines and len(scene.words) <= 3 and all(x.confidence > 0.95 for x in scene.lines):
        lines = tuple(line for line in scene.lines if len(line.text) > 3 and not line.cut_off)
    return lines


def describe(scene: Scene, vlm: Consultant | None) -> Finding:
    """A few words: what it looks like, and its most prominent print."""
    lines = caption(scene)
    printed = as_text(lines) if lines else ""
    seen, sure = "", False
    if vlm:
        seen, sure = _appearance(scene, vlm, vlm.thresholds.seen_guess / (2 if lines else 1))
    if seen and lines:
        clause = phrases.SEEN_MARKED.format(text=seen, printed=printed)
        finding = supported(scene, clause, lines, printed).by("vlm")
    elif seen:
        finding = Finding(seen, "answered", "vlm")
    elif lines:
        return supported(scene, phrases.SAYS.format(text=printed), lines, printed)
    else:
        return declined(phrases.CANNOT_IDENTIFY)
    return finding if sure else finding.hedged(phrases.LOOKS_LIKE)


def _medicine_name(scene: Scene) -> Passage:
    """The label's headline, and the line that gives its strength."""
    strengths = [x for x in scene.lines if STRENGTH.search(x.text) and not DOSE.search(x.text)]
    named = [line for line in strengths if re.search(r"[^\W\d_]{5}", line.text)]
    strength = (named or strengths)[:2]
    whole = (statement(scene, line) for line in strength)
    return merged(scene, [banner(scene), *(one for one in whole if len(one) <= 2)])


def name_medicine(scene: Scene) -> Finding:
    passage = _medicine_name(scene)
    if not passage:
        return cannot_read("name")
    finding = quote(scene, passage)
    return finding if is_medicine(scene) else finding.hedged(phrases.NOT_SURE)


def read_aloud(scene: Scene) -> Finding:
    """For "what does it say?": all of a short text, or the headline of a long one."""
    if not any(len(line.text) > 1 and line.confidence >= 0.8 for line in scene.lines):
        return declined(phrases.NO_TEXT)
    if len(scene.words) <= MAX_READ_WORDS:
        return quote(scene, scene.lines)
    lines = banner(scene) or statement(scene, scene.lines[0])
    return quote(scene, lines, phrases.SAYS_AND_MORE).hedged(phrases.NOT_SURE_ALL)
