"""Follows one window's print from picture to picture, and reads only what has changed.

Print is edges that are sharp, and that stay put between two pictures. So a film's own movement is
never read, and its subtitles are.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from model.core.scene import Pixels
from model.core.words import numbers, squashed
from model.perception.ocr.engines import Engine
from model.perception.screen.pieces import Piece, Rect, find_lines, grey, in_rows, runs
from model.perception.screen.shapes import Look, commonest, differs, look_of

SHARP, STILL, DENSE = 60, 12, 40
"""In levels of grey. The last is for a blurred map of edges."""
NARROWEST = 3
"""Pixels: a caret is no wider."""
MOVING, MOVES = 0.01, 3
"""With this share of the picture changing, so many times running, it is a film."""
CUT, FLAT = 0.15, 0.7
"""The share of a picture that a cut changes, and of a program's pixels that are like the next."""
FILM_WIDTH, LINE_HEIGHT = 512, 44
"""Pixels. A film, or a strip, is searched at no larger a size than this."""
INTACT, GONE = 0.995, 0.6
"""The share of a line's edges that are still there."""
SETTLING_SECONDS, FLICKER_SECONDS = 1.0, 1.5
LEAST_CONFIDENCE, CLEAR = 0.8, 0.95


class Change(NamedTuple):
    kind: Literal["line", "figure", "highlight"]
    """A figure is a line of which only the numbers changed, as those of a progress bar do."""
    piece: Piece


class _Edges(NamedTuple):
    steady: np.ndarray
    new: np.ndarray
    faint: np.ndarray
    """All of them, down to half the sharpness."""


@dataclass(eq=False)
class _Known:
    piece: Piece
    edges: np.ndarray
    look: Look
    seen_at: float
    showing: bool = True

    def share_left(self, edges: np.ndarray) -> float:
        return float((self.piece.place.cut(edges) & self.edges).sum() / max(self.edges.sum(), 1))


def _edges(levels: np.ndarray, least: int = SHARP) -> np.ndarray:
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > least


def _rows_with_print(new: np.ndarray, film: bool) -> list[tuple[int, int]]:
    """One digit is enough, but not a caret. A film has many stray edges, so it takes a word."""
    if film:
        new = new & (cv2.blur(new.astype(np.uint8) * 255, (31, 7)) > DENSE)
    spans = runs(new.sum(1) > 0, 12)
    return [
        (a, b) for a, b in spans if b - a > 3 and new[a:b].any(0).sum() > NARROWEST * (1 + 3 * film)
    ]


