"""Finds and reads the seven-segment digits of a display, with a small network of our own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from model.core.pictures import detailed_part, shrink
from model.core.scene import Pixels
from model.perception.ocr.crops import size_of
from model.perception.ocr.engines import Reading
from model.perception.ocr.figures import shipped_network
from model.perception.ocr.lines import TextRegion

VERSION = 1
STRIDE, USUAL_HEIGHT = 8, 36
SCALE_STEP, LEAST = 0.6, 0.4
BEST_HEIGHTS, MOST_NUMBERS = (36, 52), 6
DOUBTED = 0.55
"""The chance of a point that is said, but never as sure."""
PRIOR = -3
"""Added to the first output, as few cells hold a digit."""
THERE, POINT, COLON, MINUS = range(4)
PLACE, DIGITS = slice(4, 7), slice(7, 17)
"""The network's outputs for each cell: whether a digit is there, whether a point or a colon follows
it or a minus leads it, the way to its centre and its log height, and which digit it is."""


def prepared(image: Pixels) -> np.ndarray:
    """(3, height, width), with the light and the contrast evened out."""
    levels = image.astype(np.float32)
    levels -= cv2.blur(levels, (41, 41))
    spread = cv2.blur(cv2.transform(np.abs(levels), np.full((1, 3), 1 / 3)), (41, 41))
    return (levels / (spread[..., None] + 4)).transpose(2, 0, 1)


class _Digit(NamedTuple):
    x: float
    y: float
    height: float
    score: float
    chances: np.ndarray
    """Laid out as the network's outputs."""


def read_segments(image: Pixels, side: int, figures: Sequence[np.ndarray] = ()) -> list[TextRegion]:
    """Each number that shows at this longer side, or in the quads where OCR found `figures`."""
    part, (left, top) = detailed_part(image)
    rough, small = list[_Digit](), shrink(part, side)
    while min(small.shape[:2]) >= 32:
        seen = _digits(small, len(part) / len(small))
        rough += [one._replace(x=one.x + left, y=one.y + top) for one in seen]
        small = shrink(small, round(max(small.shape[:2]) * SCALE_STEP))
    rows = sorted(_rows(_distinct(rough)), key=lambda row: -sum(one.score for one in row))
    places = [*(_number(row).quad for row in rows[:MOST_NUMBERS]), *figures]
    digits = [one for quad in places for one in _enlarged(image, quad)]
    return [_number(row) for row in _rows(_distinct(digits))]


def _enlarged(image: Pixels, quad: np.ndarray) -> Iterator[_Digit]:
    """A point is only a few pixels, so each number is read again at the size that suits it best."""
    height = max(size_of(quad)[1] * 0.78, 8)
    room = np.array([2.2, 0.5]) * height
    (left, top), (right, bottom) = (
        x.astype(int) for x in (np.maximum(quad.min(0) - room, 0), quad.max(0) + room)
    )
    patch = image[top:bottom, left:right]
    for wanted in BEST_HEIGHTS if min(patch.shape[:2]) > 4 else ():
        zoom = wanted / height
        sized = cv2.resize(
            patch, None, None, zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        )
        for one in _digits(np.asarray(sized, np.uint8), 1 / zoom):
            if quad[:, 1].min() - 0.2 * height < one.y + top < quad[:, 1].max() + 0.2 * height:
                yield one._replace(x=one.x + left, y=one.y + top)


def _distinct(digits: list[_Digit]) -> list[_Digit]:
    def merit(one: _Digit) -> float:
        """One stroke of a large digit is a fine "1" at a smaller size, and a point can be lost."""
        marked = 1 + 0.2 * one.chances[POINT : PLACE.start].max()
        return one.score * marked * (0.5 if _value(one) == 1 else 1)

    kept: list[_Digit] = []
    for one in sorted(digits, key=merit, reverse=True):
        if not any(_overlap(one, other) for other in kept):
            kept.append(one)
    return [_with_point_weighed(one, digits) for one in kept]


def _with_point_weighed(digit: _Digit, digits: list[_Digit]) -> _Digit:
    """A point that most looks at its digit missed may be noise, so it is kept only as a doubt."""
    seen = [one.chances[POINT] > 0.5 for one in digits if _overlap(digit, one)]
    chances = digit.chances.copy()
    if np.mean(seen) < 0.5:
        chances[POINT] = min(chances[POINT], DOUBTED)
    return digit._replace(chances=chances)


