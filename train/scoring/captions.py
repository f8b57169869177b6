"""Reads a file of captions to score."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.core.errors import InputError
from model.core.files import as_texts, json_rows


@dataclass(frozen=True)
class CaptionRow:
    caption: str
    references: Sequence[str]
    image: str = ""
    """Captions of one picture are compared, for diversity."""
    variant: str | None = None
    """Stands for the caption in that comparison."""
    answers: Sequence[str] = ()
    copied: Sequence[str] | None = None
    kind: str = ""


def read_captions(path: Path) -> list[CaptionRow]:
    """One bad row refuses the file: a score over the rest would look like the real one."""
    said, first = [], dict[str, int]()
    for number, row in json_rows(path):
        place = f"{path}, row {number}"
        if not isinstance(row, dict):
            raise InputError(f"{place} is not a JSON object")
        if not isinstance(row.get("id"), str | int | float):
            raise InputError(f'{place} has no "id"')
        if (earlier := first.setdefault(str(row["id"]), number)) != number:
            raise InputError(f'{place} has the same "id" as row {earlier}')
        if not isinstance(row.get("caption"), str):
            raise InputError(f'{place} has no "caption" that is text')
        references = [x for x in _texts(row, "references", place) or () if any(map(str.isalnum, x))]
        if not references:
            raise InputError(f'{place} has no "references"')
        if not isinstance(variant := row.get("variant"), str | None):
            raise InputError(f'{place} has a "variant" that is not text')
        image, kind = ("" if row.get(key) is None else str(row[key]) for key in ("image", "kind"))
        answers, copied = _texts(row, "answers", place) or (), _texts(row, "copied", place)
        said.append(CaptionRow(row["caption"], references, image, variant, answers, copied, kind))
    if not said:
        raise InputError(f"{path} holds no captions")
    return said


def _texts(row: dict[str, Any], key: str, place: str) -> list[str] | None:
    texts = as_texts(row.get(key))
    if texts is None and row.get(key) is not None:
        raise InputError(f'{place} has "{key}" that are not a list of texts')
    return texts
