"""Which way up, and which way round, a picture's print is."""

from collections.abc import Iterable

import numpy as np

from model.core.errors import CancelCheck
from model.core.scene import Orientation, Pixels
from model.perception.ocr.alphabets import read_other_alphabet
from model.perception.ocr.crops import crop_of, is_tall, size_of
from model.perception.ocr.engines import Engine, Reading

LEGIBLE = 0.8
PROBES = 6
PLAIN, PLAIN_LETTERS = 0.97, 6
_SYMMETRIC = frozenset("HIMNOSTUVWXYZAbdilmnopqsuvwxz")
"""Turned or mirrored, these still look like letters."""
UPRIGHT_BIAS = 1.12
"""Another orientation must read this much better: a 6 upside down is a confident 9."""


def _is_plain(readings: Iterable[Reading]) -> bool:
    """Whether enough letters are read clearly to rule out any other orientation."""
    clear = [
        x.text for x in readings if x.confidence > PLAIN and sum(map(str.isalpha, x.text)) >= 4
    ]
    return sum(c.isalpha() and c not in _SYMMETRIC for text in clear for c in text) >= PLAIN_LETTERS


def _is_foreign(crops: list[Pixels], readings: list[Reading]) -> bool:
    """OCR makes more of Cyrillic upside down. But a few Latin letters, turned, can pass for it."""
    read = list(filter(None, map(read_other_alphabet, crops, readings)))
    return len(read) > len(crops) / 2 and sum(c.isalpha() for x in read for c in x.text) >= 12


def _is_a_clear_figure(reading: Reading) -> bool:
    return reading.confidence > PLAIN and not any(map(str.isalpha, reading.text))


def find_orientation(
    engine: Engine, image: Pixels, quads: np.ndarray, check: CancelCheck
) -> Orientation:
    """Read the longest lines in each orientation that their shape allows, and keep the best."""
    lying = [quad for quad in quads if not is_tall(quad)]
    standing = [quad for quad in quads if is_tall(quad)]
    scores = {Orientation(): 0.0}
    groups = [(lying, (0, 2)), (standing, (1, 3))]
    lengths = [sum(max(size_of(quad)) for quad in group) for group, _ in groups]
    for (group, turns), length in sorted(zip(groups, lengths, strict=True), key=lambda x: -x[1]):
        if not group or length < max(lengths) / 2:
            continue
        longest = sorted(group, key=lambda quad: -max(size_of(quad)))[:PROBES]
        crops = [crop_of(image, quad) for quad in longest]
        for candidate in [Orientation(n, mirrored) for mirrored in (False, True) for n in turns]:
            readings: list[Reading] = []
            for crop in crops:
                check()
                readings.append(engine.recognise(candidate.apply(crop)))
                if _is_plain(readings) and (candidate == Orientation() or len(readings) > 2):
                    return candidate
                hopeless = (
                    len(readings) == PROBES // 2 and max(x.confidence for x in readings) < LEGIBLE
                )
                if hopeless and candidate != Orientation():
                    break
            if (
                candidate == Orientation()
                and not standing
                and all(map(_is_a_clear_figure, readings))
            ):
                return candidate  # upside down, 996 is a fair "aee", and letters count for more
            if not candidate.mirrored and _is_foreign(list(map(candidate.apply, crops)), readings):
                return candidate
            if candidate == Orientation() or max(x.confidence for x in readings) > LEGIBLE:
                scores[candidate] = sum(x.legibility for x in readings)
    scores[Orientation()] = scores[Orientation()] * UPRIGHT_BIAS + 1
    return max(scores, key=lambda candidate: scores[candidate])
