"""Tick boxes and radio buttons. A tick is said only where there is a box or a ring to hold it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from model.core import phrases
from model.core.scene import Box, Pixels
from model.perception.ocr.crops import ink_of, size_of
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion

EMPTY_BOXES, TICKED_BOXES = "\u2610\u25a1\u25a2\u274f\u2751\u53e3", "\u2611\u2612\u25a3"
_RINGS, _LIKE_A_BOX = "\u25cb\u25ce\u25c9\u25cf\u25ef\u2299", "\u56de\u533a\u56fe\u56db"
_BOXES = f"{EMPTY_BOXES}{TICKED_BOXES}\u2713\u2714\u221a{_RINGS}{_LIKE_A_BOX} "
"""With ticks, rings, and the Chinese characters that OCR takes a box for."""
INKED, SOLID = 0.06, 0.72
REACH, HEIGHT = 2.2, 32
"""A box is looked for within so many line heights of a line's end, at this size."""
SPACE = 5
"""At that size, the least space between a box and its words."""
SMALLEST = 9
"""Pixels. Beside a lower line, a box cannot be told from a letter."""


class _Holder(NamedTuple):
    fill: float
    """The share of its inside that is inked."""
    round: bool
    size: int
    in_line: bool = False
    """OCR took it in with the words, and may have read it as a letter."""


def with_ticks(
    image: Pixels, found: list[TextRegion], bare: Pixels | None = None
) -> list[TextRegion]:
    """A list has several boxes, all on one side. With none empty, they may be only bullets.

    A PDF's page can be drawn `bare` of its letters, none of which is then taken for a box.
    """
    worded = [x for x in found if re.search("[A-Za-z]{2}", x.reading.text) and x.ticked is None]
    for side in (0, 1):
        holders = {id(x): y for x in worded if (y := _holder_beside(image, bare, x, side))}
        holders = _of_a_list(holders, sure=bare is not None)
        named = {id(x) for x in worded if x.reading.text[-side] in EMPTY_BOXES + TICKED_BOXES}
        if holders or named:
            found = [x for x in found if x.reading.text.strip(_BOXES + "xXvVO")]
            return [
                _with_holder(x, holders.get(id(x)), side) if id(x) in {*holders, *named} else x
                for x in found
            ]
    return found


def _with_holder(region: TextRegion, holder: _Holder | None, side: int) -> TextRegion:
    text, confidences = region.reading
    ticked = text[-side] in TICKED_BOXES or _is_filled(holder)
    if holder and holder.in_line and re.search(r" [DOX0]$" if side else r"^[DOX0] ", text):
        words = slice(None, -2) if side else slice(2, None)
        region = region._replace(reading=Reading(text[words], confidences[words]))
    return _marked(region, ticked)


def _is_filled(holder: _Holder | None) -> bool:
    return holder is not None and holder.fill > INKED


def _of_a_list(holders: dict[int, _Holder], sure: bool) -> dict[int, _Holder]:
    """Those that are like an empty one. Rings that are all empty may be bullets too."""

    def like(empty: _Holder) -> dict[int, _Holder]:
        alike = {
            key: one
            for key, one in holders.items()
            if one.round == empty.round and abs(one.size - empty.size) < 0.25 * empty.size
        }
        chosen = any(map(_is_filled, alike.values())) or not empty.round
        return alike if chosen and len(alike) > (not sure or empty.round) else {}

    return {k: x for one in holders.values() if not _is_filled(one) for k, x in like(one).items()}


def with_known_ticks(
    found: list[TextRegion], boxes: Sequence[tuple[Box, bool]]
) -> list[TextRegion]:
    """For the fields of a PDF. Each is tied to the nearest words that are level with it."""
    found = list(found)
    for box, ticked in boxes:
        spaces = {}
        for number, one in enumerate(found):
            (left, top), (right, bottom) = one.quad.min(0), one.quad.max(0)
            if (
                one.ticked is None
                and top < box.bottom
                and box.top < (top + bottom) / 2 + 2 < box.bottom + 4
            ):
                spaces[number] = left - box.right if left > box.left else 2 * (box.left - right)
        if spaces:
            nearest = min(spaces, key=lambda number: spaces[number])
            found[nearest] = _marked(found[nearest], ticked)
    return found


