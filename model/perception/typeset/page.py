"""Puts together what a sighted person sees on a page of a PDF."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from statistics import median

import numpy as np

from model.core import phrases
from model.core.documents import SCAN_SIDE, Pdf
from model.core.errors import CancelCheck, ModelError
from model.core.pdf_page import Drawn, Entry, Glyph
from model.core.scene import Box, Line, Pixels, Quality, Scene, Word
from model.perception.models import PerceptionModels
from model.perception.ocr.cell_marks import with_cell_marks
from model.perception.ocr.combs import with_combs_joined
from model.perception.ocr.crops import quad_of
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.lines import TextRegion, set_out
from model.perception.ocr.recognition import TooMuchTextError, regions_in
from model.perception.ocr.rules import find_rules
from model.perception.ocr.strikes import struck_words
from model.perception.ocr.ticks import with_known_ticks, with_ticks
from model.perception.perceiver import read_scene
from model.perception.typeset.pictured import unexplained, with_entries, with_redactions
from model.perception.typeset.proofs import Proofs
from model.perception.typeset.runs import Run, bounds, runs_of, turns_of, watermarks_apart
from model.perception.typeset.spelling import plain_text, spelt

USUAL_HEIGHT = 22.0
"""Pixels, of a line on a page with no text of its own."""
FEW_LETTERS, MOSTLY = 200, 0.5
"""So few letters over a picture of most of the page are a stamp on a scan."""
PROOF_SIDE = 3600
ALMOST = 0.999
"""Only a file's own text has a confidence of 1."""


class TypesetReader:
    def __init__(self, models: PerceptionModels, document: Pdf) -> None:
        self._models, self._document, self._proofs = models, document, Proofs()
        self._logos: dict[tuple[int, ...], list[TextRegion]] = {}

    def read(self, page: int, check: CancelCheck) -> Scene:
        try:
            return self._from_its_text(page, check) or self._as_a_scan(page, check)
        except TooMuchTextError:
            return Scene(self._document.image(page), Quality(1, 1, 1, "crowded"))

    def _as_a_scan(self, page: int, check: CancelCheck) -> Scene:
        return read_scene(self._models, self._document.render(page, SCAN_SIDE), check)

    def _from_its_text(self, page: int, check: CancelCheck) -> Scene | None:
        drawn = self._document.drawn(page)
        glyphs, marks = watermarks_apart(drawn.glyphs)
        ticks = [entry for entry in drawn.entries if entry.ticked is not None]
        pictured = unexplained(drawn.bare, [entry.box for entry in ticks])
        stamped = len(glyphs) < FEW_LETTERS and pictured and pictured.area > MOSTLY
        sideways = sum(bool(turns_of(x)) for x in glyphs) > MOSTLY * len(glyphs)
        slanted = len(marks) > max(len(glyphs), FEW_LETTERS)
        if (stamped or sideways or slanted or not glyphs) and not drawn.entries:
            return None
        height = median(one.box.height for one in glyphs) if glyphs else USUAL_HEIGHT
        rules = find_rules(drawn.bare, [], height)
        runs = runs_of(glyphs, rules)
        enlarged = cache(partial(self._document.render, page, PROOF_SIDE))
        sound = self._proofs.hold(self._engine, runs, drawn.image, enlarged)
        check()
        place = pictured if sound else Box(0, 0, 1, 1)
        found = self._by_ocr(page, place, sound, drawn.image, check) if place else []
        typed = [entry for entry in drawn.entries if entry.text and not entry.is_comment]
        found = with_entries([x for x in found if _is_print(x, ticks)], typed, height)
        found += [one for run in runs if sound and (one := _region(run, drawn.bare)).reading.text]
        found = with_redactions(drawn.image, found, height)
        found = with_known_ticks(found, [(entry.box, bool(entry.ticked)) for entry in ticks])
        found = with_ticks(drawn.image, with_combs_joined(drawn.bare, found), drawn.bare)
        found = with_cell_marks(drawn.bare, found, self._engine) if rules else found
        blank = Scene(drawn.image, Quality(1, 1, 1), exact=True, watermark=_watermark(marks))
        scene = set_out(blank, found, rules)
        return _with_asides(scene, list(_asides(drawn, marks)))

    @property
    def _engine(self) -> Engine:
        if self._models.ocr is None:
            raise ModelError(phrases.MODEL_MISSING.format(part=phrases.PARTS["ocr"]))
        return self._models.ocr

    def _by_ocr(
        self, page: int, place: Box, bare: bool, image: Pixels, check: CancelCheck
    ) -> list[TextRegion]:
        """What was last read is kept, as a logo is on every page."""
        key = *(round(x * SCAN_SIDE) for x in place), bare, hash(place.cut(image).tobytes())
        if key not in self._logos:
            large = self._document.render(page, SCAN_SIDE, bare)
            corner = (np.multiply(place[:2], large.shape[1::-1])).astype(int)
            self._logos = {
                key: [
                    TextRegion(
                        ((x.quad + corner) * len(image) / len(large)).astype(np.float32),
                        Reading(x.reading.text, tuple(min(p, ALMOST) for p in x.reading[1])),
                        x.disputed,
                        struck=x.struck,
                    )
                    for x in regions_in(self._engine, np.ascontiguousarray(place.cut(large)), check)
                ]
            }
        return list(self._logos[key])


