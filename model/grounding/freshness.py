"""Tells look-alike things apart: an answer must not outlive the print that it came from."""

from collections import Counter

import cv2
from rapidfuzz import fuzz

from model.answer import Answer
from model.grounding.matching import headline
from model.scene import Pixels, Scene, joined
from model.words import numbers, squashed, tokens

NOISE_LEVELS = 12


def same_pixels(a: Pixels, b: Pixels) -> bool:
    """True only if no spot differs by more than sensor noise. One changed digit is enough."""
    if a is b or a.shape != b.shape:
        return a is b
    return bool(cv2.absdiff(cv2.blur(a, (3, 3)), cv2.blur(b, (3, 3))).max() <= NOISE_LEVELS)


def same_text(a: Scene, b: Scene) -> bool:
    """Every word that was read clearly in one is also in the other."""

    def covered(one: Scene, other: Scene) -> bool:
        clear = [t for word in one.words if word.confidence > 0.9 for t in tokens(word.text)]
        return not Counter(clear) - Counter(tokens(other.text))

    return covered(a, b) and covered(b, a)


def still_printed(answer: Answer, scene: Scene, fresh: Scene) -> bool:
    """Whether the lines that the answer rests on are in the fresh frame, with the same numbers.

    The headline must be there too: two medicines can share their directions word for word.
    """
    printed = [*(line.text for line in fresh.lines), *map(joined, fresh.rows)]
    needed = [one.text for one in answer.evidence if one.kind == "text"]
    needed += [line.text for line in headline(scene)]
    return all(any(_same_line(line, text) for text in printed) for line in needed)


def _same_line(a: str, b: str) -> bool:
    return numbers(a) == numbers(b) and fuzz.ratio(squashed(a), squashed(b)) >= 96
