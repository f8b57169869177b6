"""TextCaps and VizWiz-Captions, in the files that their makers publish."""

import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from model.core.errors import InputError, first_line
from model.core.files import read_text
from train.core.command import Report
from train.data.papers.archives import fetch, unpack

MAX_MEGABYTES = 1000


class CaptionedPhoto(NamedTuple):
    path: Path
    captions: list[str]


def _items(path: Path, key: str) -> Iterator[Any]:
    """One at a time, as TextCaps' training file would take gigabytes as objects."""
    yield from ijson.items(read_text(path, MAX_MEGABYTES).encode(), f"{key}.item")


def _textcaps(path: Path) -> Iterator[tuple[str, str]]:
    return ((f"{row['image_id']}.jpg", row["caption_str"]) for row in _items(path, "data"))


def _vizwiz(path: Path) -> Iterator[tuple[str, str]]:
    """Less those rejected as spam, and the stock one for a picture too poor to describe."""
    names = {row["id"]: row["file_name"] for row in _items(path, "images")}
    for row in _items(path, "annotations"):
        if not (row.get("is_rejected") or row.get("is_precanned")):
            yield names[row["image_id"]], row["caption"]


class Publication(NamedTuple):
    title: str
    home: str
    files: tuple[str, ...]
    training: str
    validation: str
    captions: Callable[[Path], Iterator[tuple[str, str]]]


PUBLICATIONS = {
    "textcaps": Publication(
        "TextCaps",
        "https://dl.fbaipublicfiles.com/textvqa",
        (
            "data/textcaps/TextCaps_0.1_train.json",
            "data/textcaps/TextCaps_0.1_val.json",
            "images/train_val_images.zip",
        ),
        "TextCaps_0.1_train.json",
        "TextCaps_0.1_val.json",
        _textcaps,
    ),
    "vizwiz": Publication(
        "VizWiz-Captions",
        "https://vizwiz.cs.colorado.edu/VizWiz_final",
        ("caption/annotations.zip", "images/train.zip", "images/val.zip"),
        "train.json",
        "val.json",
        _vizwiz,
    ),
}


def obtain(source: Publication, where: str, downloads: Path) -> dict[str, Path]:
    """Every file, by its name. `where` is an address, or a folder of them, zipped or not."""
    downloads.mkdir(exist_ok=True)
    folders = [downloads]
    if where.startswith(("http://", "https://")):
        for file in source.files:
            fetch(f"{where.rstrip('/')}/{file}", downloads)
    elif (given := Path(where).expanduser()).is_dir():
        folders.append(given)
        for name in (Path(file).name for file in source.files if file.endswith(".zip")):
            for archive in given.rglob(name):
                unpack(archive, downloads)
    else:
        raise InputError(f"{where} is neither a folder nor a web address")
    # Of two files with one name, that under "annotations" wins: ours are named like VizWiz-VQA's.
    found = [path for folder in folders for path in sorted(folder.glob("**/*.*"))]
    return {x.name: x for x in sorted(found, key=lambda path: path.parent.name == "annotations")}


def splits(
    source: Publication, files: dict[str, Path], report: Report
) -> dict[str, list[CaptionedPhoto]]:
    """The official test captions are secret. So, as in the paper, validation is cut in two."""
    training, kept = (
        _annotated(source, x, files, report) for x in (source.training, source.validation)
    )
    kept.sort(key=lambda one: (zlib.crc32(one.path.name.encode()), one.path.name))
    if len(kept) < 2:
        raise InputError(f"{source.validation} needs at least two pictures")
    return {"train": training, "validation": kept[::2], "test": kept[1::2]}


def _annotated(
    source: Publication, name: str, files: dict[str, Path], report: Report
) -> list[CaptionedPhoto]:
    if name not in files:
        raise InputError(f"there is no {name} among the files of {source.title}")
    captions: dict[str, list[str]] = {}
    try:
        for image, caption in source.captions(files[name]):
            if caption.strip():
                captions.setdefault(image, []).append(caption)
    except (ijson.JSONError, KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise InputError(f"{files[name]} is not in the format of {source.title}: {cause}") from None
    if not captions:
        raise InputError(f"{files[name]} holds no captions in the format of {source.title}")
    if missing := [image for image in captions if image not in files]:
        lack = f"{len(missing)} of the pictures in {name} are not there, such as {missing[0]}"
        if len(missing) == len(captions):
            raise InputError(lack)
        report(f"Skipped: {lack}.")
    return [CaptionedPhoto(files[x], said) for x, said in sorted(captions.items()) if x in files]
