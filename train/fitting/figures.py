"""`python -m train.fitting.figures OUT`: trains the second reader of figures.

It draws with every Latin font on this computer, so install many. See docs/training.md.
"""

import string
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from model.core.words import word_list
from model.perception.ocr.figures import ALPHABET, FRACTIONS, VERSION
from train.core.command import exit_status
from train.data.photographed_lines import crop_of, read_lines
from train.data.rendered.lines import drawn_line, fonts_with
from train.fitting.convolutional import fit_line_reader, parser_for

REAL = 0.45
"""The share of lines that come from photos, if there are any."""
_UNITS = "tablet tablets mg ml mL mcg g capsule drops hours days times take give puffs to".split()


def _piece(rng: Random, fractions: str) -> str:
    def digits(most: int) -> str:
        return "".join(rng.choices(string.digits, k=rng.randint(1, most)))

    draw = rng.random()
    if draw < 0.2:
        return rng.choice(("", "", digits(1), f"{digits(1)} ")) + rng.choice(fractions)
    if draw < 0.4:
        return digits(rng.choice((1, 2, 4))) + rng.choice(("", "", "", "", "%", "mg", "ml", "."))
    if draw < 0.55:
        return digits(2) + rng.choice("....,//-:") + digits(2)
    word = rng.choice(_UNITS if draw < 0.7 else word_list("things")).split()[0]
    word = rng.choice((str.lower, str.lower, str.upper, str.title))(word)
    return rng.choice(("{}",) * 9 + ("({})", "{}.", "{},", "{}:")).format(word)


def _line(rng: Random) -> tuple[np.ndarray, str]:
    font, known = rng.choice(fonts_with(string.ascii_letters + string.digits + FRACTIONS[:3]))
    fractions = "".join(c for c in FRACTIONS if c in known)
    crop, text = drawn_line(rng, font, " ".join(_piece(rng, fractions) for _ in range(5)))
    return crop, "".join(c for c in text.lower() if c in ALPHABET)


def run(arguments: Sequence[str]) -> None:
    parser = parser_for("figures", 9000)
    parser.add_argument("--lines", type=Path, metavar="FILE", help="photos with labelled lines")
    given = parser.parse_args(arguments)
    real = list(read_lines(given.lines)) if given.lines else []

    def line(rng: Random) -> tuple[np.ndarray, str]:
        return crop_of(rng, rng.choice(real)) if real and rng.random() < REAL else _line(rng)

    fit_line_reader(given, f"figures-{VERSION}.onnx", ALPHABET, line)


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.fitting.figures", lambda: run(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