def _scenery(levels: np.ndarray, changed: np.ndarray) -> np.ndarray:
    """After a cut, all of the new shot but the place of its subtitles. Its signs are not news."""
    scenery = np.zeros_like(changed)
    if changed.mean() > CUT and (np.diff(levels) == 0)[changed[:, 1:]].mean() < FLAT:
        rows, columns = (np.flatnonzero(changed.mean(axis) > CUT / 2) for axis in (1, 0))
        shot = scenery[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        shot[:] = True
        shot[int(0.72 * len(shot)) :, int(0.4 * shot.shape[1]) : int(0.6 * shot.shape[1])] = False
    return scenery


def _in_lines(places: list[Rect]) -> list[Rect]:
    """In reading order. The detector may cut a line at a space."""
    lines = list[Rect]()
    for row in in_rows(places):
        lines.append(places[row[0]])
        for place in (places[n] for n in row[1:]):
            if place.left - (last := lines[-1]).right < 0.7 * place.height:
                top, bottom = min(last.top, place.top), max(last.bottom, place.bottom)
                lines[-1] = Rect(last.left, top, max(last.right, place.right), bottom)
            else:
                lines.append(place)
    return lines


class Tracker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._known: list[_Known] = []
        self._last: np.ndarray = np.zeros((0, 0), np.uint8)
        self._read: np.ndarray = np.zeros((0, 0), bool)
        """The edges that have been looked at, and have stayed since."""
        self._levels_read = self._last
        self._waiting_since: float | None = None
        self._image: Pixels | None = None
        self._at, self._moves = 0.0, 0
        self.settled = False
        """Nothing more will come of the picture that it was last given."""

    def step(self, image: Pixels, now: float) -> list[Change]:
        same = self._image is not None and self._image.shape == image.shape
        if self.settled and same and not cv2.norm(self._image, image, cv2.NORM_INF):  # type: ignore[arg-type]
            self._at = now
            return []
        levels, last = grey(image), self._last
        self._image, self._last, self.settled = image, levels, False
        for one in (x for x in self._known if x.showing):
            one.seen_at = self._at
        self._at = now
        if not same:  # it is new, or has been resized
            self._read, self._levels_read = np.zeros(levels.shape, bool), levels
            for one in self._known:
                one.showing = False
            return []
        moved, faint = cv2.absdiff(levels, last) > STILL, _edges(levels, SHARP // 2)
        self._moves = (self._moves + 1) * bool(moved.mean() > MOVING)
        film, edges = self._moves >= MOVES, _edges(levels) & ~moved
        for one in (x for x in self._known if x.showing):
            one.showing = one.share_left(faint) > GONE
        self._read &= faint
        fading = bool((cv2.absdiff(levels, last) > 1).mean() > MOVING)
        changes = [] if fading else self._highlights(image, faint)
        if not film and moved.any() and self._is_still_being_drawn(now):
            return changes
        self._waiting_since, self.settled = None, not (fading or moved.any())
        new = edges & ~self._read
        since = cv2.absdiff(levels, self._levels_read)
        if not film:  # one digit for another makes few new edges
            new |= edges & (since > SHARP / 2)
        new &= ~_scenery(levels, (since > STILL) & ~moved)
        for top, bottom in _rows_with_print(new, film):
            changes += self._strip(image, (top, bottom), _Edges(edges, new, faint), film)
        self._read, self._levels_read = (
            self._read | edges,
            np.where(moved, self._levels_read, levels),
        )
        recent = now - FLICKER_SECONDS
        self._known = [x for x in self._known if x.showing or x.seen_at > recent]
        return changes

    def _is_still_being_drawn(self, now: float) -> bool:
        """Something that never rests, such as a spinner, holds the rest up only for a moment."""
        self._waiting_since = now if self._waiting_since is None else self._waiting_since
        return now - self._waiting_since < SETTLING_SECONDS

    def _strip(
        self, image: Pixels, rows: tuple[int, int], edges: _Edges, film: bool
    ) -> list[Change]:
        """The whole width is searched, as only a word of a line may be new."""
        top, bottom = rows
        margin = min(bottom - top, LINE_HEIGHT) // 2 + 6
        strip = Rect(0, top, image.shape[1], bottom).grown(0, margin)
        zoom = min(FILM_WIDTH / image.shape[1], 1) if film else None
        places = [x.moved(0, strip.top) for x in find_lines(self._engine, strip.cut(image), zoom)]
        changes = []
        for place in _in_lines(places):
            cut = strip.top > 0 and place.top <= strip.top
            cut = cut or len(image) > strip.bottom <= place.bottom
            narrow = place.cut(edges.new).any(0).sum() <= NARROWEST
            if cut or narrow or (film and self._is_intact(place, edges.faint)):
                continue
            reading = self._engine.recognise(place.cut(image))
            piece = Piece(" ".join(reading.text.split()), place, reading.confidence)
            if piece.confidence >= LEAST_CONFIDENCE and len(squashed(piece.text)) > (
                1 if film else 0
            ):
                changes += self._noted(piece, place.cut(edges.steady).copy(), _look(image, place))
        return changes

    def _is_intact(self, place: Rect, edges: np.ndarray) -> bool:
        """Only what is behind it has changed."""
        return any(
            np.abs(np.subtract(x.piece.place, place)).max() < place.height / 2
            and x.share_left(edges) > INTACT
            for x in self._known
            if x.showing
        )

    def _noted(self, piece: Piece, edges: np.ndarray, look: Look) -> list[Change]:
        """A line that only moved, or grew at its end, is not new."""
        here = [x for x in self._known if piece.place.holds(x.piece.place)]
        same = [x for x in self._known if _is_same(x.piece, piece)]
        same = [x for x in same if x in here or not x.showing or len(piece.text.split()) > 2]
        for one in here:
            one.showing = False
        self._known = [x for x in self._known if x not in same or x.showing]
        look = next((x.look for x in same if x in here), look)  # `_highlights` has yet to see it
        self._known.append(_Known(piece, edges, look, self._at))
        if same:
            return []
        for before in (x.piece.text for x in reversed(here)):
            if piece.text.startswith(f"{before} ") and before[-1] not in ".!?":
                return [Change("line", piece._replace(text=piece.text[len(before) + 1 :]))]
            if numbers(before) and _without_figures(before) == _without_figures(piece.text):
                return [Change("figure", piece)]
        return [Change("line", piece)]

    def _highlights(self, image: Pixels, edges: np.ndarray) -> list[Change]:
        """A highlight leaves one line, which then looks like the rest, and comes to another."""
        showing, changed = [x for x in self._known if x.showing], []
        for one in (x for x in showing if x.share_left(edges) > GONE):
            look = _look(image, one.piece.place)
            if not _is_alike(look, one.look):
                changed.append(one)
            one.look = look
        if len(changed) not in (1, 2) or len(showing) < 2:
            return []
        usual = commonest(image[::8, ::8])
        odd = [x for x in changed if sum(_is_alike(x.look, y.look) for y in showing) == 1]
        odd = [x for x in odd if _is_on_a_plain_ground(image, x)]
        odd.sort(key=lambda one: -np.abs(one.look.ground - usual).sum())
        return [Change("highlight", one.piece) for one in odd[:1]]


def _middle(place: Rect) -> Rect:
    """The detector's margin may reach into the next row."""
    return place.grown(-2, -place.height / 4)


def _look(image: Pixels, place: Rect) -> Look:
    return look_of(image, _middle(place))


def _is_on_a_plain_ground(image: Pixels, line: _Known) -> bool:
    return bool(
        (np.abs(_middle(line.piece.place).cut(image) - line.look.ground).max(-1) < STILL).mean()
        > 0.3
    )


def _is_alike(first: Look, second: Look) -> bool:
    return not differs(first.ground, second.ground) and np.abs(first.ink - second.ink).max() < SHARP


def _is_same(first: Piece, second: Piece) -> bool:
    """One letter may be misread, but only if one of the two was not read clearly."""
    slack = (len(first.text) + 5) // 10 * (min(first.confidence, second.confidence) < CLEAR)
    close = Levenshtein.distance(squashed(first.text), squashed(second.text)) <= slack
    return close and numbers(first.text) == numbers(second.text)


def _without_figures(text: str) -> str:
    return "".join(filter(str.isalpha, text))
