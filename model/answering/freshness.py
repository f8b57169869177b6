"""Tells look-alike things apart: an answer must not outlive the print that it came from."""

import cv2
from rapidfuzz import fuzz

from model.answering.rules.description import described_lines
from model.core.answer import Answer
from model.core.scene import Line, Pixels, Scene, joined
from model.core.words import numbers, squashed

NOISE_LEVELS = 12


def same_pixels(a: Pixels, b: Pixels) -> bool:
    """True only if no spot differs by more than sensor noise. One changed digit is enough."""
    if a is b or a.shape != b.shape:
        return a is b
    return bool(cv2.absdiff(cv2.blur(a, (3, 3)), cv2.blur(b, (3, 3))).max() <= NOISE_LEVELS)


def same_text(a: Scene, b: Scene) -> bool:
    """Every line that was read clearly in one is also in the other."""
    return all(
        _holds(other, [line.text for line in one.lines if line.confidence > 0.9])
        for one, other in ((a, b), (b, a))
    )


def telling_lines(answer: Answer, scene: Scene) -> list[Line]:
    """Those that it rests on, and the name and strength: two medicines can share directions."""
    boxes = {one.box for one in answer.evidence} | {line.box for line in described_lines(scene)}
    return [line for line in scene.lines if line.box in boxes]


def still_printed(lines: list[Line], fresh: Scene) -> bool:
    """Whether they are all in the fresh frame, with the same numbers."""
    return _holds(fresh, [line.text for line in lines])


def reads_the_same(lines: list[Line], texts: list[str]) -> bool:
    return [squashed(line.text) for line in lines] == list(map(squashed, texts))


def _holds(scene: Scene, lines: list[str]) -> bool:
    """OCR may join or split a row differently from frame to frame."""
    printed = [*(line.text for line in scene.lines), *map(joined, scene.rows)]
    exact = set(printed)
    return all(line in exact or any(_same_line(line, text) for text in printed) for line in lines)


def _same_line(a: str, b: str) -> bool:
    return fuzz.ratio(squashed(a), squashed(b)) >= 96 and numbers(a) == numbers(b)
