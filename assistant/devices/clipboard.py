"""Puts text on the clipboard, from a helper process, as on Linux its owner outlives the copy."""

from contextlib import closing

from assistant.devices.processes import OPENING_SECONDS, Child, HelperError, Parent, serve


def copy(text: str) -> None:
    """Raises `HelperError`."""
    with closing(Child(__name__)) as child:
        child.send("copy", text)
        child.receive(OPENING_SECONDS)


def _copy(parent: Parent) -> None:
    import pyperclip

    pyperclip.copy(text := parent.inbox.get()[1])
    if pyperclip.paste().split() != text.split():
        raise HelperError("it did not take the text")
    parent.send("copied")


if __name__ == "__main__":
    serve(_copy)
