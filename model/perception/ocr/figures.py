"""Reads a line's figures a second time, with a small network that shares nothing with OCR.

OCR has no character for most fractions, and takes one for another with full confidence.
"""

import re
from functools import cache
from importlib import resources
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from model.core.scene import Pixels
from model.perception.ocr.engines import Reading
from model.runtime.int8.store import session

VERSION = 1
HEIGHT = 40
FRACTIONS = "\u00bc\u00bd\u00be\u2153\u2154\u215b\u215c\u215d\u215e\u2155"
ALPHABET = f"\0abcdefghijklmnopqrstuvwxyz0123456789.,/-%:(){FRACTIONS}"
"""The first is the blank between characters. Case and spaces are not read."""
SURE = 0.8
_LOOK_ALIKES = str.maketrans("oli,", "011.")
_FIGURE = re.compile(rf"[\d{FRACTIONS}]|(?<=\d)[.,/](?=\d)")


def prepared(crop: Pixels) -> np.ndarray:
    """(HEIGHT, width) grey levels, standardised, with the ink positive."""
    grey = crop if crop.ndim == 2 else cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    width = max(round(grey.shape[1] * HEIGHT / grey.shape[0]), 16)
    method = cv2.INTER_AREA if grey.shape[0] > HEIGHT else cv2.INTER_CUBIC
    levels = cv2.resize(grey, (width, HEIGHT), interpolation=method).astype(np.float32)
    levels -= np.median(levels)
    return levels / (levels.std() + 2) * (1 if levels.mean() > 0 else -1)


@cache
def shipped_network(name: str, version: int) -> Any:
    return session(Path(str(resources.files("assets")), f"{name}-{version}.onnx"))


def chances_of(network: Any, crop: Pixels) -> np.ndarray:
    """(alphabet, steps)."""
    return network.run(None, {"x": prepared(crop)[None, None]})[0][0, :, 0]


def spelt(chances: np.ndarray, alphabet: str) -> Reading:
    steps = zip(chances.argmax(0), chances.max(0), strict=True)
    runs = [(n, max(p for _, p in run)) for n, run in groupby(steps, lambda step: step[0]) if n]
    return Reading("".join(alphabet[n] for n, _ in runs), tuple(float(p) for _, p in runs))


def read_figures(crop: Pixels) -> Reading:
    return spelt(chances_of(shipped_network("figures", VERSION), crop), ALPHABET)


def compared(first: Reading, second: Reading) -> tuple[Reading, bool]:
    """The line as it is best known, and whether the two readings differ on any figure.

    Only a fraction is ever taken from the second reading, which alone knows them all.
    """
    places = [n for n, c in enumerate(first.text) if c.lower() in ALPHABET]
    ours = "".join(first.text[n] for n in places).lower().translate(_LOOK_ALIKES)
    theirs = second.text.translate(_LOOK_ALIKES)
    figures = {match.start() for match in _FIGURE.finditer(first.text)}
    legible = Levenshtein.distance(ours, theirs) <= max(len(ours) // 4, 3)
    bounds, differ, best = [-1, *places, len(first.text)], False, first
    for same, group in groupby(reversed(Levenshtein.opcodes(ours, theirs)), _is_equal):
        if same:
            continue
        run = list(group)
        start, end = bounds[run[-1].src_start] + 1, bounds[run[0].src_end + 1]
        there = slice(run[-1].dest_start, run[0].dest_end)
        was, read = first.text[start:end], second.text[there]
        chance = min(second.confidences[there], default=0.0)
        fraction = legible and any(c in FRACTIONS for c in read)
        # A figure that OCR lost, or took for a lone letter, or a point between two figures.
        lost = read.isdigit() and (not was.strip() or re.fullmatch(r" \w ", was)) and chance > 0.5
        point = read in (".", ",", "/") and {start - 1, end} <= figures
        differ |= bool(not figures.isdisjoint(range(start, end)) or fraction or lost or point)
        in_a_word = was.replace(" ", "").isalpha() and was.strip() != was[1:-1]
        if fraction and chance >= SURE and len(was.strip()) <= 3 and not in_a_word:
            apart = was[:1].isspace(), was[-1:].isspace()
            text = " " * apart[0] + read + " " * apart[1]
            best = Reading(
                best.text[:start] + text + best.text[end:],
                best.confidences[:start] + (chance,) * len(text) + best.confidences[end:],
            )
    return best, differ


def _is_equal(edit: Any) -> bool:
    return bool(edit.tag == "equal")
