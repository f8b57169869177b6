"""Reads a picture's text, whichever way up or round it is."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from model.core.errors import CancelCheck, never_cancelled
from model.core.pictures import shrink
from model.core.scene import Box, Line, Orientation, Pixels, Scene
from model.core.timing import stage
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.figures import compared, read_figures
from model.perception.ocr.lines import TextRegion, lay_out

DETECTION_SIDE = 1600
MAX_ASPECT = 4
MAX_LINES = 900
"""The detector silently drops all past its thousandth, so a page near that is refused."""
MIN_CONFIDENCE = 0.6
LEGIBLE, CLEAR = 0.8, 0.93
FEW_LINES, DOUBTFUL = 25, 0.95
"""Among so few lines, there is time to look again at one with a letter below this confidence."""
LINE_HEIGHT = 48
PROBES = 6
PLAIN, PLAIN_LETTERS = 0.97, 6
_SYMMETRIC = frozenset("HIMNOSTUVWXYZAbdilmnopqsuvwxz")
"""Turned or mirrored, these still look like letters."""
UPRIGHT_BIAS = 1.12
"""Another orientation must read this much better: a 6 upside down is a confident 9."""


class TooMuchTextError(Exception):
    pass


class _CachingEngine:
    """The lines that were read to find the orientation are not read again."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._readings: dict[tuple[tuple[int, ...], int], Reading] = {}

    def detect(self, image: Pixels) -> np.ndarray:
        with stage("text finding"):
            return self._engine.detect(image)

    def recognise(self, crop: Pixels) -> Reading:
        key = crop.shape, hash(crop.tobytes())
        if key not in self._readings:
            with stage("text reading"):
                self._readings[key] = self._engine.recognise(crop)
        return self._readings[key]


def recognise_text(
    engine: Engine, image: Pixels, check: CancelCheck = never_cancelled
) -> tuple[tuple[Line, ...], Orientation]:
    """The lines in reading order, and the orientation in which they were read."""
    engine = _CachingEngine(engine)
    quads = _detect(engine, image)
    if len(quads) > MAX_LINES:
        raise TooMuchTextError
    check()
    orientation = _find_orientation(engine, image, quads, check)
    upright = orientation.apply(image)
    if orientation != Orientation():
        quads = _detect(engine, upright)
    found = []
    for quad in quads:
        check()
        best = _read_line(engine, upright, quad)
        if len(quads) <= FEW_LINES and min(best.reading.confidences, default=0) < DOUBTFUL:
            best = _looked_again(engine, upright, best)
        if _is_text(best.reading):
            with stage("second reading"):
                second = read_figures(_crop(upright, best.quad))
            reading, disputed = compared(best.reading, second)
            found.append(TextRegion(best.quad, reading, disputed or best.disputed))
    return lay_out(found, upright, orientation), orientation


