"""Scenes that are typed, not read, for tests of what comes after perception."""

import numpy as np

from model.core.history import Exchange, History
from model.core.scene import Orientation, Quality, Scene
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion, lay_out


def typed(*rows):
    """Each row is a line, or a tuple of lines that stand side by side."""
    image, found = np.zeros((60 + 30 * len(rows), 1000, 3), np.uint8), []
    for number, row in enumerate(rows):
        for column, text in enumerate([row] if isinstance(row, str) else row):
            left, top = 40 + 500 * column, 30 + 30 * number
            right, bottom = left + 9 * len(text), top + 20
            quad = np.float32([[left, top], [right, top], [right, bottom], [left, bottom]])
            found += [TextRegion(quad, Reading(text, (0.99,) * len(text)))] if text else []
    return Scene(image, Quality(0.5, 0.5, 0.5), lay_out(found, image, Orientation()), objects=())


def talk(questions):
    """A history in which these have been asked."""
    return History(tuple(map(Exchange, questions)))
