"""Reads captions that come without their pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from model.errors import InputError
from model.files import json_rows
from train.data.photos import Report


class Captioned(NamedTuple):
    image: str
    caption: str
    read: Sequence[str] | None
    """None if OCR was not run. All the scene text that is found is then taken to be printed."""


def read_captioned(path: Path, report: Report) -> list[Captioned]:
    found = []
    for number, row in json_rows(path):
        row = row if isinstance(row, dict) else {}
        captions, read = _texts(row.get("captions", row.get("caption"))), _texts(row.get("ocr"))
        if captions is None or (read is None and row.get("ocr") is not None):
            report(
                f'Skipped: {path}, row {number} has no "captions", or an "ocr" that is not text.'
            )
        else:
            image = str(row.get("image", number))
            found += [Captioned(image, caption, read) for caption in captions if caption.strip()]
    if not found:
        raise InputError(f"{path} holds no captions")
    return found


def _texts(value: Any) -> list[str] | None:
    texts = [value] if isinstance(value, str) else value
    return texts if isinstance(texts, list) and all(isinstance(x, str) for x in texts) else None
