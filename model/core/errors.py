"""The failures that callers are expected to handle, and cancellation."""

from collections.abc import Callable

CancelCheck = Callable[[], None]
"""Called between the steps of slow work. It raises `Cancelled` to end that work."""


class InputError(Exception):
    """A file, flag or setting cannot be used. The message is one line that names the cause."""


class ModelError(Exception):
    """A model is missing or will not load. The message can be spoken."""


class Cancelled(BaseException):
    """The result is no longer wanted. Not an `Exception`, so that no library swallows it."""


def never_cancelled() -> None:
    """The check of work that is never cancelled."""


def first_line(error: BaseException) -> str:
    """A library's error, cut down to what fits in a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__
