"""What perception found in one picture, as immutable data."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""An RGB picture: (height, width, 3)."""

Flaw = Literal["dark", "bright", "blank", "noisy", "blurred", "crowded"]
Side = Literal["start", "end", "above", "below"]
"""Of a line of print, whichever way up it lies."""
SIDES: tuple[Side, ...] = ("start", "end", "above", "below")


class Box(NamedTuple):
    """A rectangle. Unless said otherwise, in fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def cut(self, array: np.ndarray) -> np.ndarray:
        """The part of a picture or depth map under this box: at least one pixel."""
        height, width = array.shape[:2]
        top = min(max(int(self.top * height), 0), height - 1)
        left = min(max(int(self.left * width), 0), width - 1)
        bottom, right = round(self.bottom * height), round(self.right * width)
        return array[top : max(bottom, top + 1), left : max(right, left + 1)]


class Rule(NamedTuple):
    """A ruled line, from `start` to `end` along its own axis. It may lean a little."""

    upright: bool
    start: float
    end: float
    first: float
    """Where its start lies on the other axis."""
    last: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def at(self, along: float) -> float:
        return self.first + (self.last - self.first) * (along - self.start) / self.length

    def meets(self, other: "Rule", slack: float) -> bool:
        """Whether the two cross or touch, at right angles."""
        if self.upright == other.upright:
            return False
        here = other.at(there := self.at(other.first))
        return self.start - slack < here < self.end + slack and (
            other.start - slack < there < other.end + slack
        )


@dataclass(frozen=True)
class Orientation:
    """How to bring a picture's text upright: mirror it first, then turn it anticlockwise."""

    quarter_turns: int = 0
    mirrored: bool = False

    def apply(self, image: Pixels) -> Pixels:
        flipped = image[:, ::-1] if self.mirrored else image
        return np.ascontiguousarray(np.rot90(flipped, self.quarter_turns))

    def turn(self, points: np.ndarray) -> np.ndarray:
        """Map (n, 2) fractional points of the picture as it was taken to the upright picture."""
        x, y = 1 - points[:, 0] if self.mirrored else points[:, 0], points[:, 1]
        for _ in range(self.quarter_turns):
            x, y = y, 1 - x
        return np.stack([x, y], axis=1)

    def restore(self, points: np.ndarray) -> np.ndarray:
        """Map (n, 2) fractional points of the upright picture to the picture as it was taken."""
        x, y = points[:, 0], points[:, 1]
        for _ in range(self.quarter_turns):
            x, y = 1 - y, x
        return np.stack([1 - x if self.mirrored else x, y], axis=1)


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    confidence: float
    """That of its least certain character, where the OCR engine reports characters."""
    depth: int | None = None
    """Relative distance, from 0 (nearest) to 255 (farthest). None without a depth model."""
    features: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Line:
    """One run of print. A label and its value with a gap between them are two lines of a row."""

    text: str
    box: Box
    confidence: float
    words: tuple[Word, ...]
    page: Box
    """Its place once the text is upright and level, in fractions of the picture's longer side."""
    row: int = 0
    cut_off: bool = False
    """It touches the frame's edge, so some of it may be missing."""
    depth: int | None = None
    disputed: bool = False
    """A second reading gave other figures."""
    on_display: bool = False
    """It has the seven-segment digits of a display."""
    ticked: bool | None = None
    """The state of its tick box, which its text then gives in words too."""
    beyond_frame: frozenset[Side] = frozenset()
    """Where the frame ends so near that more print could be just out of view."""
    covered: frozenset[Side] = frozenset()
    """Where something lies on the label, such as a finger."""
    filled_in: bool = False
    """It was typed into a form, so the words before it are its label."""


@dataclass(frozen=True)
class SceneObject:
    label: str
    box: Box
    confidence: float
    features: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)
    depth: int | None = None


class Concept(NamedTuple):
    label: str
    score: float


@dataclass(frozen=True)
class Quality:
    brightness: float
    contrast: float
    sharpness: float
    flaw: Flaw | None = None
    """Set when the picture is too poor to trust anything but clearly read text."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Text and quality come first. The slower parts are None until they have been looked for."""

    image: Pixels = field(repr=False)
    quality: Quality
    lines: tuple[Line, ...] = ()
    orientation: Orientation = Orientation()
    objects: tuple[SceneObject, ...] | None = None
    concepts: tuple[Concept, ...] | None = None
    unread: int = 0
    """How many runs of clear print gave no words, as those of another script do."""
    exact: bool = False
    """It is a page of a file, whose own text has a confidence of 1."""
    too_small: bool = False
    """Its print is so small, and was read with so much doubt, that many words will be wrong."""
    rules: tuple[Rule, ...] = ()
    """In the units of a line's `page`."""
    watermark: str = ""
    in_full: tuple[Line, ...] = ()
    """If any print is struck out, all the lines with that marked. `lines` never holds it."""

    @cached_property
    def unabridged(self) -> "Scene":
        """For reading aloud. An answer is never taken from it."""
        return replace(self, lines=self.in_full, in_full=()) if self.in_full else self

    @cached_property
    def rows(self) -> tuple[tuple[Line, ...], ...]:
        return tuple(tuple(row) for _, row in groupby(self.lines, lambda line: line.row))

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)

    @cached_property
    def text(self) -> str:
        """Everything that was read, in reading order, one row to a line."""
        return "\n".join(joined(row) for row in self.rows)

    def within(self, place: Box) -> "Scene":
        """A part of the picture, with the lines whose middles are in it."""
        corner, size = np.tile(place[:2], 2), np.tile((place.width, place.height), 2)
        moved = (replace(x, box=Box(*((x.box - corner) / size).tolist())) for x in self.lines)
        lines = tuple(x for x in moved if min(x.box.centre) > 0 and max(x.box.centre) < 1)
        return Scene(place.cut(self.image), self.quality, lines, self.orientation)

    @cached_property
    def upright(self) -> Pixels:
        return self.orientation.apply(self.image)


def joined(lines: tuple[Line, ...]) -> str:
    return " ".join(line.text for line in lines)
