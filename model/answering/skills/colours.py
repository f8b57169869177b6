"""Colour and light level, measured from the pixels."""

from collections.abc import Iterator

import numpy as np

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked
from model.answering.text.matching import shared_words
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.pictures import shrink
from model.core.scene import Box, Scene
from model.core.words import content_words, pattern
from model.perception.colours import shares

MIDDLE = Box(0.3, 0.3, 0.7, 0.7)
PLAIN_SHARE, SECOND_SHARE = 0.9, 0.2
DIM = 60
LIT = 0.85
"""The chance that the view's brightness is what was meant, and no meter or switch."""
MIDDLE_WILL_DO = 0.5
"""The chance that the middle of the view is the thing whose colour was asked."""
_PRINT = pattern(r"\b(?:text|print|writing|words?|letters?|ink|logo|background|lid|cap)\b")
_LAMP = pattern(r"\bo(?:n|ff)\b")


def names_nothing(question: str) -> bool:
    """As in "what colour is this?", which can only mean what is in the middle."""
    return set(content_words(question)) <= {"colour", "color", "thing", "object"}


def fills_the_view(scene: Scene, question: str) -> bool:
    """Cloth held close to the lens is one flat colour, which no model makes anything of."""
    if scene.lines or _PRINT.search(question):
        return False
    plain = scene.quality.flaw == "blank" or shares(scene.image)[0][1] > 0.98
    return plain and bool(scene.quality.flaw or names_nothing(question))


def answer_colour(scene: Scene) -> Finding:
    if scene.quality.flaw in ("dark", "noisy"):
        return declined(phrases.FLAWS[scene.quality.flaw], "quality")
    found = shares(MIDDLE.cut(scene.image))
    main = [phrases.COLOURS[name] for name, share in found[:3] if share >= SECOND_SHARE]
    colours = phrases.listed(main) or phrases.MANY_COLOURS
    wording = phrases.COLOUR if found[0][1] >= PLAIN_SHARE else phrases.MOSTLY_COLOUR
    evidence = (Evidence(colours, MIDDLE, float(found[0][1]), "object"),)
    finding = Finding(wording.format(colours=colours), "answered", "pixels", evidence)
    dim = np.percentile(shrink(scene.image, 64).max(axis=2), 95) < DIM
    return finding.hedged(phrases.DIM_LIGHT) if dim else finding


def answer_light(scene: Scene, question: str) -> Finding:
    """A camera evens out its exposure, so this tells dark from lit, and little more."""
    brightness = scene.quality.brightness
    level = sum(brightness >= limit for limit in (20, DIM, 200))
    finding = Finding(phrases.LIGHT_LEVELS[level], "answered", "pixels")
    return finding.hedged(phrases.LAMP_UNKNOWN) if _LAMP.search(question) else finding


def _is_plain(query: Query) -> float:
    return float(
        query.request.intent == "colour"
        and fills_the_view(query.page.scene, query.request.question)
    )


def _of_the_middle(query: Query) -> float:
    """A VLM tells a thing from its background, and so comes first."""
    return MIDDLE_WILL_DO * (
        query.request.intent == "colour" and names_nothing(query.request.question)
    )


def _colour(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim(answer_colour(query.page.scene), Basis.PIXELS)


def _light(_: Models, query: Query) -> Iterator[Claim]:
    scene = query.page.scene
    printed = any(line.on_display for line in scene.lines) or shared_words(query.words, scene.text)
    found = answer_light(scene, query.request.question)
    yield Claim(found, Basis.PIXELS, MIDDLE_WILL_DO if printed else LIT)


PLAIN = Skill(_is_plain, _colour, Basis.PIXELS, by_code=True)
OF_THE_MIDDLE = Skill(_of_the_middle, _colour, Basis.PIXELS, stands_in=True)
LIGHT = Skill(asked("light"), _light, Basis.PIXELS)
