"""A file as pages: one for a picture, and any number for a PDF, a TIFF or a HEIC."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2

from model.core import pdf_page
from model.core.errors import InputError, first_line
from model.core.pictures import MAX_PAGES, check_file, load_picture, page_frames
from model.core.scene import Pixels

PAGE_SIDE, SCAN_SIDE = 1400, 2200
"""A PDF's page is drawn at the first size, or at the second if OCR must read it."""
MOST_PICTURED, MOST_GARBLED = 0.25, 0.03
_PDFIUM = threading.Lock()
"""It may be used by only one thread at a time."""


class Document:
    """Pages are numbered from 0. Each method raises `InputError` if its page is damaged."""

    def __init__(self, path: Path) -> None:
        self.path, self._frames = path, page_frames(path)

    def __len__(self) -> int:
        return len(self._frames)

    def image(self, page: int) -> Pixels:
        return load_picture(self.path, self._frames[page])

    def text(self, page: int) -> str | None:
        """What the file claims that the page says, for choosing pages. It is never spoken."""
        return None


class Pdf(Document):
    def __init__(self, path: Path) -> None:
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
        return self.render(page, SCAN_SIDE if self.text(page) is None else PAGE_SIDE)

    def render(self, page: int, side: int, bare: bool = False) -> Pixels:
        """`bare` leaves out its text layer."""
        with self._page(page) as opened:
            return pdf_page.rendered(opened, side, bare)

    def drawn(self, page: int) -> pdf_page.Drawn:
        with self._page(page) as opened:
            return pdf_page.drawn(opened, PAGE_SIDE)

    def text(self, page: int) -> str | None:
        if page not in self._texts:
            with self._page(page) as opened, closing(opened.get_textpage()) as layer:
                typed = (entry.text for entry in pdf_page.entries(opened))
                text = "\n".join([layer.get_text_range(), *typed])
                self._texts[page] = text if _is_mostly_text(opened, text) else None
        return self._texts[page]


def _is_mostly_text(page: Any, text: str) -> bool:
    letters = "".join(text.split()).replace("\ufffe", "")
    garbled = sum(not c.isprintable() or c == "\ufffd" for c in letters)
    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    bounds = np.reshape([one.get_bounds() for one in pictures], (-1, 4))
    pictured = (bounds[:, 2:] - bounds[:, :2]).prod(1).sum() / np.prod(page.get_size())
    return bool(letters and garbled <= MOST_GARBLED * len(letters) and pictured < MOST_PICTURED)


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
