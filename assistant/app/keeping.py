"""Copies text, or saves it to a new file, and says where it went."""

from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_documents_path

from assistant.core import console, phrases
from assistant.devices import clipboard
from assistant.devices.processes import HelperError
from model.core.answer import Answer


def keep(how: str, text: str) -> Answer:
    """`how` is "copy" or "save"."""
    text, folder = console.printable_lines(text), user_documents_path()
    if not text.strip():
        return Answer(phrases.NOTHING_TO_KEEP, "declined", "command")
    try:
        if how == "copy":
            clipboard.copy(text)
            return Answer(phrases.COPIED, "answered", "command")
        name = _saved(folder, text).name
        return Answer(phrases.SAVED.format(name=name, folder=folder.name), "answered", "command")
    except HelperError:
        return Answer(phrases.NOT_COPIED, "declined", "command")
    except OSError as error:
        problem = phrases.NOT_SAVED.format(folder=folder.name, reason=error.strerror)
        return Answer(problem, "declined", "command")


def _saved(folder: Path, text: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = folder / f"Reading {datetime.now():%Y-%m-%d} number {number}.txt"
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text + "\n")
        except FileExistsError:
            continue
        except OSError:
            path.unlink(missing_ok=True)  # half a file would pass for the whole text
            raise
        break
    return path
