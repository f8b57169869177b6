"""Is a bare figure the one that was asked for? A monitor or a dashboard shows several at once."""

import re
from collections.abc import Iterator

from model.answering.claims import Claim, Support
from model.answering.query import Query
from model.answering.text.matching import shared_words
from model.answering.text.mentions import figures_in
from model.answering.text.page import LIKELY
from model.answering.text.shown import figures_shown, is_a_panel
from model.answering.text.values import unit_name, values_in
from model.core import phrases
from model.core.scene import Scene

PANEL_WORDS = 60
"""With more words in view it is a page, whose figures the selector knows by their layout."""
READINGS = ("number", "measure", "temperature", "time")
"""The intents that ask for a figure without saying which."""
_LOOKS_OF = {
    "temperature": re.compile(r"[\u00b0\u2103\u2109]|\d ?[CF]\b"),
    "time": re.compile(r"(?i)\d[:.]\d\d|\d ?[ap]m\b"),
}
"""What a figure must look like, to be one of these."""


def check(query: Query, claim: Claim) -> Iterator[Support]:
    scene, request, text = query.page.scene, query.request, claim.draft.value
    lit = any(line.on_display for line in claim.lines)
    reading = request.chance(*READINGS, "display") > 0.5
    if claim.lines and not claim.labelled and _loses_labels(scene, claim.draft.clause, lit):
        yield Support("contradicts")
        return
    if claim.labelled or not claim.lines or not figures_in(text):
        return
    if not (lit or (reading and len(scene.words) < PANEL_WORDS)):
        return
    shown = [x for x in figures_shown(scene) if x.lines[0] in claim.lines]
    printed = " ".join(
        [*(x.text for x in claim.draft.evidence), *(f"{x.label} {x.text}" for x in shown)]
    )
    others = {x.text for x in figures_in(scene.text)} - {x.text for x in figures_in(printed)}
    looks = _LOOKS_OF.get(request.intent)
    hedge = phrases.NOT_SURE_READING if lit else phrases.GUESS
    if looks and not looks.search(printed):
        yield Support("silent", hedge=hedge)
    elif is_asked_for(query, printed) or not (others or (lit and request.subject)):
        yield Support("agrees")
    elif request.subject or not (lit or looks):
        yield Support("silent", hedge=hedge)


def _loses_labels(scene: Scene, clause: str, lit: bool) -> bool:
    """Several readings are of no use unless each is said with its own."""
    figures = re.findall(r"-?\d[\d.:]*", clause)
    if len(figures) < 2 or not (lit or is_a_panel(scene)):
        return False
    said = [x for x in figures_shown(scene) if x.figure in figures]
    return len(said) > 1 and all(x.label and f"{x.label} {x.figure}" not in clause for x in said)


def is_asked_for(query: Query, printed: str) -> bool:
    """`printed` is a figure with the words and the unit beside it."""
    units = " ".join(unit_name(x.text) for x in values_in(printed) if x.form == "quantity")
    named = query.page.named(re.sub(r"\d", "", printed)).get(query.request.intent, 0) > LIKELY
    words = query.request.subject or query.words
    short = re.findall(r"\b[A-Z]{2,5}\b", printed)  # a panel has room only for OUT or TEMP
    abridged = any(word.startswith(x.lower()) for x in short for word in words)
    return named or abridged or bool(shared_words(words, f"{printed} {units}"))
