"""`python -m train.fitting.alphabets OUT`: trains the reader of Cyrillic and Greek."""

import re
import string
import sys
from collections.abc import Sequence
from random import Random

import numpy as np

from model.core.words import word_list
from model.perception.ocr.alphabets import ALPHABET, CYRILLIC, GREEK, LATIN, VERSION
from train.core.command import exit_status
from train.data.rendered.lines import drawn_line, fonts_with
from train.fitting.convolutional import fit_line_reader, parser_for

_CAPITALS = str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")


def _piece(rng: Random, letters: str) -> str:
    def digits(most: int) -> str:
        return "".join(rng.choices(string.digits, k=rng.randint(1, most)))

    if (draw := rng.random()) < 0.17:
        return digits(4) if draw < 0.1 else digits(2) + rng.choice("..,,/-:%") + digits(2)
    if letters:
        weights = [1 / (rank + 9) for rank in range(len(letters))]
        word = "".join(rng.choices(letters, weights, k=rng.choice((1, 2, 3, 4, 5, 6, 7, 9))))
    else:
        word = rng.choice(word_list("things")).split()[0]
    word = re.sub("σ$", "ς", word)
    word = rng.choice((word, word, word.upper().translate(_CAPITALS), word.title()))
    return rng.choice(("{}",) * 12 + ("({})", "{}.", "{},", "{}:")).format(word)


def _line(rng: Random) -> tuple[np.ndarray, str]:
    letters = rng.choices((CYRILLIC, GREEK, ""), (5, 3, 2))[0]
    font, _ = rng.choice(fonts_with(letters + letters.upper() + string.digits + "Aa"))
    crop, text = drawn_line(rng, font, " ".join(_piece(rng, letters) for _ in range(5)))
    said = re.sub("[a-z]", LATIN, text.casefold().strip())
    return crop, "".join(letter for letter in said if letter in ALPHABET)


def run(arguments: Sequence[str]) -> None:
    given = parser_for("alphabets", 9000).parse_args(arguments)
    fit_line_reader(given, f"alphabets-{VERSION}.onnx", ALPHABET, _line)


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.fitting.alphabets", lambda: run(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
