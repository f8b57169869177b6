"""What each change of settings replaced, for "undo that"."""

from collections.abc import Collection
from typing import Any, NamedTuple

from assistant.core import phrases
from assistant.core.settings import Settings


class Replaced(NamedTuple):
    in_use: dict[str, Any]
    saved: dict[str, Any]
    """It differs where a flag was given for this run, which undoing must not save."""

    @classmethod
    def of(cls, names: Collection[str], *settings: Settings) -> "Replaced":
        return cls(*({name: getattr(one, name) for name in names} for one in settings))

    @property
    def said(self) -> str:
        names = (phrases.SETTING_NAMES.get(x, x.replace("_", " ")) for x in self.in_use)
        return phrases.UNDONE.format(names=" and ".join(names))
