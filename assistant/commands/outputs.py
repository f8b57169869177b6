"""Keeps a command from writing over what it reads."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from assistant.commands.arguments import Invocation
from model.core.errors import InputError


def check_outputs(call: Invocation, pictures: Iterable[Path] = ()) -> None:
    """Refuses an `--out` or `--events` that is also an input, under any name, or is the other."""
    given, settings = vars(call.given), call.settings
    out, events = given.get("out"), given.get("events")
    inputs = [
        (given.get("questions"), "the question file"),
        (given.get("picture"), "the picture"),
        (call.store.path, "the settings file"),
        (Path(settings.camera).expanduser(), "the camera's file"),
        (Path(settings.belongings).expanduser(), "the file of remembered things"),
        *((picture, "one of the pictures") for picture in pictures),
    ]
    for output, what, others in (
        (out, "answers", inputs),
        (events, "events", [*inputs, (out, "the file of answers")]),
    ):
        for path, name in others:
            if output and path and _is_the_same(output, path):
                raise InputError(f"{output} is {name}; choose another file for the {what}")


def _is_the_same(output: Path, other: Path) -> bool:
    """A terminal or a pipe loses nothing by being written to twice."""
    with suppress(OSError, ValueError):
        if output.exists():
            return output.is_file() and output.samefile(other)
        return output.resolve() == other.resolve()
    return False
