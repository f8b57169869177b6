"""Where things are, from boxes and relative depth. Never a distance."""

import re
from collections.abc import Iterator, Sequence

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.errors import ModelError
from model.core.scene import Box, Scene, SceneObject
from model.core.words import content_words
from model.perception.perceiver import complete_scene

SURE_OBJECT = 0.9
DEPTH_MARGIN = 12
MAY_ASK = 0.7
_WHERE = re.compile(r"(?i)where(?:'s| is| are) (?:the|my) ")
_ASKING = frozenset(
    "find locate put leave left closest nearest closer nearer farthest furthest farther further"
    " thing object item camera now away front view".split()
)
_SAME = {
    "mug": "cup", "glass": "cup", "mobile": "phone", "smartphone": "phone", "sofa": "couch",
    "television": "tv", "monitor": "tv", "screen": "tv", "fridge": "refrigerator", "desk": "table",
    "computer": "laptop", "bag": "handbag", "purse": "handbag", "bike": "bicycle", "man": "person",
    "woman": "person", "people": "person", "someone": "person", "seat": "chair",
}  # fmt: skip


def place_of(box: Box) -> str:
    x, y = box.centre
    return phrases.PLACES[min(int(y * 3), 2)][min(int(x * 3), 2)]


def _wanted(question: str) -> list[str]:
    return [word for word in content_words(question) if word not in _ASKING]


def is_called(label: str, words: list[str]) -> bool:
    return bool({*words, *(_SAME.get(word, word) for word in words)} & set(content_words(label)))


def named(things: Sequence[SceneObject], words: list[str]) -> list[SceneObject]:
    return [thing for thing in things if is_called(thing.label, words)]


def object_finding(clause: str, thing: SceneObject) -> Finding:
    evidence = (Evidence(thing.label, thing.box, thing.confidence, "object"),)
    finding = Finding(clause, "answered", "objects", evidence)
    return finding if thing.confidence >= SURE_OBJECT else finding.hedged(phrases.GUESS)


def answer_where(scene: Scene, question: str) -> Finding:
    words = _wanted(question)
    if things := named(scene.objects or (), words):
        thing = max(things, key=lambda one: one.confidence)
        name = phrases.THE.format(name=thing.label)
        return object_finding(
            _with_depth(scene, thing, phrases.PLACE.format(name=name, place=place_of(thing.box))),
            thing,
        )
    for line in scene.lines:
        if set(words) & set(content_words(line.text)):
            name = phrases.THE_TEXT.format(text=line.text)
            clause = phrases.PLACE.format(name=name, place=place_of(line.box))
            return Finding(clause, "answered", "ocr", (Evidence.of(line),))
    return declined(phrases.NOT_IN_VIEW, "objects")


def _with_depth(scene: Scene, thing: SceneObject, clause: str) -> str:
    for other in scene.objects or ():
        if other.label == thing.label or other.depth is None or thing.depth is None:
            continue
        if abs(other.depth - thing.depth) >= DEPTH_MARGIN and other.confidence >= SURE_OBJECT:
            wording = phrases.NEARER if thing.depth < other.depth else phrases.FARTHER
            return wording.format(clause=clause, name=phrases.THE.format(name=other.label))
    return clause


def answer_closest(scene: Scene, question: str, far: bool) -> Finding:
    words = _wanted(question)
    things = named(scene.objects or (), words) if words else list(scene.objects or ())
    if not things:
        return declined(phrases.NO_OBJECTS, "objects")
    if any(thing.depth is None for thing in things):
        return declined(phrases.NO_DEPTH, "objects")
    first, *rest = sorted(things, key=lambda thing: thing.depth or 0, reverse=far)
    wording = phrases.FARTHEST if far else phrases.CLOSEST
    clause = wording.format(name=phrases.THE.format(name=first.label), place=place_of(first.box))
    close_call = bool(rest) and abs((rest[0].depth or 0) - (first.depth or 0)) < DEPTH_MARGIN
    finding = object_finding(clause, first)
    return finding.hedged(phrases.GUESS) if close_call else finding


def _with_objects(models: Models, query: Query) -> Scene:
    scene = query.page.scene
    if scene.objects is None and models.detector is None:
        raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["detector"]))
    return complete_scene(models, scene, query.check)


def _closest(models: Models, query: Query) -> Iterator[Claim]:
    request = query.request
    found = answer_closest(
        _with_objects(models, query), request.question, request.intent == "farthest"
    )
    yield Claim.of(found, Basis.PIXELS)


def _where(models: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(answer_where(_with_objects(models, query), query.request.question), Basis.PIXELS)


def _may_ask_where(query: Query) -> float:
    """It may ask for a printed place. A thing that is seen beats only a guess at that."""
    return MAY_ASK * bool(query.request.intent != "where" and _WHERE.match(query.request.question))


def _where_if_seen(models: Models, query: Query) -> Iterator[Claim]:
    if models.choice.detector and query.look:
        found = answer_where(_with_objects(models, query), query.request.question)
        if found.source == "objects" and found.evidence:
            yield Claim(found, Basis.PIXELS)


CLOSEST = Skill(asked("closest", "farthest"), _closest, Basis.PIXELS, stands_in=True)
WHERE = Skill(asked("where"), _where, Basis.PIXELS, stands_in=True)
PERHAPS_WHERE = Skill(_may_ask_where, _where_if_seen, Basis.PIXELS, stands_in=True)
