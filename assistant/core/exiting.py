"""Ends the process at once, from any point, having undone what would outlive it.

An exception raised by Ctrl-C can land inside a library's import and become anything, and Python's
own shutdown can abort while a model works on another thread. So neither is used.
"""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

INTERRUPTED = 130
under_way = False
cleanups: set[Callable[[], None]] = set()
"""Each must be quick, and safe to call at any moment."""


def exit_now(status: int) -> NoReturn:
    global under_way
    under_way = True
    for cleanup in cleanups.copy():
        with suppress(Exception):
            cleanup()
    os._exit(status)


def exit_on_signals() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: exit_now(INTERRUPTED))
