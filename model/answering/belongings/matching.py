"""Whether a view is of a remembered thing. Print decides, as look-alike packs differ in it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from model.answering.belongings.store import Belonging
from model.core.scene import Line, Scene
from model.core.words import tokens
from model.perception.artwork import Artwork, same_artwork

Words = Mapping[str, float]
CLEAR, TELLING = 0.9, 0.35
"""A word tells one pack from another if it is this share of the tallest one's height."""
ENOUGH_LETTERS = 6
ALIKE, THE_SAME = 0.8, 0.93
"""How like their looks must be: with print that agrees, and with no print."""


def clear_lines(scene: Scene) -> list[Line]:
    return [line for line in scene.lines if line.confidence >= CLEAR]


def words_of(scene: Scene) -> dict[str, float]:
    lines = sorted(clear_lines(scene), key=lambda line: min(line.page.height, line.page.width))
    heights = {
        x: min(line.page.height, line.page.width) for line in lines for x in tokens(line.text)
    }
    heights = {x: height for x, height in heights.items() if len(x) > 1 or x.isdigit()}
    tallest = max(heights.values(), default=1)
    return {word: round(height / tallest, 2) for word, height in heights.items()}


def is_printed(words: Words) -> bool:
    return sum(map(len, words)) >= ENOUGH_LETTERS


def _is_among(word: str, others: Words, strictly: bool) -> bool:
    """Spaces may be lost. Unless `strictly`, so may a letter or two. A figure must be the same."""
    if word in others or word[0].isdigit():
        return word in others
    if any(word[:n] in others and word[n:] in others for n in range(2, len(word) - 1)):
        return True
    if any(x + word in others or word + x in others for x in others):
        return True
    parts = ((x, word) if len(x) < len(word) else (word, x) for x in others)
    return not strictly and any(
        len(a) >= max(0.7 * len(b), 4) and fuzz.partial_ratio(a, b) > 85 for a, b in parts
    )


def _extra(these: Words, those: Words, least: float, strictly: bool) -> list[str]:
    return [x for x, size in these.items() if size >= least and not _is_among(x, those, strictly)]


def _differences(a: Words, b: Words, least: float, strictly: bool) -> list[list[str]]:
    return [_extra(a, b, least, strictly), _extra(b, a, least, strictly)]


def same_print(stored: Words, seen: Words, medicine: bool) -> bool:
    """Each has the other's telling words. On a medicine, every word and figure is telling."""
    shared = {word: size for word, size in stored.items() if _is_among(word, seen, True)}
    swapped = all(_differences(stored, seen, 0, True))
    return (
        is_printed(shared)
        and not swapped
        and not any(_differences(stored, seen, 0 if medicine else TELLING, True))
    )


def _may_be_misread(stored: Words, seen: Words) -> bool:
    """A word may be missed on a crumpled or distant pack, but none is swapped for another."""
    before, now = (
        {x: size for x, size in one.items() if len(x) > 3 or x[0].isdigit()}
        for one in (stored, seen)
    )
    first, second = _differences(before, now, 0, False)
    kinds = ({word[0].isdigit() for word in extra} for extra in (first, second))
    return not set.intersection(*kinds)


class View(NamedTuple):
    words: Words
    is_medicine: bool
    artwork: Callable[[], Artwork]
    features: Callable[[], tuple[str, list[float]]]
    """With their model's name. These two are slow."""

    def kept_as(self, name: str) -> Belonging:
        model, features = self.features()
        return Belonging(name, dict(self.words), features, model, self.artwork(), self.is_medicine)


def recognised(things: Sequence[Belonging], view: View) -> tuple[Belonging, bool] | None:
    """The thing, and whether that is sure. None if two things fit."""

    def likeness(thing: Belonging) -> float | None:
        model, seen = view.features()
        comparable = seen and thing.features and thing.features_model == model
        return float(np.dot(thing.features, seen)) if comparable else None

    def by_print(thing: Belonging) -> bool:
        return (
            same_print(thing.words, view.words, view.is_medicine or thing.is_medicine)
            and (likeness(thing) or 1) >= ALIKE
        )

    def by_looks(thing: Belonging) -> bool:
        if view.is_medicine or thing.is_medicine:
            return False
        if (
            not (is_printed(view.words) or is_printed(thing.words))
            and (likeness(thing) or 0) >= THE_SAME
        ):
            return True
        return _may_be_misread(thing.words, view.words) and same_artwork(
            thing.artwork, view.artwork()
        )

    for test in (by_print, by_looks):
        if fitting := list(filter(test, things)):
            return (
                (fitting[0], test is by_print) if len({one.name for one in fitting}) == 1 else None
            )
    return None
