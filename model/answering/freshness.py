"""Tells look-alike things apart: an answer must not outlive the print that it came from."""

import re

from rapidfuzz import fuzz

from model.answering.text.headline import described_lines
from model.core.answer import Answer
from model.core.scene import Box, Line, Pixels, Scene, joined
from model.core.words import numbers, squashed
from model.perception.alignment import Comparison
from model.perception.ocr.engines import Engine
from model.perception.ocr.frames import read_again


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


def changed_lines(scene: Scene, lines: list[Line], frame: Pixels) -> list[Line]:
    """Those that may look different in a later frame, with room for a digit or a "not" added."""
    comparison, (height, width) = Comparison(scene.image, frame), scene.image.shape[:2]

    def around(line: Line) -> Box:
        room = line.page.height * max(height, width)
        across, down = room / width, room / height
        left, top, right, bottom = line.box
        return Box(left - across, top - down, right + across, bottom + down)

    return [line for line in lines if not comparison.is_same(around(line))]


def still_in_place(engine: Engine, scene: Scene, line: Line, frame: Pixels) -> bool:
    """Whether it reads the same in a later frame, which is much quicker than reading all of that.

    A second reading is cut otherwise than the first, so a letter may differ even in the old frame.
    """
    now = squashed("".join(read_again(engine, scene, [line], frame)))
    if now == (first := squashed(line.text)):
        return True
    figures = [re.sub(r"\D", "", text) for text in (first, now)]
    if figures[0] not in figures[1] or fuzz.ratio(first, now) < 75:
        return False
    return now == squashed("".join(read_again(engine, scene, [line], scene.image)))


def _holds(scene: Scene, lines: list[str]) -> bool:
    """OCR may join or split a row differently from frame to frame."""
    printed = [*(line.text for line in scene.lines), *map(joined, scene.rows)]
    exact = set(printed)
    return all(line in exact or any(_same_line(line, text) for text in printed) for line in lines)


def _same_line(a: str, b: str) -> bool:
    return fuzz.ratio(squashed(a), squashed(b)) >= 96 and numbers(a) == numbers(b)