def _is_print(region: TextRegion, ticks: list[Entry]) -> bool:
    """OCR takes a tick box, a part of a logo or a row of stars for letters."""
    x, y = region.quad.mean(0)
    boxed = any(a < x < c and b < y < d for a, b, c, d in (entry.box for entry in ticks))
    return not boxed and (len(set(region.reading.text)) > 1 or region.reading.text.isdecimal())


def _region(run: Run, bare: Pixels) -> TextRegion:
    words = list[list[Glyph]]()
    for one in run.glyphs:
        words.append([one]) if one.spaced or not words else words[-1].append(one)
    struck = [False] * len(words) if run.turns else _struck(run, words, bare)
    text, marked = "", list[bool]()
    for crossed, group in groupby(zip(words, struck, strict=True), lambda pair: pair[1]):
        text += (part := " " * bool(text) + spelt([x for word, _ in group for x in word]))
        marked += [crossed] * len(part)
    quad = np.roll(quad_of(run.box), run.turns, axis=0)
    return TextRegion(quad, Reading(text, (1.0,) * len(text)), struck=tuple(marked) * any(marked))


def _struck(run: Run, words: list[list[Glyph]], bare: Pixels) -> list[bool]:
    left, top, right, bottom = (max(round(x), 0) for x in run.box)
    ground = bare[top:bottom, left:right]
    if not ground.size or (ground == ground[0]).all():
        return [False] * len(words)
    foot, head = median(x.ink.bottom for x in run.glyphs), min(x.ink.top for x in run.glyphs)
    spans = (bounds([one.ink for one in word]) for word in words)
    return struck_words(bare, [Box(x.left, head, x.right, foot) for x in spans])


def _asides(drawn: Drawn, marks: list[Glyph]) -> Iterator[tuple[str, Box]]:
    """Comments, and each watermark once, however often it is stamped."""
    for entry in (entry for entry in drawn.entries if entry.is_comment):
        yield phrases.COMMENT.format(text=" ".join(entry.text.split())), entry.box
    if text := _watermark(marks):
        yield phrases.WATERMARK.format(text=text), bounds([one.box for one in marks])


def _watermark(marks: list[Glyph]) -> str:
    pieces = [plain_text(list(piece)) for _, piece in groupby(marks, lambda one: one.piece)]
    spelt_apart = pieces and max(map(len, pieces)) == 1
    words = (plain_text(marks) if spelt_apart else " ".join(pieces)).replace("\ufffd", "").split()
    return " ".join(dict.fromkeys(words))


def _with_asides(scene: Scene, asides: list[tuple[str, Box]]) -> Scene:
    """They come after the page's own print. No frame cuts any of it."""
    added, size = [], np.tile(scene.image.shape[1::-1], 2)
    for number, (text, pixels) in enumerate(asides, 1):
        box = Box(*np.clip(pixels / size, 0, 1).tolist())
        words, top = tuple(Word(word, box, 1.0) for word in text.split()), 1 + number / 10
        row = len(scene.in_full or scene.lines) + number
        added.append(Line(text, box, 1.0, words, Box(0, top, 0.5, top + 0.012), row))

    def whole(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return (*(replace(x, cut_off=False) if x.cut_off else x for x in lines), *added)

    return replace(scene, lines=whole(scene.lines), in_full=scene.in_full and whole(scene.in_full))
