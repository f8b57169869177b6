"""Reads the terminal: Escape stops, Enter alone talks, and a typed line is a question.

Nothing is redrawn, as a line editor would, because screen readers announce each redraw.
"""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from assistant.core import exiting
from assistant.core.messages import Event, StopKey, TalkKey, Typed
from assistant.devices.processes import take_stream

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
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform == "win32":  # there, even NUL claims to be one
        return type(getattr(sys.stdin.buffer, "raw", None)).__name__ == "_WindowsConsoleIO"
    return True


def _pass_single_keys() -> Callable[[], None]:
    """Returns what undoes it. A Windows console then drops the keys that type nothing."""
    if sys.platform == "win32":
        import win32console

        console = win32console.GetStdHandle(win32console.STD_INPUT_HANDLE)
        mode = console.GetConsoleMode()
        editing = win32console.ENABLE_LINE_INPUT | win32console.ENABLE_ECHO_INPUT
        console.SetConsoleMode(mode & ~editing)
        return partial(console.SetConsoleMode, mode)
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    return partial(termios.tcsetattr, 0, termios.TCSANOW, before)


@contextmanager
def single_keys() -> Iterator[None]:
    """Has the terminal pass on each key at once, and puts it back afterwards."""
    if not _is_terminal():
        yield
        return
    exiting.cleanups.add(restore := _pass_single_keys())
    try:
        yield
    finally:
        with suppress(Exception):  # the terminal may have closed
            restore()


def read_keys(post: Callable[[Event], None]) -> None:
    """Returns when input ends. The assistant goes on by voice."""
    if sys.stdin is None:
        return
    terminal = _is_terminal()

    def echo(text: str) -> None:
        if terminal:
            print(text, end="", file=sys.stderr, flush=True)

    editor = LineEditor(post, echo)
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with suppress(OSError), os.fdopen(os.dup(0) if terminal else take_stream(0), "rb", 0) as source:
        while data := source.read(4096):
            editor.feed(decoder.decode(data))
        editor.enter(only_if_typed=True)
