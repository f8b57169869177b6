"""Lines of print from labelled photos, for the second reader."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from model.core.files import named_file
from model.core.pictures import load_picture
from model.core.scene import Box, Pixels
from model.perception.ocr.figures import ALPHABET, prepared
from train.data.labelled_rows import rows_with
from train.data.rendered.lines import WIDTH

LONGEST, LEAST_HEIGHT = 5, 10
"""A line's width in its own heights, and its height in pixels."""


class PhotographedLine(NamedTuple):
    photo: Pixels
    box: Box
    text: str


def read_lines(path: Path) -> Iterator[PhotographedLine]:
    for row in rows_with(path, "image", "lines"):
        photo = load_picture(named_file(path.parent, row["image"]))
        for line in row["lines"]:
            box, text = Box(*line["box"]), "".join(c for c in line["text"].lower() if c in ALPHABET)
            height, width = box.height * photo.shape[0], box.width * photo.shape[1]
            if text and height >= LEAST_HEIGHT and height / 2 < width < LONGEST * height:
                yield PhotographedLine(photo, box, text)


def crop_of(rng: Random, line: PhotographedLine) -> tuple[np.ndarray, str]:
    """With uneven margins, as a detector leaves them, and as wide as a drawn line."""
    photo, box, text = line
    down = box.height * np.array([-rng.uniform(-0.05, 0.2), rng.uniform(-0.05, 0.2)])
    across = box.height * photo.shape[0] / photo.shape[1] * rng.uniform(0, 0.2)
    sides = np.add(box, (-across, down[0], across, down[1])).clip(0, 1)
    levels = prepared(Box(*sides).cut(photo))
    width = min(round(levels.shape[1] * rng.uniform(0.85, 1.2)), WIDTH)
    levels = np.asarray(cv2.resize(levels, (width, len(levels))))
    return np.pad(levels, ((0, 0), (0, WIDTH - width))), text
