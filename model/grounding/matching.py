"""Finds the print that a model's reply refers to. Letters may differ a little; digits never."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from model.grounding.passages import above, below
from model.scene import Line, Scene, Word
from model.words import numbers, squashed

MIN_SIMILARITY = 0.78
MAX_WORDS, MAX_STACK = 14, 4


@dataclass(frozen=True)
class Span:
    words: tuple[Word, ...]
    lines: tuple[Line, ...]
    similarity: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words).strip(" ,;:")


def _digits(text: str) -> list[str]:
    return [number for number in numbers(text) if number[0].isdigit()]


def _runs(scene: Scene, line: Line) -> Iterator[list[Line]]:
    """The ways that print can go on from a line: along its row, or down a stack."""
    row = scene.row_of(line)
    yield list(row[row.index(line) :])
    stack = [line]
    while len(stack) < MAX_STACK and (lower := below(scene, stack[-1])):
        stack.append(lower)
    yield stack


def find_span(scene: Scene, text: str) -> Span | None:
    """The run of printed words most like `text`. Of equals, the largest print wins."""
    wanted, digits = squashed(text), _digits(text)
    best: tuple[tuple[float, bool, float], Span] | None = None
    for line in scene.lines if wanted else ():
        if fuzz.partial_ratio(squashed(line.text), wanted) < 50:
            continue
        for run in _runs(scene, line):
            words = [(word, one, squashed(word.text)) for one in run for word in one.words]
            for start in range(len(line.words)):
                printed = ""
                for end in range(start, min(start + MAX_WORDS, len(words))):
                    printed += words[end][2]
                    similarity = fuzz.ratio(printed, wanted) / 100
                    if similarity < (MIN_SIMILARITY if len(wanted) > 4 else 0.74):
                        continue
                    chosen = words[start : end + 1]
                    lines = tuple(dict.fromkeys(one for _, one, _ in chosen))
                    span = Span(tuple(word for word, _, _ in chosen), lines, similarity)
                    rank = (similarity, not line.cut_off, line.page.height)
                    if _digits(span.text) == digits and (best is None or rank > best[0]):
                        best = rank, span
    return best[1] if best else None


def _stacked(a: Line, b: Line) -> bool:
    shorter, taller = sorted((a.page.height, b.page.height))
    single = all(len(line.text) > 1 and line.text.isalpha() for line in (a, b))
    return single and taller < 1.35 * shorter and a.text.isupper() == b.text.isupper()


def name_block(scene: Scene, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """Joins a name that is set one word to a line, in one size."""
    block = list(lines)
    while len(block) < MAX_STACK and (up := above(scene, block[0], 0.3)) and _stacked(up, block[0]):
        block.insert(0, up)
    while (
        len(block) < MAX_STACK
        and (low := below(scene, block[-1], 0.3))
        and _stacked(block[-1], low)
    ):
        block.append(low)
    return tuple(block)


def headline(scene: Scene) -> tuple[Line, ...]:
    """The largest clear words, favouring the middle of the picture, where a held thing is."""
    candidates = [
        line
        for line in scene.lines
        if line.confidence >= 0.9 and not line.cut_off and re.search(r"[^\W\d_]{3}", line.text)
    ]
    if not candidates:
        return ()

    def prominence(line: Line) -> float:
        return min(line.page.height, line.page.width) * (1 - abs(line.box.centre[0] - 0.5))

    largest = max(map(prominence, candidates))
    first = next(line for line in candidates if prominence(line) >= 0.8 * largest)
    return tuple(line for line in name_block(scene, (first,)) if line in candidates)
