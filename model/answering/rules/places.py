"""Where things are, from boxes and relative depth. Never a distance."""

from collections.abc import Sequence

from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.scene import Box, Scene, SceneObject
from model.core.words import content_words

SURE_OBJECT = 0.9
DEPTH_MARGIN = 12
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
