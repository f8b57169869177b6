"""What a page of a PDF draws: its pixels, the letters that show, and what was typed on it.

A text layer also holds letters that are painted over, white or never drawn. So the page is drawn
with and without its text, and a letter counts only where that makes a difference.
"""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import cv2
import numpy as np
from pypdfium2 import raw

from model.core.scene import Box, Pixels

CONTRAST, INKED = 14, 0.08
"""A letter shows if this share of its box changes by so many levels."""
SMALLEST = 2.5
"""Pixels. Smaller type is there to be missed."""
MOST_LAYERS = 5
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKS = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
_WORDED = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX
_SILENT = raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET


class Glyph(NamedTuple):
    letter: str
    """As the file claims. It is U+FFFD where the file does not say."""
    box: Box
    """In pixels, as high as its line."""
    ink: Box
    spaced: bool
    """A space, or a letter that does not show, comes before it."""
    font: str
    angle: float
    """Anticlockwise, in degrees."""
    piece: int
    """The file draws letters with the same number together."""
    contrast: int = 0


class Entry(NamedTuple):
    """What was typed on the page or into a field, a comment, or the state of a tick box."""

    box: Box
    text: str = ""
    ticked: bool | None = None
    is_comment: bool = False


class Drawn(NamedTuple):
    image: Pixels
    bare: Pixels
    """Without the text layer. Pictures, rules and entries are still there."""
    glyphs: list[Glyph]
    entries: list[Entry]


def rendered(page: Any, side: int, bare: bool = False) -> Pixels:
    if bare:
        _show(_text_objects(page), False)
    with closing(page.render(side / max(page.get_size()), rev_byteorder=True)) as bitmap:
        return np.array(bitmap.to_numpy()[..., :3])


def drawn(page: Any, side: int) -> Drawn:
    image = rendered(page, side)
    to_pixels, pieces = _to_pixels(page, image), list[Any]()
    with closing(page.get_textpage()) as layer:
        glyphs = _glyphs(layer.raw, to_pixels, pieces)
    bare = rendered(page, side, bare=True) if glyphs else image
    levels, repeats = _stacked(glyphs, image.shape[:2])
    contrast = np.zeros(len(glyphs), int)
    for level in set(
        levels.values()
    ):  # text over text is drawn apart, or each would vouch for both
        alone = image
        if any(levels.values()):
            _show(own := [pieces[n] for n in levels if levels[n] == level], True)
            alone = rendered(page, side)
            _show(own, False)
        those = [n for n, one in enumerate(glyphs) if levels[one.piece] == level]
        contrast[those] = _contrasts([glyphs[n].ink for n in those], alone, bare)
    shown = _shown(glyphs, contrast.tolist(), repeats)
    return Drawn(image, bare, shown, list(entries(page, to_pixels)))


def _text_objects(page: Any) -> list[Any]:
    return [one.raw for one in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])]


def _show(objects: list[Any], on: bool) -> None:
    for one in objects:
        raw.FPDFPageObj_SetIsActive(one, on)


def _to_pixels(page: Any, image: Pixels) -> np.ndarray:
    """An affine map, which allows for the page's crop and rotation."""
    x, y, (height, width) = ctypes.c_double(), ctypes.c_double(), image.shape[:2]
    corners, points = np.array([(0, 0), (width, 0), (0, height)]), []
    for across, down in corners.tolist():
        raw.FPDF_DeviceToPage(page.raw, 0, 0, width, height, 0, across, down, x, y)
        points.append((x.value, y.value, 1))
    return np.linalg.solve(points, corners)


def _boxes(rectangles: Any, to_pixels: np.ndarray) -> list[Box]:
    corners = np.reshape(rectangles, (-1, 2, 2)) @ to_pixels[:2] + to_pixels[2]
    return [Box(*one) for one in np.hstack([corners.min(1), corners.max(1)]).tolist()]


def _glyphs(layer: Any, to_pixels: np.ndarray, pieces: list[Any]) -> list[Glyph]:
    """`pieces` is filled with the objects that draw them."""
    loose, tight = raw.FS_RECTF(), [ctypes.c_double() for _ in range(4)]
    styles: dict[bytes, tuple[str, float, int]] = {}
    found, boxes, inks, spaced = [], [], [], False
    for index in range(raw.FPDFText_CountChars(layer)):
        letter = chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF))
        if letter.isspace() or not (piece := raw.FPDFText_GetTextObject(layer, index)):
            spaced = True
            continue
        if not letter.isprintable():
            letter = "-" if letter == "\xad" or raw.FPDFText_IsHyphen(layer, index) else "\ufffd"
        if (key := bytes(piece)) not in styles:
            styles[key] = *_style(layer, index, to_pixels), len(pieces)
            pieces.append(piece)
        raw.FPDFText_GetLooseCharBox(layer, index, loose)
        raw.FPDFText_GetCharBox(layer, index, *tight)
        boxes.append((loose.left, loose.top, loose.right, loose.bottom))
        inks.append((tight[0].value, tight[3].value, tight[1].value, tight[2].value))
        found.append((letter, spaced, styles[key]))
        spaced = False
    placed = zip(found, _boxes(boxes, to_pixels), _boxes(inks, to_pixels), strict=True)
    return [Glyph(letter, box, ink, spaced, *style) for (letter, spaced, style), box, ink in placed]


