"""Looks for one thing in a picture, for "find the expiry date" and "find the exit"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from model import phrases
from model.answer import Finding
from model.grounding import codes, places
from model.grounding.allergens import answer_contains
from model.grounding.labels import LABELLED_TOPICS, answer_by_label
from model.grounding.passages import quote, statement
from model.grounding.vetting import vetted
from model.questions.topics import Request, classify
from model.scene import Line, Scene, SceneObject
from model.words import content_words, squashed

_FILLERS = frozenset("your word text sign line label say saying".split())


def sought_words(target: str) -> list[str]:
    words = content_words(target)
    return [word for word in words if word not in _FILLERS] or words


def _request(target: str) -> Request:
    return classify(f"What is {target}?")


def is_printed_field(target: str) -> bool:
    """Whether it is known by a label, as a date is, and not by its own name."""
    return _request(target).topic in (*LABELLED_TOPICS, "barcode", "contains")


def search(
    scene: Scene, target: str, objects: Callable[[], Sequence[SceneObject]]
) -> Finding | None:
    """A clause that names what was found, with its place as evidence. `objects` may be slow."""
    request = _request(target)
    finding = _found(scene, target, request, objects)
    return finding and vetted(scene, finding, request.topic)


def _found(
    scene: Scene, target: str, request: Request, objects: Callable[[], Sequence[SceneObject]]
) -> Finding | None:
    if request.topic == "barcode":
        return _given(codes.answer_code(scene, target))
    if request.topic == "contains":
        return _given(answer_contains(scene, target))
    if request.topic in LABELLED_TOPICS:
        finding = _given(answer_by_label(scene, request, lambda: ""))
        # A date without its label may not be the one that is wanted.
        return finding if finding and finding.status == "answered" else _printed(scene, target)
    things = places.named(objects(), sought_words(target))
    if things:
        thing = max(things, key=lambda one: one.confidence)
        return places.object_finding(phrases.SEEN.format(name=thing.label), thing)
    return _printed(scene, target)


def _given(finding: Finding) -> Finding | None:
    return finding if finding.status != "declined" and finding.evidence else None


def _printed(scene: Scene, target: str) -> Finding | None:
    """The whole statement is quoted, as the sign may say "No exit"."""
    words = sought_words(target)
    lines = [line for line in scene.lines if line.confidence > 0.8 and _holds(line, words)]
    if not words or not lines:
        return None
    line = max(lines, key=lambda one: one.page.height)
    finding = quote(scene, statement(scene, line))
    # The matching line comes first, as its place is the one that is told.
    return replace(
        finding, evidence=tuple(sorted(finding.evidence, key=lambda x: x.box != line.box))
    )


def _holds(line: Line, words: list[str]) -> bool:
    printed = content_words(line.text)

    def there(word: str) -> bool:
        alike = word.isalpha() and len(word) > 5 and any(fuzz.ratio(word, x) > 85 for x in printed)
        return word in printed or alike

    return all(map(there, words)) or squashed(line.text) == "".join(words)
