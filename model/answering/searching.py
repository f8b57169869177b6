"""Looks for one thing in a picture, for "find the expiry date" and "find the exit"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from model.answering.models import Models
from model.answering.pipeline import finding_for
from model.answering.query import Query
from model.answering.skills import places
from model.answering.text import cautions
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import quote
from model.answering.understanding.requests import request_for
from model.core import phrases
from model.core.answer import Finding
from model.core.errors import never_cancelled
from model.core.request import Request
from model.core.scene import Line, Scene, SceneObject
from model.core.words import content_words, squashed

_FILLERS = frozenset("your word text sign line label say saying".split())


def sought_words(target: str) -> list[str]:
    words = content_words(target)
    return [word for word in words if word not in _FILLERS] or words


def as_field(models: Models, target: str) -> Request | None:
    """The request for it, if it is known by a label, as a date is, and not by its own name."""
    request = request_for(models.intents, f"What is {target}?")
    labelled = request.wants("date", "amount", "phone", "web", "code", "quantity", "caution")
    others = request.chance("barcode", "ingredients", "address", "storage", "directions")
    return request if labelled + others > LIKELY and not request.subject else None


def search(
    models: Models, scene: Scene, target: str, objects: Callable[[], Sequence[SceneObject]]
) -> Finding | None:
    """A clause that names what was found, with its place as evidence. `objects` may be slow."""
    page = Page(scene, models.intents)
    if views := models.memory.called(target):
        return models.memory.found(views, page, never_cancelled)
    if request := as_field(models, target):
        finding = finding_for(models, Query(page, request, never_cancelled, look=False))
        # A date without its label may not be the one that is wanted.
        guessed = finding.status == "unsure" and not request.wants("caution") > LIKELY
        return finding if finding.evidence and not guessed else _printed(page, target)
    if things := places.named(objects(), sought_words(target)):
        thing = max(things, key=lambda one: one.confidence)
        return places.object_finding(phrases.SEEN.format(name=thing.label), thing)
    return _printed(page, target)


def _printed(page: Page, target: str) -> Finding | None:
    """The whole statement is quoted, as the sign may say "No exit"."""
    words = sought_words(target)
    lines = [line for line in page.scene.lines if line.confidence > 0.8 and _holds(line, words)]
    if not words or not lines:
        return None
    line = max(lines, key=lambda one: one.page.height)
    whole = cautions.whole(page, page.layout.holding([line])[0])
    finding = quote(page.scene, whole, "medicine" if page.is_medicine else "ordinary")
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