def _marked(region: TextRegion, ticked: bool) -> TextRegion:
    text, confidences = region.reading
    if not (words := text.strip(_BOXES)):
        return region
    said = (phrases.TICKED if ticked else phrases.NOT_TICKED).format(text=words)
    own = confidences[text.index(words) :][: len(words)]
    reading = Reading(said, own + (max(own),) * (len(said) - len(own)))
    return region._replace(reading=reading, ticked=ticked, struck=())


def _holder_beside(
    image: Pixels, bare: Pixels | None, region: TextRegion, side: int
) -> _Holder | None:
    """At the line's start (0) or its end (1)."""
    if size_of(region.quad)[1] < SMALLEST:
        return None
    quad = region.quad[[1, 0, 3, 2]] if side else region.quad
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    along = along * np.linalg.norm(down) / max(np.linalg.norm(along), 1)
    move = np.column_stack([along / HEIGHT, down / HEIGHT, quad[0] - REACH * along - 0.2 * down])
    size, flags = (
        (round((REACH + 1.2) * HEIGHT), round(1.4 * HEIGHT)),
        cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )

    def ink_in(picture: Pixels) -> np.ndarray | None:
        patch = cv2.warpAffine(picture, move, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return ink_of(np.asarray(patch, np.uint8)) if np.ptp(patch[..., 1]) > 30 else None

    drawn = ink_in(image if bare is None else bare)
    if drawn is None or (ink := drawn if bare is None else ink_in(image)) is None:
        return None
    _, parts, stats, _ = cv2.connectedComponentsWithStats(drawn)
    for number, (x, y, width, height, _) in enumerate(stats[1:], 1):
        if not (x > 0 and y > 0 and x + width < size[0] and y + height < size[1]):
            continue
        if min(width, height) < 0.42 * HEIGHT or not 0.7 < width / height < 1.4:
            continue
        if drawn[y : y + height, x + width : x + width + SPACE].any():
            continue  # a capital D or O, with the rest of its word
        place = np.s_[y : y + height, x : x + width]
        own = parts[place] == number
        if holder := _box(own, drawn[place], ink[place]) or _ring(own, ink[place]):
            return holder._replace(in_line=bool(x + width / 2 > REACH * HEIGHT))
    return None


def is_ticked(ink: np.ndarray) -> bool | None:
    """For a mark that stands alone, cut out tightly. None if it is no box and no ring."""
    if not 0.8 < len(ink) / ink.shape[1] < 1.25:
        return None
    zoom = HEIGHT / len(ink)
    ink = (cv2.resize(ink.astype(np.float32), None, fx=zoom, fy=zoom) > 0.5).astype(np.uint8)
    holder = _box(ink > 0, ink, ink) or _ring(ink > 0, ink)
    return _is_filled(holder) if holder and ink.mean() < SOLID else None


def _box(own: np.ndarray, drawn: np.ndarray, ink: np.ndarray) -> _Holder | None:
    """A tick may overshoot the box, so its sides are the first and last full strokes."""
    rows, columns = (np.flatnonzero(own.mean(axis) > 0.72) for axis in (1, 0))
    if min(len(rows), len(columns)) < 2 or min(np.ptp(rows), np.ptp(columns)) < 0.38 * HEIGHT:
        return None
    box = drawn[place := np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]]
    ends = slice(2), slice(-2, None)
    sides = (edge.any(axis=0).mean() for edge in (box[:2], box[-2:], box.T[:2], box.T[-2:]))
    square = all(box[a, b].any() for a in ends for b in ends) and min(sides) > 0.9
    if not (square and 0.8 < len(box) / box.shape[1] < 1.25):
        return None
    rim = len(box) // 4
    return _Holder(float(ink[place][rim:-rim, rim:-rim].mean()), False, len(box))


def _ring(own: np.ndarray, ink: np.ndarray) -> _Holder | None:
    """Rounder than most letters O, with a thin rim. What is inside it may touch the rim."""
    height, width = own.shape
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    radius, sector = np.hypot(x, y), ((np.arctan2(y, x) + np.pi) / np.pi * 8).astype(int) % 16
    closed = len(set(sector[own & (radius > 0.86)])) == 16 and not own[radius > 1.14].any()
    if not (closed and abs(height - width) <= 0.06 * height + 0.5):
        return None
    fill = float(ink[radius < 0.45].mean())
    return _Holder(fill, True, height) if fill < INKED or fill > 0.6 else None
