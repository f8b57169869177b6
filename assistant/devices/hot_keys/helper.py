"""The helper process that holds the hot keys, in the way of this system."""

import sys
from importlib import import_module

from assistant.core.chords import parse_chord
from assistant.devices.processes import Parent, serve


def _watch(parent: Parent, talk: str, stop: str) -> None:
    """Each `grab` says which keys were taken or refused, and then names each that is pressed."""
    chords = {name: parse_chord(keys) for name, keys in (("talk", talk), ("stop", stop)) if keys}
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "x11")
    import_module(f"assistant.devices.hot_keys.{system}").grab(parent, chords)


if __name__ == "__main__":
    serve(_watch)