def _style(layer: Any, index: int, to_pixels: np.ndarray) -> tuple[str, float]:
    name, matrix = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    across, down = (matrix.a, matrix.b) @ to_pixels[:2]
    return name.value.decode("latin-1"), math.degrees(math.atan2(-down, across))


def _stacked(glyphs: list[Glyph], shape: tuple[int, ...]) -> tuple[dict[int, int], dict[int, int]]:
    """For each piece, how many others lie under it. For a letter printed twice, its first."""
    painted, levels, repeats = np.full(shape, -1, np.int32), dict[int, int](), dict[int, int]()
    for number, one in enumerate(glyphs):
        levels.setdefault(one.piece, 0)
        left, top, right, bottom = (max(round(x), 0) for x in one.ink)
        place, inset = painted[top:bottom, left:right], (right - left) // 3
        under = place[len(place) // 3 :, inset : -inset or None].max(initial=-1)
        if under >= 0 and (other := glyphs[under]).piece != one.piece:
            level = min(levels[other.piece] + 1, MOST_LAYERS)
            levels[one.piece] = max(levels[one.piece], level)
            near = math.dist(one.ink.centre, other.ink.centre) < 0.2 * one.box.height
            if near and other.letter == one.letter:
                repeats[number] = under
        place[:] = number
    return levels, repeats


def _contrasts(inks: list[Box], image: Pixels, bare: Pixels) -> np.ndarray:
    """How much each box differs, where it does. It is 0 if too little of it does."""
    change = cv2.absdiff(image, bare)
    change = cv2.max(cv2.max(change[..., 0], change[..., 1]), change[..., 2])
    change = cv2.threshold(change, CONTRAST, 0, cv2.THRESH_TOZERO)[1]
    corners = np.reshape(inks, (-1, 2, 2))
    corners = np.stack([np.floor(corners[:, 0]), np.ceil(corners[:, 1])], 1).astype(int)
    left, top, right, bottom = corners.clip(0, change.shape[::-1]).reshape(-1, 4).T
    total, count = (
        sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        for sums in (cv2.integral(change), cv2.integral(cv2.min(change, 1)))
    )
    return total // count.clip(1) * (count > INKED * (right - left) * (bottom - top))


def _shown(glyphs: list[Glyph], contrast: list[int], repeats: dict[int, int]) -> list[Glyph]:
    """A point is too small to judge by itself, so it shows if the letters on both sides do."""
    shown, skipped = [], False
    for number, one in enumerate(glyphs):
        around = [contrast[max(number - 1, 0)], *contrast[number + 1 : number + 2]]
        shows = contrast[number] or (not one.letter.isalnum() and all(around))
        again = number in repeats and contrast[repeats[number]]
        if shows and not again and one.box.height >= SMALLEST:
            shown.append(one._replace(spaced=one.spaced or skipped, contrast=contrast[number]))
            skipped = False
        else:
            skipped = True
    return shown


def entries(page: Any, to_pixels: np.ndarray | None = None) -> Iterator[Entry]:
    """With no map to pixels, their boxes are in the page's own points."""
    rectangle = raw.FS_RECTF()
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        if not (note := raw.FPDFPage_GetAnnot(page.raw, number)):
            continue
        raw.FPDFAnnot_GetRect(note, rectangle)
        corners = rectangle.left, rectangle.top, rectangle.right, rectangle.bottom
        (box,) = _boxes(corners, np.eye(3, 2) if to_pixels is None else to_pixels)
        entry = None if raw.FPDFAnnot_GetFlags(note) & _UNSEEN else _entry(page, note, box)
        raw.FPDFPage_CloseAnnot(note)
        if entry and box.area and (entry.text.strip() or entry.ticked is not None):
            yield entry


def _entry(page: Any, note: Any, box: Box) -> Entry | None:
    kind = raw.FPDFAnnot_GetSubtype(note)
    if kind not in _SILENT:
        text = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        return Entry(box, text, is_comment=kind != raw.FPDF_ANNOT_FREETEXT)
    if kind != raw.FPDF_ANNOT_WIDGET or not page.formenv:
        return None
    form = page.formenv.raw
    if (field := raw.FPDFAnnot_GetFormFieldType(form, note)) in _TICKS:
        return Entry(box, ticked=bool(raw.FPDFAnnot_IsChecked(form, note)))
    secret = raw.FPDFAnnot_GetFormFieldFlags(form, note) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    if field not in _WORDED or secret:
        return None
    return Entry(box, _string(raw.FPDFAnnot_GetFormFieldValue, form, note))


def _string(get: Any, *arguments: Any) -> str:
    buffer = (raw.FPDF_WCHAR * (get(*arguments, None, 0) // 2))()
    get(*arguments, buffer, 2 * len(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
