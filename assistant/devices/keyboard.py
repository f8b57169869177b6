"""Reads the terminal: Escape stops, Enter alone talks, and a typed line is a question.

Nothing is redrawn, as a line editor would, because screen readers announce each redraw.
"""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from assistant.core import exiting
from assistant.core.messages import Event, StopKey, TalkKey, Typed

_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\r\n|.", re.DOTALL)


class LineEditor:
    def __init__(self, post: Callable[[Event], None], echo: Callable[[str], None]) -> None:
        self._post, self._echo = post, echo
        self._line: list[str] = []

    def feed(self, text: str) -> None:
        for key in _KEY.findall(text):
            if key == "\x1b":
                self._post(StopKey())
            elif key in ("\n", "\r", "\r\n"):
                self.enter()
            elif key in ("\x7f", "\b") and self._line:
                self._line.pop()
                self._echo("\b \b")
            elif key.isprintable() or key == "\t":
                self._line.append(key)
                self._echo(key)

    def enter(self, only_if_typed: bool = False) -> None:
        line, self._line = "".join(self._line).strip(), []
        if line:
            self._echo("\n")
            self._post(Typed(line))
        elif not only_if_typed:
            self._post(TalkKey())


def _is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@contextmanager
def single_keys() -> Iterator[None]:
    """Has the terminal pass on each key at once, and puts it back afterwards."""
    if sys.platform == "win32" or not _is_terminal():
        yield
    else:
        import termios
        import tty

        before = termios.tcgetattr(0)

        def restore() -> None:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, before)

        exiting.cleanups.add(restore)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            yield
        finally:
            restore()


def read_keys(post: Callable[[Event], None]) -> None:
    """Returns when input ends. The assistant goes on by voice."""

    def echo(text: str) -> None:
        if _is_terminal():
            print(text, end="", file=sys.stderr, flush=True)

    editor = LineEditor(post, echo)
    with suppress(OSError):
        for text in _input():
            editor.feed(text)
        editor.enter(only_if_typed=True)


def _input() -> Iterator[str]:
    if sys.platform == "win32" and _is_terminal():
        import msvcrt

        while True:
            key = msvcrt.getwch()
            if key == "\x03":
                exiting.exit_now(exiting.INTERRUPTED)
            elif key == "\x00" or (key == "\xe0" and msvcrt.kbhit()):
                msvcrt.getwch()  # the second half of an arrow or function key
            else:
                yield key
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while sys.stdin is not None and (data := os.read(0, 4096)):
        yield decoder.decode(data)