def read_again(engine: Engine, scene: Scene, lines: Sequence[Line], image: Pixels) -> list[str]:
    """What a later frame has where these lines were, allowing for a hand's drift. No detection."""
    if image.shape != scene.image.shape:
        return []
    step = max(max(image.shape[:2]) // 400, 1)
    old, new = (x[::step, ::step, 1].astype(np.float32) for x in (scene.image, image))
    drift = np.array(cv2.phaseCorrelate(old, new)[0]) / old.shape[::-1]
    size, texts = np.array(image.shape[1::-1]), []
    for line in lines:
        # With room at each end, so that a digit or a "not" which has been added is read too.
        room = (
            line.page.height * size.max() / size * np.roll((1, 0), scene.orientation.quarter_turns)
        )
        box = Box(*(line.box[:2] + drift - room), *(line.box[2:] + drift + room))
        crop = scene.orientation.apply(box.cut(image))
        texts.append(compared(engine.recognise(crop), read_figures(crop))[0].text)
    return texts


def _detect(engine: Engine, image: Pixels) -> np.ndarray:
    small = shrink(image, DETECTION_SIDE)
    height, width = small.shape[:2]
    # The detector enlarges the short side, which would make a thin strip enormous.
    least = max(max(height, width) // MAX_ASPECT, 32)
    padding = (0, max(least - height, 0), 0, max(least - width, 0))
    padded = cv2.copyMakeBorder(small, *padding, cv2.BORDER_CONSTANT, value=small.mean((0, 1)))
    quads = engine.detect(np.asarray(padded, np.uint8))
    scale = np.array([image.shape[1] / width, image.shape[0] / height])
    return (np.minimum(quads, [width, height]) * scale).astype(np.float32)


def _size(quad: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(quad[1] - quad[0])), float(np.linalg.norm(quad[3] - quad[0]))


def _is_tall(quad: np.ndarray) -> bool:
    width, height = _size(quad)
    return height > 1.5 * width


def _crop(image: Pixels, quad: np.ndarray) -> Pixels:
    """Straighten the quad, with its first edge along the top."""
    width, height = (max(round(side), 2) for side in _size(quad))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(quad), corners)
    crop = cv2.warpPerspective(
        image, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return shrink(np.asarray(crop, np.uint8), max(width, height) * 96 // min(width, height))


def _looked_again(engine: Engine, image: Pixels, found: TextRegion) -> TextRegion:
    """Small print often reads better when it is enlarged in one step, with room around it."""
    width, height = (
        max(side, 2) * LINE_HEIGHT / max(_size(found.quad)[1], 2) for side in _size(found.quad)
    )
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    first = found.reading
    readings = [first]
    for room in LINE_HEIGHT * np.array([(0.25, 0), (0.25, 0.1)], np.float32):
        matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(found.quad), corners + room)
        size = (corners[2] + 2 * room).round().astype(int).tolist()
        crop = cv2.warpPerspective(
            image, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        readings.append(engine.recognise(np.asarray(crop, np.uint8)))
    best = max(readings, key=lambda x: _mean(x) + 0.01 * min(len(x.text), len(first.text) + 1))
    figures = ("".join(filter(str.isnumeric, one.text)) for one in (first, best))
    return TextRegion(found.quad, best, disputed=len(set(figures)) > 1)


def _mean(reading: Reading) -> float:
    return float(np.mean(reading.confidences)) if reading.text.strip() else 0.0


def _is_text(reading: Reading) -> bool:
    """Any small mark looks like some letter, so a lone one must be read clearly."""
    text = reading.text.strip()
    least = CLEAR if len(text) == 1 and not text.isdigit() else MIN_CONFIDENCE
    return any(map(str.isalnum, text)) and _mean(reading) >= least


def _legibility(reading: Reading) -> float:
    """Roughly the number of characters read with confidence. Digits read well any way up."""
    return sum(
        confidence**4 * (1.0 if character.isalpha() else 0.5)
        for character, confidence in zip(*reading, strict=True)
        if character.isalnum()
    )


def _is_plain(readings: Iterable[Reading]) -> bool:
    """Whether enough letters are read clearly to rule out any other orientation."""
    clear = [x.text for x in readings if _mean(x) > PLAIN and sum(map(str.isalpha, x.text)) >= 4]
    return sum(c.isalpha() and c not in _SYMMETRIC for text in clear for c in text) >= PLAIN_LETTERS


def _find_orientation(
    engine: Engine, image: Pixels, quads: np.ndarray, check: CancelCheck
) -> Orientation:
    """Read the longest lines in each orientation that their shape allows, and keep the best."""
    lying = [quad for quad in quads if not _is_tall(quad)]
    standing = [quad for quad in quads if _is_tall(quad)]
    scores = {Orientation(): 0.0}
    groups = [(lying, (0, 2)), (standing, (1, 3))]
    lengths = [sum(max(_size(quad)) for quad in group) for group, _ in groups]
    for (group, turns), length in sorted(zip(groups, lengths, strict=True), key=lambda x: -x[1]):
        if not group or length < max(lengths) / 2:
            continue
        longest = sorted(group, key=lambda quad: -max(_size(quad)))[:PROBES]
        crops = [_crop(image, quad) for quad in longest]
        for candidate in [Orientation(n, mirrored) for mirrored in (False, True) for n in turns]:
            readings: list[Reading] = []
            for crop in crops:
                check()
                readings.append(engine.recognise(candidate.apply(crop)))
                if _is_plain(readings) and (candidate == Orientation() or len(readings) > 2):
                    return candidate
                hopeless = len(readings) == PROBES // 2 and max(map(_mean, readings)) < LEGIBLE
                if hopeless and candidate != Orientation():
                    break
            if candidate == Orientation() or max(map(_mean, readings)) > LEGIBLE:
                scores[candidate] = sum(map(_legibility, readings))
    scores[Orientation()] = scores[Orientation()] * UPRIGHT_BIAS + 1
    return max(scores, key=lambda candidate: scores[candidate])


def _read_line(engine: Engine, image: Pixels, quad: np.ndarray) -> TextRegion:
    """A line that reads poorly may run another way than the rest, like a date up a side."""
    best = TextRegion(quad, engine.recognise(_crop(image, quad)))
    tall = _is_tall(quad)
    if not tall and _mean(best.reading) > 0.85:
        return best
    for corner in (1, 3) if tall else (2,):
        turned = np.roll(quad, -corner, axis=0)
        reading = engine.recognise(_crop(image, turned))
        better = _legibility(reading) > _legibility(best.reading) * UPRIGHT_BIAS + 0.5
        if better and (tall or _mean(reading) > CLEAR):
            best = TextRegion(turned, reading)
    return best