def _digits(image: Pixels, scale: float) -> Iterator[_Digit]:
    (said,) = shipped_network("segments", VERSION).run(None, {"x": prepared(image)[None]})
    said[0, THERE] += PRIOR
    rows, columns = np.nonzero(said[0, THERE] > -0.5)
    cells = said[0, :, rows, columns]  # (cells, outputs)
    cells[:, : PLACE.start], cells[:, DIGITS] = (
        np.exp(-np.logaddexp(0, -cells[:, : PLACE.start])),
        np.exp(cells[:, DIGITS] - np.logaddexp.reduce(cells[:, DIGITS], 1, keepdims=True)),
    )
    cells[:, PLACE.start : PLACE.start + 2] += np.column_stack([columns, rows])
    while len(cells):
        across, down, _ = np.abs(cells[:, PLACE] - cells[cells[:, THERE].argmax(), PLACE]).T
        same = (across < 0.6) & (down < 1.2)
        mean = np.average(cells[same], axis=0, weights=cells[same, THERE])
        x, y, size = mean[PLACE]
        score = cells[same, THERE].max() * mean[DIGITS].max() * min(same.sum() / 2, 1)
        if score > LEAST:
            height = USUAL_HEIGHT * 2 ** (size / 2)
            yield _Digit(x * STRIDE * scale, y * STRIDE * scale, height * scale, float(score), mean)
        cells = cells[~same]


def _value(digit: _Digit) -> int:
    return int(digit.chances[DIGITS].argmax())


def _overlap(a: _Digit, b: _Digit) -> bool:
    large = max(a, b, key=lambda one: one.height)
    part = min(a.height, b.height) < 0.65 * large.height and _value(large) != 1
    return (
        abs(a.x - b.x) < (0.33 if part else 0.22) * large.height
        and abs(a.y - b.y) < 0.5 * large.height
    )


def _rows(digits: list[_Digit]) -> list[list[_Digit]]:
    def follows(last: _Digit, one: _Digit) -> bool:
        feet = (one.y + one.height / 2) - (last.y + last.height / 2)
        least = 0.5 if last.chances[POINT] > 0.5 else 0.78
        reach = 1.5 if _value(one) == 1 or last.chances[COLON] > 0.5 else 1.2
        level = abs(feet) < 0.12 * last.height + 0.25 * (one.x - last.x)
        return (
            level
            and least < one.height / last.height < 1.28
            and one.x - last.x < reach * last.height
        )

    rows: list[list[_Digit]] = []
    for one in sorted(digits):
        row = next((row for row in rows if follows(row[-1], one)), None)
        rows.append([one]) if row is None else row.append(one)
    return rows


def _number(row: list[_Digit]) -> TextRegion:
    """A mark that may or may not be there lowers its digit's confidence."""
    first, last = row[0], row[-1]
    said = [("-", first.chances[MINUS])] * bool(first.chances[MINUS] > 0.5)
    for one in row:
        marks = {".": one.chances[POINT], ":": one.chances[COLON]} if one is not last else {}
        flags = [*marks.values(), *[one.chances[MINUS]] * (one is first)]
        said.append((str(_value(one)), min([one.score, *(max(x, 1 - x) for x in flags)])))
        said += sorted((x for x in marks.items() if x[1] > 0.5), key=lambda x: -x[1])[:1]
    height = max(one.height for one in row)
    ends = np.array([(one.x, one.y + (one.height - height) / 2) for one in (first, last)])
    along = (
        (ends[1] - ends[0]) / (np.linalg.norm(ends[1] - ends[0]) or 1)
        if row[1:]
        else np.array([1, 0])
    )
    lead = 1.35 if said[0][0] == "-" else 0.5
    left, right = ends[0] - along * height * lead, ends[1] + along * height * 0.48
    up = np.array([along[1], -along[0]]) * height * 0.64
    text, confidences = zip(*said, strict=True)
    quad = np.array([left + up, right + up, right - up, left - up], np.float32)
    return TextRegion(quad, Reading("".join(text), tuple(map(float, confidences))), on_display=True)
