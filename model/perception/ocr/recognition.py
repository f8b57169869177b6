"""Reads a picture's text, whichever way up or round it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from model.core.errors import CancelCheck, never_cancelled
from model.core.pictures import shrink
from model.core.scene import Orientation, Pixels, Scene
from model.core.timing import stage
from model.perception.ocr.alphabets import read_other_alphabet
from model.perception.ocr.cell_marks import with_cell_marks
from model.perception.ocr.combs import with_combs_joined
from model.perception.ocr.crops import (
    closer_crops,
    crop_of,
    ink_of,
    is_tall,
    levelling,
    shared_area,
    size_of,
    undotted,
    unstacked,
    with_dots_joined,
)
from model.perception.ocr.curves import straightened
from model.perception.ocr.detection import detect, from_afar, with_small_print
from model.perception.ocr.displays import with_displays
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.figures import compared, read_figures
from model.perception.ocr.lines import TextRegion, set_out
from model.perception.ocr.marks import with_marks
from model.perception.ocr.orientation import UPRIGHT_BIAS, find_orientation
from model.perception.ocr.rules import cut_at_rules, find_rules
from model.perception.ocr.strikes import with_strikes
from model.perception.ocr.surroundings import with_surroundings

MAX_LINES = 900
"""The detector silently drops all past its thousandth, so a page near that is refused."""
MIN_CONFIDENCE = 0.6
CLEAR = 0.93
FEW_LINES, DOUBTFUL = 25, 0.95
"""Among so few lines, there is time to look again at one with a letter below this confidence."""
SMALL_PRINT, PAGE_LINES = 0.045, 6
"""A line's height, as a share of the picture's shorter side, and how many make a page."""
UNCLEAR_WORD, MANY_UNCLEAR = 0.8, 0.12
"""With this share of words below that confidence, about one word in twenty is wrong."""


class TooMuchTextError(Exception):
    pass


def recognise_text(
    engine: Engine, scene: Scene, check: CancelCheck = never_cancelled, closely: bool = False
) -> Scene:
    """With its print. `closely` takes seconds more, for what is faint, dotted or very small."""
    image = scene.image
    detection = detect(engine, image)
    check()
    orientation = find_orientation(engine, image, detection.quads, check)
    upright = orientation.apply(image)
    if orientation != Orientation():
        detection = detect(engine, upright)
    quads = with_small_print(engine, upright, detection.quads, check)
    if len(quads) > MAX_LINES:
        raise TooMuchTextError
    rules, level = find_rules(upright, list(quads)), levelling(list(quads))
    found, failed = list[TextRegion](), list[TextRegion]()
    for quad in cut_at_rules(quads, rules, level):
        check()
        region = _read(engine, upright, quad, closely or len(quads) <= FEW_LINES)
        (found if _is_text(region.reading) and not _is_scraps(region) else failed).append(region)
    small = _is_too_small(found, failed, upright)
    for core in detection.bent:
        check()
        for crop, quad in straightened(upright, core):
            reading, disputed = compared(engine.recognise(crop), read_figures(crop))
            found = _with_curve(found, TextRegion(quad, reading, disputed), core)
    for quad in cut_at_rules(_other_looks(engine, upright, closely), rules, level):
        check()
        clear = (x for x in found if x.reading.confidence > DOUBTFUL)
        if sum(shared_area(quad, one.quad) for one in clear) < 0.5:
            found = _with_better(found, _read(engine, upright, quad, closely), upright)
    with stage("second reading"):
        found = with_displays(engine, upright, with_combs_joined(upright, found, engine), closely)
        found = with_surroundings(upright, with_marks(upright, found))
        found = with_cell_marks(upright, found, engine) if rules else found
    unread = sum(_is_unread(upright, one, found) for one in failed)
    scene = replace(scene, orientation=orientation, unread=unread, too_small=small and unread < 2)
    return set_out(scene, found, rules, level)


def regions_in(engine: Engine, image: Pixels, check: CancelCheck) -> list[TextRegion]:
    """For a part of a PDF's page, which is upright and sharp."""
    quads = detect(engine, image, max(image.shape), least=32).quads
    if len(quads) > MAX_LINES:
        raise TooMuchTextError
    found = []
    for quad in quads:
        check()
        found.append(with_strikes(image, _read(engine, image, quad, len(quads) <= FEW_LINES)))
    return [one for one in found if _is_text(one.reading)]


def _is_too_small(found: list[TextRegion], failed: list[TextRegion], image: Pixels) -> bool:
    """Judged by the long lines of small print. One that gave no words counts as wholly doubtful."""

    def is_small_print(one: TextRegion) -> bool:
        width, height = size_of(one.quad)
        return width > 6 * height and height < SMALL_PRINT * min(image.shape[:2])

    doubts = [1.0 for one in failed if is_small_print(one)]
    for text, confidences in (one.reading for one in found if is_small_print(one)):
        words = (confidences[slice(*word.span())] for word in re.finditer(r"\S+", text))
        doubts.append(float(np.mean([min(word) < UNCLEAR_WORD for word in words])))
    return len(doubts) >= PAGE_LINES and float(np.mean(doubts)) > MANY_UNCLEAR


