"""What the commands in `train` share: their parser, their messages and their exit statuses."""

import argparse
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout
from platformdirs import user_cache_path
from tqdm import tqdm

from model.core.errors import InputError, ModelError, first_line
from model.core.words import printable
from model.runtime import hub

Report = Callable[[str], None]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def cache_folder(name: str) -> Path:
    return user_cache_path("qc-assistant", appauthor=False) / name


def report(text: str) -> None:
    tqdm.write(printable(text), sys.stderr)


def check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Two commands that fill one folder would spoil each other's work."""
    check_writable(folder)
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder} is in use by another command") from None
    with held:
        yield


def exit_status(name: str, work: Callable[[], None]) -> int:
    """Runs a command. A failure is one line on standard error."""
    hub.quieten_libraries()
    try:
        work()
    except KeyboardInterrupt:
        report("Stopped. Run the same command to go on from the last save.")
        return 130
    except Exception as error:
        if os.environ.get("QC_ASSISTANT_DEBUG"):
            traceback.print_exception(error)
        known = isinstance(error, InputError | ModelError)
        report(f"{name}: {error if known else first_line(error)}")
        return 2 if isinstance(error, InputError) else 1
    return 0


def check_same_recipe(holder: str, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Work is resumed only as it was begun. A setting that only one release knows is no change."""
    if changed := [name for name, value in stored.items() if wanted.get(name, value) != value]:
        raise InputError(f"{holder} in {', '.join(changed)}; use another --out")
