"""A file as pages: one for a picture, and any number for a PDF, a TIFF or a HEIC."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from model.core.errors import InputError, first_line
from model.core.pictures import MAX_PAGES, check_file, load_picture, page_frames
from model.core.scene import Box, Pixels

PAGE_SIDE, SCAN_SIDE = 1400, 2200
"""A PDF's page is drawn at the first size, or at the second if OCR must read it."""
MOST_PICTURED, MOST_GARBLED = 0.25, 0.03
_PDFIUM = threading.Lock()
"""It may be used by only one thread at a time."""


class Typeset(NamedTuple):
    """A run of a PDF's own text."""

    text: str
    box: Box


class Document:
    """Pages are numbered from 0. Each method raises `InputError` if its page is damaged."""

    def __init__(self, path: Path) -> None:
        self.path, self._frames = path, page_frames(path)

    def __len__(self) -> int:
        return len(self._frames)

    def image(self, page: int) -> Pixels:
        return load_picture(self.path, self._frames[page])

    def text(self, page: int) -> str | None:
        """None unless the file holds all of the page's print as text."""
        return None

    def typeset(self, page: int) -> list[Typeset]:
        return []


class Pdf(Document):
    def __init__(self, path: Path) -> None:
        import pypdfium2

        self.path, self._texts = path, dict[int, str | None]()
        try:
            with _PDFIUM:
                self._file = pypdfium2.PdfDocument(path)
                self._file.init_forms()
                self._count = len(self._file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise InputError(
                    f"{path} is protected by a password; save a copy without it"
                ) from None
            raise InputError(f"{path} is a damaged PDF") from None

    def __len__(self) -> int:
        return self._count

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        try:
            with _PDFIUM, closing(self._file[number]) as page:
                yield page
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"{self.path} is damaged at page {number + 1}: {first_line(error)}"
            ) from None

    def image(self, page: int) -> Pixels:
        side = SCAN_SIDE if self.text(page) is None else PAGE_SIDE
        with (
            self._page(page) as opened,
            closing(opened.render(side / max(opened.get_size()))) as drawn,
        ):
            return np.array(drawn.to_pil().convert("RGB"))

    def text(self, page: int) -> str | None:
        if page not in self._texts:
            with self._page(page) as opened, closing(opened.get_textpage()) as layer:
                text = layer.get_text_range()
                self._texts[page] = text if _is_all_text(opened, layer, text) else None
        return self._texts[page]

    def typeset(self, page: int) -> list[Typeset]:
        with self._page(page) as opened, closing(opened.get_textpage()) as layer:
            left, bottom, right, top = opened.get_bbox()
            origin, size = np.array([left, top]), np.array([right - left, bottom - top])
            runs = ((text, (corners - origin) / size) for text, corners in _runs(layer))
            return [Typeset(text, Box(*box.clip(0, 1).ravel().tolist())) for text, box in runs]


def _is_all_text(page: Any, layer: Any, text: str) -> bool:
    """Not for a scan, whose text is some other OCR's, nor for a form, nor for print on its side."""
    from pypdfium2 import raw

    letters = "".join(text.split())
    garbled = sum(not c.isprintable() or c == "\ufffd" for c in letters.replace("\ufffe", ""))
    if not letters or garbled > MOST_GARBLED * len(letters) or page.get_rotation():
        return False
    angles = [raw.FPDFText_GetCharAngle(layer, n) for n in range(0, layer.count_chars(), 7)]
    bounds = np.array([x.get_bounds() for x in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]).reshape(
        -1, 4
    )
    pictured = (bounds[:, 2:] - bounds[:, :2]).prod(1).sum() / np.prod(page.get_size())
    filled_in = page.pdf.get_formtype() and raw.FPDFPage_GetAnnotCount(page)
    upright = np.mean(np.cos(angles) > 0.9) > 0.8
    return bool(pictured < MOST_PICTURED and upright and not filled_in)


def _runs(layer: Any) -> Iterator[tuple[str, np.ndarray]]:
    """Each with its top left and bottom right, in points. A wide gap ends one."""
    from pypdfium2 import raw

    text, corners = "", np.zeros((2, 2))
    for index in range(layer.count_chars()):
        letter = (
            "-"
            if raw.FPDFText_IsHyphen(layer, index)
            else chr(raw.FPDFText_GetUnicode(layer, index))
        )
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        if letter.isspace() or not letter.isprintable() or top <= bottom:
            text += " " * bool(text)
            continue
        (start, high), (end, low) = corners
        level = min(high, top) - max(low, bottom) > 0.5 * min(high - low, top - bottom)
        if text and level and start <= left < end + 0.9 * (top - bottom):
            text, corners[:] = (
                text + letter,
                ((start, max(high, top)), (max(end, right), min(low, bottom))),
            )
            continue
        if text:
            yield text.strip(), corners
        text, corners = letter, np.array([(left, top), (right, bottom)])
    if text:
        yield text.strip(), corners


def is_pdf(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b"%PDF-" in file.read(1024)
    except (OSError, ValueError):
        return False


def open_document(name: str | os.PathLike[str]) -> Document:
    check_file(path := Path(name))
    document = Pdf(path) if is_pdf(path) else Document(path)
    if len(document) > MAX_PAGES:
        raise InputError(f"{path} is over the limit of {MAX_PAGES:,} pages")
    return document