def _other_looks(engine: Engine, image: Pixels, closely: bool) -> Iterator[np.ndarray]:
    yield from from_afar(engine, image)
    if closely:
        yield from from_afar(engine, image, 160)
        yield from from_afar(engine, image, 512)
        small = shrink(image, 1024)
        for dark in (True, False):
            joined = with_dots_joined(small, 3, dark)
            yield from detect(engine, joined).quads * np.float32(len(image) / len(small))


def _read(engine: Engine, image: Pixels, quad: np.ndarray, leisurely: bool) -> TextRegion:
    best = _read_line(engine, image, quad)
    crop = crop_of(image, best.quad)
    with stage("second reading"):
        if foreign := read_other_alphabet(crop, best.reading):
            return TextRegion(best.quad, foreign)
    if is_tall(quad) and (row := unstacked(crop_of(image, quad))) is not None:
        stacked = engine.recognise(row)
        # Letters that lie on their sides read well too, and backwards if the line runs upwards.
        backwards = stacked.text == best.reading.text.replace(" ", "")[::-1]
        if (
            stacked.confidence > CLEAR
            and stacked.legibility > best.reading.legibility - 0.5
            and not backwards
        ):
            return TextRegion(quad, stacked)
    if min(best.reading.confidences, default=0) < DOUBTFUL:
        joined = undotted(crop)
        crops = [*(closer_crops(image, best.quad) if leisurely else ()), joined]
        best = _best_of(best, [engine.recognise(one) for one in crops if one is not None])
    if not _is_text(best.reading):
        return best
    with stage("second reading"):
        reading, disputed = compared(best.reading, read_figures(crop))
    return TextRegion(best.quad, reading, disputed or best.disputed)


def _best_of(first: TextRegion, others: list[Reading]) -> TextRegion:
    longest = len(first.reading.text) + 1
    readings = [first.reading, *others]
    best = max(readings, key=lambda x: x.confidence + 0.01 * min(len(x.text), longest))
    figures = {"".join(filter(str.isnumeric, one.text)) for one in (first.reading, best)}
    return TextRegion(first.quad, best, disputed=len(figures) > 1)


def _with_better(found: list[TextRegion], new: TextRegion, image: Pixels) -> list[TextRegion]:
    """A later look adds only clear print, and replaces only what it reads more of."""
    text, large = new.reading.text.strip(), size_of(new.quad)[1] > len(image) / 6
    plain = len(re.findall(r"[A-Za-z\d]", text)) > 1 or (large and text.isdecimal())
    if not plain or new.reading.confidence < CLEAR:
        return found
    under = [max(shared_area(x.quad, new.quad), shared_area(new.quad, x.quad)) > 0.4 for x in found]
    was = sum(one.reading.legibility for one in compress(found, under))
    if any(under) and new.reading.legibility < 1.1 * was + 0.3:
        return found
    return [*(one for one, hidden in zip(found, under, strict=True) if not hidden), new]


def _with_curve(found: list[TextRegion], new: TextRegion, points: np.ndarray) -> list[TextRegion]:
    """The rectangle round a curve holds other lines too, so its own is the one of its size."""
    around = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32)))
    own = [shared_area(around, one.quad) > 0.5 for one in found]
    was = sum(one.reading.legibility for one in compress(found, own))
    if new.reading.confidence < 0.85 or new.reading.legibility <= max(was, 2):
        return found
    return [*(one for one, same in zip(found, own, strict=True) if not same), new]


def _is_unread(image: Pixels, failed: TextRegion, found: list[TextRegion]) -> bool:
    width, height = size_of(failed.quad)
    if (
        height < 20
        or width < 3 * height
        or any(shared_area(failed.quad, x.quad) > 0.3 for x in found)
    ):
        return False
    crop = crop_of(image, failed.quad)
    ink = ink_of(crop) > 0
    return 0.08 < ink.mean() < 0.5 and abs(crop[ink].mean() - crop[~ink].mean()) > 70


def _is_text(reading: Reading) -> bool:
    """Any small mark looks like some letter, so a lone one must be read clearly."""
    text = reading.text.strip()
    least = CLEAR if len(text) == 1 and not text.isdigit() else MIN_CONFIDENCE
    return any(map(str.isalnum, text)) and reading.confidence >= least


def _is_scraps(region: TextRegion) -> bool:
    """A few doubtful letters for a long line, as one in another script gives."""
    (width, height), letters = size_of(region.quad), len(region.reading.text.replace(" ", ""))
    return width > 6 * height and letters < width / height / 2 and region.reading.confidence < CLEAR


def _read_line(engine: Engine, image: Pixels, quad: np.ndarray) -> TextRegion:
    """A line that reads poorly may run another way than the rest, like a date up a side."""
    best = TextRegion(quad, engine.recognise(crop_of(image, quad)))
    tall = is_tall(quad)
    if not tall and best.reading.confidence > 0.85:
        return best
    for corner in (1, 3) if tall else (2,):
        turned = np.roll(quad, -corner, axis=0)
        reading = engine.recognise(crop_of(image, turned))
        better = reading.legibility > best.reading.legibility * UPRIGHT_BIAS + 0.5
        if better and (tall or reading.confidence > CLEAR):
            best = TextRegion(turned, reading)
    return best
