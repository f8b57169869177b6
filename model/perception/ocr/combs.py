"""A form has a box for each digit of a number. The digits in one row of boxes are one number."""

from collections.abc import Iterator

import cv2
import numpy as np

from model.core.scene import Box, Pixels
from model.perception.ocr.crops import crop_of, levelling, size_of
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.lines import TextRegion

FEWEST = 2
SMALLEST = 14
"""Pixels, of a box's side."""
SPACE, RIM = 0.45, 0.1
"""In heights of a box: the widest space between two, and what is trimmed from its sides."""


def with_combs_joined(
    image: Pixels, found: list[TextRegion], engine: Engine | None = None
) -> list[TextRegion]:
    """With an `engine`, the boxes are read again without their sides, which look like ones."""
    spelt = [x for x in found if sum(map(str.isdigit, x.reading.text)) * 3 >= len(x.reading.text)]
    if not spelt:
        return found
    level, last = levelling([one.quad for one in found]), list[tuple[Box, TextRegion]]()
    for boxes in _combs(image, level, max(size_of(one.quad)[1] for one in spelt)):
        whole = Box(
            boxes[0].left, min(x.top for x in boxes), boxes[-1].right, max(x.bottom for x in boxes)
        )
        inside = sorted(
            (one for one in found if _holds(whole, one.quad.mean(0) @ level)),
            key=lambda one: (one.quad.mean(0) @ level)[0],
        )
        text = "".join("".join(one.reading.text.split()) for one in inside)
        least = min((one.reading.confidence for one in inside), default=0)
        reading, count = Reading(text, (least,) * len(text)), len(boxes)
        if engine and inside:
            reading, count = _read(engine, image, [_corners(x, RIM) @ level.T for x in boxes])
        fits = len(reading.text) == count if engine else len(reading.text) <= count
        if inside and fits and sum(map(str.isdigit, reading.text)) >= FEWEST:
            for box, before in (x for x in last[::-1] if _is_just_before(x[0], whole)):
                # The day, the month and the year have a row of boxes each.
                whole, inside = whole._replace(left=box.left), [*inside, before]
                first, second = before.reading, reading
                reading = Reading(f"{first.text} {second.text}", (*first[1], 1.0, *second[1]))
                break
            joined = TextRegion((_corners(whole, 2 * RIM) @ level.T).astype(np.float32), reading)
            found = [*(one for one in found if all(one is not x for x in inside)), joined]
            last.append((whole, joined))
    return found


def _is_just_before(a: Box, b: Box) -> bool:
    return abs(a.top - b.top) < 0.3 * b.height and 0 < b.left - a.right < 1.5 * b.height


def _holds(box: Box, point: np.ndarray) -> bool:
    return bool(box.left < point[0] < box.right and box.top < point[1] < box.bottom)


def _corners(box: Box, inset: float) -> np.ndarray:
    left, top, right, bottom = box + inset * box.height * np.array((1, 1, -1, -1))
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _combs(image: Pixels, level: np.ndarray, height: float) -> Iterator[list[Box]]:
    """Rows of like boxes, in the levelled picture. With boxes above or below, they are a table."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8)) > 25
    outlines, tree = cv2.findContours(ink.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes, frames = list[Box](), list[Box]()
    for outline, (*_, frame) in zip(outlines, tree[0] if outlines else (), strict=True):
        if frame >= 0 and (area := cv2.contourArea(outline)) > SMALLEST**2:
            box, around = (_bounds(x[:, 0] @ level) for x in (outline, outlines[frame]))
            square = 0.5 < box.width / box.height < 1.4 and area > 0.8 * box.area
            if square and box.height < 3.5 * height and around.height < 1.6 * box.height:
                holes.append(box)
                frames.append(around)
    rows = list[list[Box]]()
    for box in sorted(holes):
        row = next((row for row in rows if _follows(row[-1], box)), None)
        rows.append([box]) if row is None else row.append(box)
    return (row for row in rows if len(row) >= FEWEST)


def _bounds(points: np.ndarray) -> Box:
    return Box(*points.min(0).tolist(), *points.max(0).tolist())


def _follows(a: Box, b: Box) -> bool:
    alike = max(abs(a.top - b.top), abs(a.bottom - b.bottom), abs(a.width - b.width))
    return alike < 0.2 * a.height and -RIM < (b.left - a.right) / a.height < SPACE


def _read(engine: Engine, image: Pixels, insides: list[np.ndarray]) -> tuple[Reading, int]:
    """Their characters, set close together, and how many boxes hold one."""
    crops, marks = [crop_of(image, quad) for quad in insides], []
    for crop in (cv2.resize(x, (x.shape[1] * 48 // len(x), 48)) for x in crops):
        inked = np.flatnonzero((crop.min(axis=2) < np.median(crop.min(axis=2)) - 50).any(axis=0))
        marks += [crop[:, max(inked[0] - 4, 0) : inked[-1] + 5]] if len(inked) else []
    if not marks:
        return Reading("", ()), 0
    pairs = zip(*engine.recognise(np.hstack(marks).astype(np.uint8)), strict=True)
    letters = [(letter, chance) for letter, chance in pairs if letter != " "]
    return Reading("".join(x for x, _ in letters), tuple(p for _, p in letters)), len(marks)
