"""One flat face of a thing: its print, where each run of it is, and the facts that it states."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from train.data.rendered.inventing import pick


@dataclass(frozen=True)
class TextRun:
    """Lengths are in heights of the sheet's ordinary print."""

    text: str
    left: float
    top: float
    width: float
    height: float
    bold: bool


class Sheet:
    """Print is added from the top down. Giving a `field` records what was printed as a fact."""

    def __init__(self, rng: Random, name: str, letters: int, centred: float = 0.3) -> None:
        self.rng, self.name = rng, name
        self.runs: list[TextRun] = []
        self.facts: dict[str, tuple[str, ...]] = {}
        self.doubtful: set[str] = set()
        """Fields that the print arguably answers, so that neither reply can be taught."""
        self._letter = rng.uniform(0.45, 0.7)
        self.width, self.height = letters * self._letter, 0.0
        self.align = 0.5 if rng.random() < centred else 0.0
        self.capitals = rng.random() < 0.3
        self._leading = rng.uniform(1.15, 1.7)
        self._pairing = pick(rng, "inline|inline|inline|spread|tabbed|stacked")
        self._colon = pick(rng, ":|:|")

    def maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def gap(self, most: float = 1.5) -> None:
        self.height += self.rng.uniform(0, most)

    def text(
        self, text: str, field: str = "", size: float = 1.0, align: float | None = None
    ) -> None:
        """Wraps over as many lines as it needs. `align` runs from 0, left, to 1, right."""
        shout = size > 1.3 and self.maybe(0.4)
        longest = max(map(len, text.split()))
        size = min(size, self.width / self._letter / longest)
        room = max(int(self.width / self._letter / size), longest)
        for line in textwrap.wrap(text.upper() if shout else text, room, break_on_hyphens=False):
            self.row((line, self.align if align is None else align), size=size)
            self.note(field, self.runs[-1].text)

    def row(self, *cells: tuple[str, float], size: float = 1.0) -> None:
        """Each cell is its text, and how far along the row it sits."""
        end = -1.0
        for text, along in cells:
            if text := text.strip():
                width = len(text) * self._letter * size
                left = along * (self.width - width if along in (0.5, 1.0) else self.width)
                left = max(left, end + size)
                shown = text.upper() if self.capitals else text
                self.runs.append(TextRun(shown, left, self.height, width, size, size > 1.15))
                end = left + width
        self.width = max(self.width, end)
        self.height += size * (self._leading if size < 1.5 else 1.15)

    def pair(
        self, labels: str, value: str, field: str = "", size: float = 1.0, how: str = ""
    ) -> None:
        """A value, under one of the bar-separated labels."""
        label = pick(self.rng, labels)
        label += self._colon if label[-1:].isalpha() else ""
        match how or self._pairing:
            case "spread" if label:
                self.row((label, 0), (value, 1), size=size)
            case "tabbed" if label:
                self.row((label, 0), (value, 0.45), size=size)
            case "stacked" if label:
                self.row((label, self.align), size=0.9)
                self.row((value, self.align), size=size)
            case _:
                self.row((f"{label} {value}", self.align), size=size)
        self.note(field, value)

    def note(self, field: str, value: str) -> None:
        if field:
            self.facts[field] = (*self.facts.get(field, ()), value)

    def some(self, *parts: tuple[float, Callable[[], object]]) -> None:
        """Prints each part with its chance, in any order."""
        for chance, part in self.rng.sample(parts, len(parts)):
            if self.maybe(chance):
                part()
                self.gap(0.7)
