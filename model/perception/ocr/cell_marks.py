"""OCR passes over a tick or a lone digit in a table's cell. On an allergen chart, that is all."""

import cv2
import numpy as np

from model.core import phrases
from model.core.scene import Pixels
from model.perception.ocr.crops import crop_of, levelling, size_of
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.lines import TextRegion
from model.perception.ocr.ticks import is_ticked

FEWEST_CELLS, RIM, INK = 6, 0.14, 45
LEAST_MARK, CLEAR = 0.25, 0.9
"""A mark is at least this share of a line's height across, and a digit is read this clearly."""
TICK, CROSS, DASH, SPOT = "\u2713", "X", "-", "\u25cf"
BY_SHAPE = 0.9
"""The confidence of a mark that was known by its shape."""


def with_cell_marks(image: Pixels, found: list[TextRegion], engine: Engine) -> list[TextRegion]:
    if len(found) < FEWEST_CELLS:
        return found
    level = levelling([one.quad for one in found])
    height = float(np.median([min(size_of(one.quad)) for one in found]))
    middles, added = np.array([one.quad.mean(0) for one in found]) @ level, []
    for cells in _ruled_cells(image, level, height):
        read = [((low < middles) & (middles < high)).all(axis=1).any() for low, high in cells]
        for low, high in (
            x for x, has in zip(cells, read, strict=True) if sum(read) > 3 and not has
        ):
            (left, top), (right, bottom) = low + RIM * height, high - RIM * height
            inside = (
                np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ level.T
            )
            if all(cv2.pointPolygonTest(x.quad, tuple(inside.mean(0)), False) < 0 for x in found):
                added += _mark_in(image, inside.astype(np.float32), height, engine)
    return [*found, *added]


def _ruled_cells(image: Pixels, level: np.ndarray, height: float) -> list[list[np.ndarray]]:
    """Those of each ruled frame, by their corners in the levelled picture."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8)) > INK / 2
    outlines, tree = cv2.findContours(ink.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    frames: dict[int, list[np.ndarray]] = {}
    for outline, (*_, frame) in zip(outlines, tree[0] if outlines else (), strict=True):
        if frame >= 0 and (area := cv2.contourArea(outline)) > 0.6 * height**2:
            corners = np.array([f(outline[:, 0] @ level, axis=0) for f in (np.min, np.max)])
            if area > 0.8 * (size := np.ptp(corners, axis=0)).prod() and size.min() > 0.6 * height:
                frames.setdefault(frame, []).append(corners)
    return [cells for cells in frames.values() if len(cells) >= FEWEST_CELLS]


def _mark_in(image: Pixels, cell: np.ndarray, height: float, engine: Engine) -> list[TextRegion]:
    crop = crop_of(image, cell)
    ink = (crop.min(axis=2) < np.median(crop.min(axis=2)) - INK).astype(np.uint8)
    _, parts, stats, _ = cv2.connectedComponentsWithStats(ink)
    scale = len(crop) / size_of(cell)[1]
    rim = np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]])
    large = np.flatnonzero(stats[:, 2:4].max(axis=1) > LEAST_MARK * height * scale)
    whole = [n for n in large if n and (n not in rim or stats[n, 2:4].min() > 0.3 * len(crop))]
    x, y, width, tall = cv2.boundingRect(np.isin(parts, whole).astype(np.uint8))
    if not whole or max(width, tall) > 2 * height * scale:
        return []
    reading = engine.recognise(crop[:, max(x - tall // 2, 0) : x + width + tall // 2])
    mark = np.isin(parts, whole)[y : y + tall, x : x + width]
    if (ticked := is_ticked(mark)) is not None:
        said = (phrases.TICKED if ticked else phrases.NOT_TICKED).format(text="").strip()
        reading = Reading(said, (BY_SHAPE,) * len(said))
    elif (shape := _shape(mark)) == TICK or not (
        reading.text.strip().isdecimal() and reading.confidence > CLEAR
    ):
        reading = Reading(shape, (BY_SHAPE,))
    along, down = (cell[[1, 3]] - cell[0]) / np.array(size_of(cell))[:, None]
    middle = cell[0] + (along * (x + width / 2) + down * (y + tall / 2)) / scale
    reach = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / scale / 2, height / 2)
    quad = (middle + reach @ np.array([along, down])).astype(np.float32)
    return [TextRegion(quad, reading, ticked=ticked)]


def _shape(mark: np.ndarray) -> str:
    if mark.shape[1] > 2.5 * len(mark):
        return DASH
    inked = cv2.resize(mark.astype(np.float32), (3, 3), interpolation=cv2.INTER_AREA) > 0.08
    if inked[0, 2] and not (inked[0, 0] or inked[2, 2]) and inked[1:, 0].any():
        return TICK if mark[:, :2].any(axis=1).argmax() < 0.85 * len(mark) else SPOT
    return CROSS if inked[::2, ::2].all() and mark.mean() < 0.6 and inked[1, 1] else SPOT
