"""A hot key as the user writes it, such as Ctrl+Shift+Space."""

import re
from typing import NamedTuple

_MODIFIERS = {
    "ctrl": "Ctrl", "control": "Ctrl", "alt": "Alt", "option": "Alt", "shift": "Shift",
    "super": "Super", "win": "Super", "windows": "Super", "cmd": "Super", "command": "Super",
}  # fmt: skip
_KEY = re.compile(r"[a-z0-9]|space|f(?:[1-9]|1[0-9]|20)")


class Chord(NamedTuple):
    modifiers: tuple[str, ...]
    key: str

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))

    @property
    def spoken(self) -> str:
        return " ".join((*self.modifiers, self.key)).replace("Ctrl", "Control")


def parse_chord(text: str) -> Chord:
    """Raises `ValueError`. A bare letter is refused, as nobody could type it any more."""
    *held, key = re.split(r"[\s+-]+", text.strip().casefold())
    if not _KEY.fullmatch(key) or not all(name in _MODIFIERS for name in held):
        raise ValueError("must be keys such as Ctrl+Shift+Space, ending in a letter or an F key")
    modifiers = tuple(dict.fromkeys(_MODIFIERS[name] for name in held))
    if not set(modifiers) - {"Shift"} and not re.fullmatch(r"f\d+", key):
        raise ValueError("must have Ctrl, Alt or Super in it, or be an F key")
    return Chord(modifiers, key.capitalize())
