"""Meaning in how print is set: leading points, tick boxes and stacked letters."""

import re

import cv2
import numpy as np

from model.core import phrases
from model.core.scene import Pixels
from model.perception.ocr.crops import crop_of, ink_of, shared_area, size_of
from model.perception.ocr.decimals import with_decimals
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion

EMPTY_BOXES, TICKED_BOXES = "\u2610\u25a1\u53e3", "\u2611\u2612\u2713\u2714"
_BOXES = f"{EMPTY_BOXES}{TICKED_BOXES}\u56de\u533a\u56fe\u56db\u221a "
"""With the Chinese characters that OCR takes a box for."""
INKED = 0.06
SEEN_ONCE = 0.7
"""The confidence of a mark that OCR did not read. It is low enough for the figure to be hedged."""
REACH, HEIGHT = 2.2, 32
"""A box is looked for within so many line heights of a line's end, at this size."""
SPACE = 5
"""At that size, the least space between a box and its words."""


def with_marks(image: Pixels, found: list[TextRegion]) -> list[TextRegion]:
    priced = with_decimals(image, found)
    signed = [_with_leading_mark(image, one, priced) for one in priced]
    return with_ticks(image, _with_stacks_joined(signed))


def _enclosing(*regions: TextRegion) -> np.ndarray:
    points = np.concatenate([one.quad for one in regions])
    (left, top), (right, bottom) = points.min(0), points.max(0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def _with_leading_mark(image: Pixels, region: TextRegion, found: list[TextRegion]) -> TextRegion:
    """OCR drops the point of .75 and the minus of -1, if they stand a little apart."""
    text, confidences = region.reading
    if not re.fullmatch(r"\d[\d.,]* ?\D{0,6}", text) or size_of(region.quad)[1] < HEIGHT:
        return region
    along, down = region.quad[1] - region.quad[0], region.quad[3] - region.quad[0]
    back = along * np.linalg.norm(down) / max(np.linalg.norm(along), 1)
    wider = region.quad - np.outer((1, 0, 0, 1), back)
    before = wider[[0, 0, 3, 3]] + np.outer((0, 1, 1, 0), back)
    if any(x is not region and shared_area(before, x.quad) > 0.1 for x in found):
        return region
    mark = _mark_before_digits(crop_of(image, wider))
    if not mark or (mark == "." and re.search("[.,]", text)):
        return region
    return region._replace(reading=Reading(mark + text, (SEEN_ONCE, *confidences)))


def _mark_before_digits(crop: Pixels) -> str:
    """A lone speck at their foot, or a bar at their waist. They start one height into the crop."""
    stats = cv2.connectedComponentsWithStats(ink_of(crop))[2][1:]
    blobs = stats[stats[:, 2:4].max(axis=1) > 0.05 * len(crop)]
    blobs = blobs[blobs[:, 0].argsort()]
    if len(blobs) < 2:
        return ""
    (left, top, width, height, area), digits = blobs[0], blobs[1:]
    start, head, foot = digits[0, 0], digits[:, 1].min(), (digits[:, 1] + digits[:, 3]).max()
    tall = foot - head
    apart = left > 0 and start > 0.9 * len(crop) and 0 < start - left - width < 0.7 * tall
    if not apart or area < 0.6 * width * height or not 0.06 < height / tall < 0.3:
        return ""
    level = (top + height / 2 - head) / tall
    if 0.8 < level < 1.1 and 0.6 < width / height < 1.6:
        return "."
    # The bar of a seven-segment 4 or 3 is part of its digit, and lies within OCR's box.
    return "-" if 0.4 < level < 0.7 and width > 1.8 * height and left < 0.9 * len(crop) else ""


def _with_stacks_joined(found: list[TextRegion]) -> list[TextRegion]:
    """Three or more lone letters, each close under the last, with nothing beside them."""

    def is_lone(one: TextRegion) -> bool:
        reach, middle = 3 * size_of(one.quad)[1], one.quad.mean(0)
        level = (x for x in found if x is not one and x.quad[0, 1] < middle[1] < x.quad[3, 1])
        return not any(np.abs(x.quad[:, 0] - middle[0]).min() < reach for x in level)

    letters = [x for x in found if re.fullmatch("[A-Z]", x.reading.text) and is_lone(x)]
    stacks: list[list[TextRegion]] = []
    for one in sorted(letters, key=lambda x: x.quad[0, 1]):
        steps = ((x, (one.quad - x[-1].quad).mean(0) / size_of(one.quad)[1]) for x in stacks)
        stack = next((x for x, (across, down) in steps if abs(across) < 0.4 and down < 1.5), None)
        stacks.append([one]) if stack is None else stack.append(one)
    for stack in (stack for stack in stacks if len(stack) > 2):
        word = Reading(
            "".join(x.reading.text for x in stack), tuple(x.reading.confidence for x in stack)
        )
        found = [x for x in found if all(x is not letter for letter in stack)]
        found.append(TextRegion(_enclosing(*stack), word))
    return found


def with_ticks(image: Pixels, found: list[TextRegion]) -> list[TextRegion]:
    """A list has several boxes, all on one side. With none empty, they may be only bullets."""
    worded = [one for one in found if re.search("[A-Za-z]{2}", one.reading.text)]
    for side in (0, 1):
        boxes = {id(x): fill for x in worded if (fill := _box_beside(image, x, side)) is not None}
        named = {id(x) for x in worded if x.reading.text[-side] in EMPTY_BOXES + TICKED_BOXES}
        if (len(boxes) > 1 and min(boxes.values()) < INKED) or named:
            found = [x for x in found if x.reading.text.strip(_BOXES + "xXvV")]
            return [
                _ticked(x, boxes.get(id(x)), side) if id(x) in {*boxes, *named} else x
                for x in found
            ]
    return found


def _ticked(region: TextRegion, fill: float | None, side: int) -> TextRegion:
    text, confidences = region.reading
    ticked = text[-side] in TICKED_BOXES or (fill is not None and fill > INKED)
    bare = re.sub(r"^[DOX0] ", "", text.strip(_BOXES))
    start, said = (
        text.index(bare),
        (phrases.TICKED if ticked else phrases.NOT_TICKED).format(text=bare),
    )
    own = confidences[start : start + len(bare)]
    reading = Reading(said, own + (max(own),) * (len(said) - len(own)))
    return region._replace(reading=reading, ticked=ticked)


def _box_beside(image: Pixels, region: TextRegion, side: int) -> float | None:
    """How much of the inside is inked, of a square at the line's start (0) or its end (1)."""
    quad = region.quad[[1, 0, 3, 2]] if side else region.quad
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    along = along * np.linalg.norm(down) / max(np.linalg.norm(along), 1)
    corner = quad[0] - REACH * along - 0.2 * down
    move = np.column_stack([along / HEIGHT, down / HEIGHT, corner])
    size = round((REACH + 1.2) * HEIGHT), round(1.4 * HEIGHT)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(image, move, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    ink = ink_of(np.asarray(patch, np.uint8))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(ink)
    for number, (x, y, width, height, _) in enumerate(stats[1:], 1):
        if not (x > 0 and y > 0 and x + width < size[0] and y + height < size[1]):
            continue
        if min(width, height) < 0.42 * HEIGHT or not 0.7 < width / height < 1.4:
            continue
        if ink[y : y + height, x + width : x + width + SPACE].any():
            continue  # a capital D or O, with the rest of its word
        own = parts[y : y + height, x : x + width] == number
        # A tick may overshoot the box, so its sides are the first and last full strokes.
        rows, columns = (np.flatnonzero(own.mean(axis) > 0.72) for axis in (1, 0))
        if min(len(rows), len(columns)) < 2 or min(np.ptp(rows), np.ptp(columns)) < 0.38 * HEIGHT:
            continue
        box = ink[y + rows[0] : y + rows[-1] + 1, x + columns[0] : x + columns[-1] + 1]
        corners = (
            box[a, b].any()
            for a in (slice(2), slice(-2, None))
            for b in (slice(2), slice(-2, None))
        )
        sides = (edge.any(axis=0).mean() for edge in (box[:2], box[-2:], box.T[:2], box.T[-2:]))
        if all(corners) and min(sides) > 0.9 and 0.8 < len(box) / box.shape[1] < 1.25:
            rim = len(box) // 4
            return float(box[rim:-rim, rim:-rim].mean())
    return None
