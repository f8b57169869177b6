"""Reads captions that come without their pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from model.core.errors import InputError
from model.core.files import as_texts, json_rows
from train.core.command import Report


class SourceCaption(NamedTuple):
    image: str
    caption: str
    read: Sequence[str] | None
    """None if OCR was not run. All the scene text that is found is then taken to be printed."""


def read_captioned(path: Path, report: Report) -> list[SourceCaption]:
    found = []
    for number, row in json_rows(path):
        row = row if isinstance(row, dict) else {}
        captions = as_texts(row.get("captions", row.get("caption")))
        read = as_texts(row.get("ocr"))
        if captions is None or (read is None and row.get("ocr") is not None):
            report(
                f'Skipped: {path}, row {number} has no "captions", or an "ocr" that is not text.'
            )
        else:
            image = str(row.get("image", number))
            found += [
                SourceCaption(image, caption, read) for caption in captions if caption.strip()
            ]
    if not found:
        raise InputError(f"{path} holds no captions")
    return found
