"""Tests that a PDF's letters are the ones that it draws. A font can call its 4 a 9.

OCR reads a few words that between them hold each shape. A shape is proved once for a document.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import compress

from rapidfuzz.distance import Levenshtein

from model.core.pdf_page import Glyph
from model.core.scene import Pixels
from model.perception.ocr.alphabets import read_other_alphabet
from model.perception.ocr.engines import Engine
from model.perception.typeset.runs import Run, bounds
from model.perception.typeset.spelling import raised_in

SAMPLE = 10
"""Letters. Whole words are read together until there are so many."""
CLEAR = 0.9
_LOOK_ALIKES = str.maketrans("oli|", "0111")
Shape = tuple[str, str, int, int]


class Proofs:
    def __init__(self) -> None:
        self._proved: set[Shape] = set()

    def hold(
        self, engine: Engine, runs: list[Run], image: Pixels, enlarged: Callable[[], Pixels]
    ) -> bool:
        """False if OCR clearly reads other letters, and again on the `enlarged` page."""
        shapes = [{_shape(x) for x in run.glyphs if _matters(x)} - self._proved for run in runs]
        unproved = (run for run in compress(runs, shapes) if not run.turns)
        samples = [
            (x, set(map(_shape, filter(_matters, x)))) for run in unproved for x in _cut(run)
        ]
        while samples := [(x, new) for x, shapes in samples if (new := shapes - self._proved)]:
            sample, new = max(samples, key=lambda pair: len(pair[1]) / (len(pair[0]) + SAMPLE))
            if _differs(engine, sample, image, 1):
                large = enlarged()
                if _differs(engine, sample, large, len(large) / len(image)):
                    return False
            self._proved |= new
        return True


def _matters(glyph: Glyph) -> bool:
    return glyph.letter not in ".,:;-()'\"/"


def _shape(glyph: Glyph) -> Shape:
    """By its size too, as two shapes of one font may claim to be the same letter."""
    unit = glyph.box.height / 50
    return glyph.font, glyph.letter, round(glyph.ink.width / unit), round(glyph.ink.height / unit)


def _cut(run: Run) -> Iterator[list[Glyph]]:
    """Into samples. OCR cannot be relied on for raised digits, so they are left out."""
    sample = list[Glyph]()
    for one, raised in zip(run.glyphs, raised_in(run.glyphs), strict=True):
        if sample and (raised or (one.spaced and len(sample) >= SAMPLE)):
            yield sample
            sample = []
        sample += [] if raised else [one]
    if sample:
        yield sample


def _differs(engine: Engine, sample: list[Glyph], image: Pixels, scale: float) -> bool:
    ink, room = bounds([one.ink for one in sample]), 0.12 * sample[0].box.height
    left, top = (max(round((x - room) * scale), 0) for x in ink[:2])
    crop = image[top : round((ink.bottom + room) * scale), left : round((ink.right + room) * scale)]
    if min(crop.shape[:2]) < 2:
        return False
    claimed = "".join(_compared(one.letter) for one in sample)
    reading = engine.recognise(crop)
    if not claimed.isascii():
        reading = read_other_alphabet(crop, reading) or reading
    letters = [(x, p) for c, p in zip(*reading, strict=True) for x in _compared(c)]
    read = "".join(letter for letter, _ in letters)
    if len(read) < 2 and not (claimed.isascii() and claimed and read):
        return False  # a bullet or a sign, which can look like any letter
    for edit in Levenshtein.opcodes(claimed, read):
        was, now = claimed[edit.src_start : edit.src_end], letters[edit.dest_start : edit.dest_end]
        clear = all(c.isascii() and p > CLEAR for c, p in now) and reading.confidence > CLEAR
        foreign = any(c.isalpha() and not c.isascii() for c in was) and len(now) < 3
        if edit.tag != "equal" and clear and not foreign and (now or was.isascii()):
            return True
    return False


def _compared(letter: str) -> str:
    plain = unicodedata.normalize("NFKD", letter).casefold().translate(_LOOK_ALIKES)
    return re.sub(r"[^\w\ufffd]|_", "", plain)
