"""Writes to the terminal. Text from a picture or a user can never act as a control sequence."""

import os
import sys
import traceback
from contextlib import suppress


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def result(text: str) -> None:
    print(printable(text), flush=True)


def note(text: str) -> None:
    """One line on standard error."""
    with suppress(OSError):
        print(printable(text).replace("\n", " "), file=sys.stderr, flush=True)


def debug(error: BaseException) -> None:
    """Tracebacks are for those who ask, with QC_ASSISTANT_DEBUG=1."""
    if os.environ.get("QC_ASSISTANT_DEBUG"):
        traceback.print_exception(error)
