"""Counts which words follow which in questions and commands, for the recogniser to lean on."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from model.answering.understanding.utterances import OVERHEARD
from model.core.weights import save_weights
from train.data.utterances import QUESTION_FILES, SPEECH_FILES, written


def count_word_pairs(path: Path) -> None:
    """A word keeps the space before it, and the empty one stands for the start."""
    texts = [x for x, kind in written(*QUESTION_FILES, *SPEECH_FILES) if kind != OVERHEARD]
    split = (re.findall(r"[ ']?\w+|\S", f" {text[0].upper()}{text[1:]}") for text in texts)
    counts = Counter(pair for words in split for pair in pairwise(["", *words]))
    numbers = {word: n for n, word in enumerate(sorted({x for pair in counts for x in pair}))}
    rows = [(numbers[first], numbers[second], n) for (first, second), n in sorted(counts.items())]
    save_weights(path, {"pairs": np.array(rows, np.uint16)}, {"words": list(numbers)})
