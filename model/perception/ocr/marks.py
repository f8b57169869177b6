"""Meaning in how print is set: decimals, leading points, ticks, strikes and stacked letters."""

import re

import cv2
import numpy as np

from model.core.scene import Pixels
from model.perception.ocr.crops import crop_of, ink_of, shared_area, size_of
from model.perception.ocr.decimals import with_decimals
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion
from model.perception.ocr.strikes import with_strikes
from model.perception.ocr.ticks import with_ticks

SEEN_ONCE = 0.7
"""The confidence of a mark that OCR did not read. It is low enough for the figure to be hedged."""
HEIGHT = 32
"""Pixels. Beside a lower line, a point cannot be told from a speck."""


def with_marks(image: Pixels, found: list[TextRegion]) -> list[TextRegion]:
    priced = with_decimals(image, found)
    signed = [_with_leading_mark(image, one, priced) for one in priced]
    return with_ticks(image, [with_strikes(image, one) for one in _with_stacks_joined(signed)])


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
