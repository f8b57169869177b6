"""Finds labelled photos and people's questions under a folder, in each layout that we know."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from model.core.errors import InputError
from model.core.files import json_rows, named_file
from train.core.command import Report
from train.data.fields.captions import CAPTIONS

Labels = dict[str, str | None]
"""What a photo shows for each field. None means that it is known not to show it."""

_SAME = {"company": "shop"}
_PICTURES = (".jpg", ".jpeg", ".png")
_TWO_WORD_BRANDS = ("God Morgon",)
"""The Grocery Store Dataset names a class by its brand and product, with nothing between them."""


@dataclass(frozen=True)
class Photo:
    path: Path
    labels: Labels


@dataclass
class Collection:
    photos: list[Photo] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    answers: dict[str, list[str]] = field(default_factory=dict)
    """To some of those questions, whose pictures are not here."""
    answered: dict[Path, list[dict[str, Any]]] = field(default_factory=dict)
    """Photos with their questions and answers, from `--answers`."""

    @property
    def digest(self) -> str:
        data: list[Any] = [[(one.path.name, one.labels) for one in self.photos], self.questions]
        data += [list(self.answered.values())] * bool(self.answered)
        return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def collect(folders: list[Path], report: Report) -> Collection:
    """Raises `InputError` for a folder with nothing usable. Lesser faults go to `report`."""
    found = Collection()
    for folder in folders:
        if not folder.exists():
            raise InputError(f"{folder} does not exist")
        before = len(found.photos), len(found.questions)
        for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
            if not path.name.startswith(".") and path.is_file():
                try:
                    _add(found, path, report)
                except InputError as error:
                    report(f"Skipped: {error}.")
        if before == (len(found.photos), len(found.questions)):
            raise InputError(f"{folder} holds no labelled photos or questions in a known layout")
    found.photos = list({photo.path.resolve(): photo for photo in found.photos}.values())
    return found


def _add(found: Collection, path: Path, report: Report) -> None:
    suffix = path.suffix.lower()
    if suffix in _PICTURES and path.parent.parent.parent.name == "Packages":
        if not path.stem.endswith("_Iconic"):
            found.photos.append(Photo(path, _grocery_labels(path.parent.name)))
    elif suffix in (".txt", ".json") and (picture := _sroie_picture(path)):
        found.photos.append(Photo(picture, _labels(json_rows(path)[0][1], str(path))))
    elif suffix in (".jsonl", ".json"):
        for number, row in _rows(path):
            try:
                _add_row(found, row, path, f"{path}, row {number}")
            except InputError as error:
                report(f"Skipped: {error}.")


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    for number, row in json_rows(path):
        if isinstance(row, dict) and isinstance(row.get("data"), list):  # as TextVQA has them
            yield from enumerate(row["data"], 1)
        else:
            yield number, row


def _add_row(found: Collection, row: Any, path: Path, place: str) -> None:
    if not isinstance(row, dict):
        raise InputError(f"{place} is not a JSON object")
    if isinstance(row.get("question"), str):
        found.questions.append(question := " ".join(row["question"].split()))
        if answer := _commonest_answer(row):
            found.answers.setdefault(question, []).append(answer)
    elif not isinstance(row.get("image"), str):
        raise InputError(f'{place} has no "image" and no "question"')
    elif not (picture := named_file(path.parent, row["image"])).is_file():
        raise InputError(f"{place} names {picture}, which does not exist")
    else:
        found.photos.append(Photo(picture, _labels(row, place)))


def _commonest_answer(row: dict[str, Any]) -> str:
    given = row["answers"] if isinstance(row.get("answers"), list) else [row.get("answer")]
    texts = (one.get("answer") if isinstance(one, dict) else one for one in given)
    counts = Counter(" ".join(text.split()) for text in texts if isinstance(text, str))
    return max(counts, key=lambda text: counts[text], default="")


def _labels(row: Any, place: str) -> Labels:
    labels: Labels = {}
    for key, value in row.items() if isinstance(row, dict) else ():
        name = _SAME.get(key.strip().lower(), key.strip().lower())
        if name not in CAPTIONS or value == "":
            continue
        if isinstance(value, float) or type(value) is int:  # a spreadsheet drops the last zeros
            value = f"{value:.2f}" if name in ("total", "price") else str(value)
        if value is not None and not isinstance(value, str):
            raise InputError(f'{place} has a "{key}" that is not text')
        labels[name] = value and " ".join(value.split())
    if not labels:
        raise InputError(f"{place} has no known field, such as company, date, total or brand")
    return labels


def _grocery_labels(folder: str) -> Labels:
    product = folder.replace("-", " ")
    brand = next((one for one in _TWO_WORD_BRANDS if product.startswith(one)), product.split()[0])
    return {"brand": brand, "product": product}


def _sroie_picture(path: Path) -> Path | None:
    """A receipt's fields lie beside its picture, or in `key` or `entities` next to `img`."""
    folder = path.parent.parent / "img" if path.parent.name in ("key", "entities") else path.parent
    pictures = (folder / f"{path.stem}{suffix}" for suffix in _PICTURES)
    picture = next((one for one in pictures if one.is_file()), None)
    if picture is None and folder != path.parent:
        raise InputError(f"{path} has no picture in {folder}")
    with path.open("rb") as file:  # a text file of the same name may hold boxes instead
        return picture if re.search(rb"^[^\w]*\{", file.read(16)) else None
