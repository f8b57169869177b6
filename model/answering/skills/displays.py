"""What a meter, a thermometer or a clock shows: each number with its sign, unit and label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from model.answering.checks.shown import READINGS, is_asked_for
from model.answering.claims import Claim
from model.answering.judging import judged
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill
from model.answering.text.page import LIKELY
from model.answering.text.shown import Shown, figures_shown, is_a_panel
from model.core import phrases
from model.core.answer import Finding
from model.core.scene import Scene
from model.core.words import pattern
from model.perception.perceiver import looked_closer

MAX_SAID = 4
READ_TWICE, READ_ONCE, UNNAMED = 0.9, 0.7, 0.55
"""The chance that a reading is right. The last is for one that the question's words do not name."""
NOTHING_SHOWN = 0.85
"""What the refusal is worth. The print around a blank display is no answer."""
FEW_WORDS = 25
"""With more in view, a display with no figures is a screen, and is left to the readers."""
SMALL = 0.33
"""Figures under this share of the tallest one's height are said only if they are asked for."""
_PRESSURE = pattern(r"\bsys|\bdia\b|diast|mm ?hg|blood pressure|\bbp\b|pulse")


def _fit(query: Query) -> float:
    """With a display in view, a question for any number may be about that."""
    request = query.request
    scene = query.page.scene
    lit = any(line.on_display for line in scene.lines) or is_a_panel(scene)
    figure = request.chance(*READINGS, "size") + request.chance("read", "text") * (
        not request.subject
    )
    return request.chance("display") * (" or " not in request.question) + lit * figure


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    scene, request = query.page.scene, query.request
    of_a_display = request.chance("display") > LIKELY
    if of_a_display and not any(line.on_display for line in scene.lines):
        scene = looked_closer(models, scene, query.check)
    if shown := figures_shown(scene, request):
        yield _blood_pressure(scene, request.said, shown) or _reading(query, shown)
    elif of_a_display and len(scene.words) < FEW_WORDS:
        yield Claim.refusal(phrases.NO_READING, NOTHING_SHOWN)


def lit_reading(models: Models, query: Query) -> Finding | None:
    """What a seven-segment display in view shows, for a description."""
    scene = query.page.scene
    shown = figures_shown(scene)
    if not any(one.lines[0].on_display for one in shown):
        return None
    reading = judged(models, query, _blood_pressure(scene, "", shown) or _reading(query, shown))
    return reading.finding if reading else None


def _reading(query: Query, shown: list[Shown]) -> Claim:
    named = [one for one in shown if is_asked_for(query, f"{one.label} {one.text}")]
    if query.request.intent == "temperature":
        named = named or [one for one in shown if "\u00b0" in one.unit]
    tallest = max(one.lines[0].page.height for one in shown)
    said = (named or [x for x in shown if x.lines[0].page.height > SMALL * tallest])[:MAX_SAID]
    texts = [f"{x.label} {x.text}".strip() if said[1:] or named else x.text for x in said]
    claim = _shows(phrases.listed(list(dict.fromkeys(texts))), said)
    if named or not query.request.subject:
        return claim
    if said[1:] and all(one.label for one in said):
        return replace(claim, chance=UNNAMED)
    # A shirt's number can pass for a display, so only a question about a display gets a guess.
    return replace(claim, chance=UNNAMED * max(query.request.chance("display"), UNNAMED))


def _blood_pressure(scene: Scene, said: str, shown: list[Shown]) -> Claim | None:
    """Every monitor stacks the upper pressure, the lower one, and the pulse."""
    whole = [one for one in shown if re.fullmatch(r"\d{2,3}", one.figure)]
    whole = sorted(whole, key=lambda one: -one.lines[0].page.height)[:3]
    whole.sort(key=lambda one: one.lines[0].page.top)
    if not _PRESSURE.search(f"{scene.text} {said}") or len(whole) < 2:
        return None
    upper, lower, *pulse = (int(one.figure) for one in whole)
    over, under = whole[0].lines[0].page, whole[1].lines[0].page
    stacked = (
        over.centre[1] < under.top < over.bottom + 0.6 * over.height
        and under.left < over.right
        and under.height > 0.7 * over.height
    )
    if not (stacked and 30 <= lower < upper <= 280):
        return None
    text = phrases.PRESSURE.format(upper=upper, lower=lower)
    claim = _shows(phrases.PULSE.format(text=text, pulse=pulse[0]) if pulse else text, whole)
    # With a row missed, the lower pressure and the pulse would pass for a reading.
    return replace(claim, labelled=True, chance=claim.chance if pulse else READ_ONCE)


def _shows(text: str, said: list[Shown]) -> Claim:
    figures = tuple(one.lines[0] for one in said)
    # OCR alone can lose a display's sign or point.
    twice = all(one.on_display or re.search(r"\d[.:]\d", one.text) for one in figures)
    chance = READ_TWICE if twice else READ_ONCE
    return Claim.about(figures, phrases.SHOWS.format(text=text), text, chance)


SKILL = Skill(_fit, _propose, Basis.PRINT)
