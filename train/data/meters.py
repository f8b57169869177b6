"""Crops of real displays. Their labels give only the reading, so each digit must be found."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from model.core.files import named_file
from model.core.pictures import load_picture
from model.core.scene import Pixels
from model.perception.ocr import segments
from model.perception.ocr.figures import shipped_network
from model.perception.ocr.segments import DIGITS, PLACE, PRIOR, STRIDE, THERE, USUAL_HEIGHT
from train.data.labelled_rows import rows_with
from train.data.rendered.displays import Digit

HEIGHTS, WIDTHS = (44, 58), (24, 32, 42)
"""A crop may have been squeezed, so it is tried at these heights, and these widths for a digit."""
MARGIN, LEAST_SCORE, UNEVEN = 16, -3.0, 2.0


class Meter(NamedTuple):
    picture: Pixels
    digits: list[Digit]


def read_meters(path: Path) -> Iterator[Meter]:
    """Those whose digits the shipped reader can place, once it is told what they are."""
    for row in rows_with(path, "image", "text"):
        crop, text = load_picture(named_file(path.parent, row["image"])), str(row["text"])
        count = sum(map(str.isdigit, text))
        sizes = [(width * (count + 1), height) for width in WIDTHS for height in HEIGHTS]
        tried = [_aligned(cv2.resize(crop, size), text) for size in sizes if count > 1]
        score, meter = max(tried, key=lambda pair: pair[0], default=(-np.inf, None))
        if meter and score > LEAST_SCORE:
            yield meter


def _aligned(crop: np.ndarray, text: str) -> tuple[float, Meter]:
    """The likeliest cells for its digits, from left to right, and their mean log chance."""
    picture = np.pad(crop, ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)), "edge")
    network = shipped_network("segments", segments.VERSION)
    said = network.run(None, {"x": segments.prepared(picture)[None]})[0][0]
    chances = said[DIGITS] - np.logaddexp.reduce(said[DIGITS])
    chances -= np.logaddexp(0, -said[THERE] - PRIOR)  # (digit, row, column)
    wanted = [(int(c), text[n + 1 : n + 2]) for n, c in enumerate(text) if c.isdigit()]
    totals = [chances[wanted[0][0]].max(0)]
    for value, _ in wanted[1:]:
        before = np.append([-np.inf] * 2, np.maximum.accumulate(totals[-1])[:-2])
        totals.append(before + chances[value].max(0))
    digits, reach = list[Digit](), None
    for (value, after), total in zip(wanted[::-1], totals[::-1], strict=True):
        column = int(total[:reach].argmax())
        row, reach = int(chances[value, :, column].argmax()), max(column - 1, 1)
        across, down, size = said[PLACE, row, column]
        place = (column + across) * STRIDE, (row + down) * STRIDE, USUAL_HEIGHT * 2 ** (size / 2)
        minus = text.startswith("-") and len(digits) == len(wanted) - 1
        digits.insert(0, Digit(value, *place, after == ".", after == ":", minus))
    steps = np.diff([digit.x for digit in digits])
    even = np.median(steps) / UNEVEN < steps.min() <= steps.max() < np.median(steps) * UNEVEN
    return totals[-1].max() / len(digits) if even else -np.inf, Meter(picture, digits)


def view_of(rng: Random, meter: Meter, size: tuple[int, int]) -> tuple[Pixels, list[Digit]]:
    """A piece of it, at another size and tilt, and in other colours."""
    middle, zoom = rng.choice(meter.digits), rng.uniform(24, 56)
    zoom /= max(digit.height for digit in meter.digits)
    view = np.array(cv2.getRotationMatrix2D((0, 0), rng.gauss(0, 3), zoom), float)
    view[0] *= rng.uniform(0.85, 1.2)
    place = np.multiply(size, (rng.uniform(0.2, 0.8), rng.uniform(0.35, 0.65)))
    view[:, 2] = place - view[:, :2] @ (middle.x, middle.y)
    picture = cv2.warpAffine(meter.picture, view, size, borderMode=cv2.BORDER_REPLICATE)
    picture = picture[..., rng.sample(range(3), 3)]
    places = [view @ (digit.x, digit.y, 1) for digit in meter.digits]
    picture = cv2.bitwise_not(picture) if rng.random() < 0.25 else picture
    return np.asarray(picture, np.uint8), [
        digit._replace(x=x, y=y, height=digit.height * zoom)
        for digit, (x, y) in zip(meter.digits, places, strict=True)
    ]
