"""Whether a view is of a remembered thing. Print decides, as look-alike packs differ in it."""

from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz

from model.answering.belongings.store import Belonging
from model.answering.belongings.view import View
from model.core.scene import Line
from model.core.words import tokens

Words = Mapping[str, float]
TELLING = 0.35
"""A word tells one pack from another if it is this share of the tallest one's height."""
ENOUGH_LETTERS, WORD = 6, 4
"""So many letters in all are print to know a thing by, and so many in a row are a word."""
MOST, SEVERAL = 0.7, 3
SAME_KIND, ALIKE, THE_SAME = 0.5, 0.75, 0.93
"""How like their features must be: with a word in common, with no print, and with no colours."""
LIKE_COLOURS, SAME_COLOURS = 0.85, 0.97
MUCH_PRINT = 30
"""To be sure of a thing with fewer letters than this, the second likeness is needed."""


def is_printed(words: Words) -> bool:
    return sum(map(len, words)) >= ENOUGH_LETTERS


def _is_among(word: str, others: Words) -> bool:
    """Spaces may be lost. A figure must be the same."""
    if word in others or word[0].isdigit():
        return word in others
    if any(word[:n] in others and word[n:] in others for n in range(2, len(word) - 1)):
        return True
    return any(x + word in others or word + x in others for x in others)


def _is_nearly_among(word: str, others: Words) -> bool:
    """A letter may be misread, or a thumb may hide a part of it."""
    parts = (sorted((x, word), key=len) for x in others if word.isalpha())
    alike = any(len(a) >= WORD and fuzz.partial_ratio(a, b) >= 75 for a, b in parts)
    return alike or _is_among(word, others)


def _differences(a: Words, b: Words, least: float) -> list[list[str]]:
    """The words of each that are at least so tall, and that the other lacks."""
    sides = (a, b), (b, a)
    return [[x for x in own if own[x] >= least and not _is_among(x, other)] for own, other in sides]


def same_print(stored: Words, seen: Words, medicine: bool) -> bool:
    """Each has the other's telling words. On a medicine, every word and figure is telling."""
    shared = {word: size for word, size in stored.items() if _is_among(word, seen)}
    swapped = all(_differences(stored, seen, 0))
    missing = any(_differences(stored, seen, 0 if medicine else TELLING))
    return is_printed(shared) and not swapped and not missing


def _is_telling(word: str) -> bool:
    return len(word) >= WORD or word[0].isdigit()


def _has_a_swap(stored: Words, seen: Words) -> bool:
    """A word may be missed on a crumpled or distant pack. One in its place is another pack."""

    def kinds_missing(own: Words, other: Words) -> set[bool]:
        return {x[0].isdigit() for x in filter(_is_telling, own) if not _is_nearly_among(x, other)}

    return bool(kinds_missing(stored, seen) & kinds_missing(seen, stored))


def new_lines(thing: Belonging, view: View) -> list[Line]:
    """Clear print that the thing did not have, on one that has most of its words."""
    kept = sum(_is_nearly_among(word, view.own_words) for word in thing.words)
    if kept < MOST * len(thing.words) or kept < SEVERAL:
        return []
    is_in = _is_among if thing.is_medicine else _is_nearly_among
    new = {x for x in view.own_words if _is_telling(x) and not is_in(x, thing.words)}
    return [line for line in view.own_lines if new.intersection(tokens(line.text))]


def _likeness(stored: list[float], seen: list[float]) -> float | None:
    return float(np.dot(stored, seen)) if stored and seen else None


def _is_surely(thing: Belonging, view: View) -> bool:
    medicine = view.is_medicine or thing.is_medicine
    ways = [view.words] if medicine else [view.words, view.own_words]
    if not any(same_print(thing.words, words, medicine) for words in ways):
        return False
    features = _likeness(thing.features, view.features(thing.features_model))
    colours = _likeness(thing.colours, view.colours)
    wordy = medicine or sum(map(len, thing.words)) >= MUCH_PRINT
    least = LIKE_COLOURS if wordy else SAME_COLOURS
    return (features or 1) >= SAME_KIND and (colours or 1) >= least


def _may_be(thing: Belonging, view: View) -> bool:
    if view.is_medicine or thing.is_medicine or _has_a_swap(thing.words, view.own_words):
        return False
    named = any(len(x) >= WORD and _is_nearly_among(x, view.own_words) for x in thing.words)
    if not named and (is_printed(thing.words) or is_printed(view.own_words)):
        return False
    features = _likeness(thing.features, view.features(thing.features_model)) or 0
    if (colours := _likeness(thing.colours, view.colours)) is None:
        return features >= THE_SAME
    return colours >= LIKE_COLOURS and features >= (SAME_KIND if named else ALIKE)


def recognised(things: Sequence[Belonging], view: View) -> tuple[Belonging, bool] | None:
    """The thing, and whether that is sure. None if two things fit."""
    for test in (_is_surely, _may_be):
        if fitting := [thing for thing in things if test(thing, view)]:
            alone = len({thing.name for thing in fitting}) == 1
            return (fitting[0], test is _is_surely) if alone else None
    return None
