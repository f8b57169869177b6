"""The file of remembered things. It holds print and features, and never a picture."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from model.core.errors import InputError
from model.core.files import data_folder, read_text, write_atomically, writing_alone

VERSION = 2
"""Version 1 had no `colours`, and had keypoints, which are not needed."""


class Belonging(NamedTuple):
    """One view of a thing. Several may have the same name."""

    name: str
    words: dict[str, float]
    """Each clear word, with its height as a share of the tallest one's."""
    features: list[float]
    """A unit vector, or empty if there was no model for it."""
    features_model: str
    colours: list[float]
    """The same."""
    is_medicine: bool


def belongings_file(chosen: str) -> Path:
    default = data_folder() / "belongings.json"
    return Path(chosen).expanduser() if chosen else default


def load_belongings(path: Path) -> list[Belonging]:
    if not path.exists():
        return []
    try:
        stored = json.loads(read_text(path))
        if stored["version"] > VERSION:
            raise InputError(f"{path} is from a later release")
        return [
            Belonging(
                str(x["name"]),
                {k: float(v) for k, v in x["words"].items()},
                list(map(float, x["features"])),
                x["features_model"],
                list(map(float, x["colours"] if stored["version"] > 1 else ())),
                bool(x["is_medicine"]),
            )
            for x in stored["things"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged") from None


@contextmanager
def changing(path: Path) -> Iterator[list[Belonging]]:
    """The list to change in place. It is then replaced whole, so a crash leaves the old one."""
    with writing_alone(path):
        things = load_belongings(path)
        yield things
        stored = [thing._asdict() for thing in things]
        write_atomically(path, json.dumps({"version": VERSION, "things": stored}) + "\n")
