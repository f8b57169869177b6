"""A prepared data set on disk: `dataset.json`, and a folder of shards for each split.

A shard is two files: the Scenes of some pictures, and a row of JSON for each of their captions.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from model.core.errors import InputError, first_line
from model.core.files import json_rows, read_text, write_atomically, write_json_lines
from train.core.command import check_same_recipe

VERSION = 1
MANIFEST = "dataset.json"
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Row:
    """With questions it is one of the paper's tuples. Without, it teaches only initial captions."""

    image: str
    caption: str
    pseudo: str
    automatic: str = ""
    questions: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    kind: str = ""
    """Where a data set mixes kinds of picture, each is also scored by itself."""


@dataclass(frozen=True)
class Shard:
    folder: Path
    number: int

    @property
    def scenes_file(self) -> Path:
        return self.folder / f"{self.number:05}.safetensors"

    @property
    def rows_file(self) -> Path:
        return self.folder / f"{self.number:05}.jsonl"

    @property
    def is_whole(self) -> bool:
        return self.scenes_file.exists() and self.rows_file.exists()

    def rows(self) -> list[Row]:
        try:
            if not self.rows_file.stat().st_size:  # none of its pictures could be read
                return []
            return [Row(**row) for _, row in json_rows(self.rows_file)]
        except (OSError, TypeError) as error:
            raise damaged(self.rows_file, error) from None

    def tuples(self) -> list[Row]:
        return [row for row in self.rows() if row.questions]

    def write_rows(self, rows: Iterable[Row]) -> None:
        write_json_lines(self.rows_file, map(asdict, rows))


def damaged(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path} is damaged ({first_line(error)}); delete it, and prepare the data set again"
    )


def is_prepared(folder: Path) -> bool:
    """By its content, as a folder of photos may have a `dataset.json` of its own."""
    try:
        return '"shard_size"' in read_text(folder / MANIFEST)
    except InputError:
        return False


@dataclass
class DataSet:
    folder: Path
    recipe: dict[str, Any]
    """Everything that decides its content. Preparing is only resumed with the same."""
    sizes: dict[str, int]
    """The number of shards in each split."""
    digest: str = ""
    """Of all its rows. Empty until it is finished."""
    statistics: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path, finished: bool = True) -> "DataSet":
        if not (folder / MANIFEST).is_file():
            raise InputError(
                f"{folder} is not a prepared data set; python -m train.build makes one"
            )
        try:
            described = json.loads(read_text(folder / MANIFEST))
            if described.pop("version") > VERSION:
                raise InputError(f"{folder} is from a later release")
            data = cls(folder, **described)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder / MANIFEST, error) from None
        if finished and not data.digest:
            raise InputError(f"{folder} is half prepared; give its train.build command again")
        return data

    def save(self) -> None:
        described = {"version": VERSION, **vars(self)}
        del described["folder"]
        write_atomically(self.folder / MANIFEST, json.dumps(described, indent=1) + "\n")

    def shards(self, *splits: str) -> list[Shard]:
        return [Shard(self.folder / x, n) for x in splits or SPLITS for n in range(self.sizes[x])]

    def rows(self, split: str) -> Iterator[Row]:
        return (row for shard in self.shards(split) for row in shard.rows())

    def tuples(self, split: str) -> Iterator[Row]:
        return (row for shard in self.shards(split) for row in shard.tuples())


def begun(folder: Path, recipe: dict[str, Any]) -> DataSet | None:
    """What the folder already holds. One that was made in another way is refused."""
    if not (folder / MANIFEST).exists():
        return None
    data = DataSet.open(folder, finished=False)
    check_same_recipe(f"{folder} holds data that differs", data.recipe, recipe)
    return data
