"""Writes to the terminal. Text from a picture or a user can never act as a control sequence."""

import os
import sys
import traceback
from contextlib import suppress

from model.core.words import printable


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def result(text: str) -> None:
    print(printable_lines(text), flush=True)


def note(text: str) -> None:
    """One line on standard error."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


def last_words(text: str) -> None:
    """Why the program ends. With no terminal, Windows shows it in a box for the screen reader."""
    note(text)
    if sys.platform == "win32" and sys.__stderr__ is None:
        import ctypes

        error_in_front = 0x10010
        ctypes.windll.user32.MessageBoxW(None, printable(text), "qc-assistant", error_in_front)


def debug(error: BaseException) -> None:
    """Tracebacks are for those who ask, with QC_ASSISTANT_DEBUG=1."""
    if os.environ.get("QC_ASSISTANT_DEBUG"):
        traceback.print_exception(error)
