"""One decorator gives a command its words, its menu item and its key. The rest is derived."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

BEFORE = r"((hey|ok|okay|now|and|um|uh|please|just|then|go ahead and|(can|could|would|will) you) )*"
AFTER = r"( (please|now|thanks|thank you|for me))*"
Obey = Callable[[Any], None]
"""It is given the conversation's `State`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Command:
    name: str
    """That of its function, and of its class in the utterance model."""
    obey: Obey
    wordings: str
    """A pattern for the ways of saying it, in lower case without punctuation."""
    on_screen: str = ""
    """More of them, which count only while this computer's screen is held."""
    menu: str = ""
    """The menu and the item, as in "Commands/&Describe". The letter after & picks it."""
    key: str = ""
    says: str = ""
    """The words that its menu item types, if they are not the item's own."""
    primes: str = ""
    """Whisper is told to expect this. It mishears many short commands otherwise."""
    lasting: bool = False
    """It changes what outlasts the moment, so while others are talking it is asked about first."""
    unless: Callable[[list[str]], bool] = lambda _: False
    """Words that the utterance model takes for this command are a question after all."""

    def is_said(self, words: str, on_screen: bool) -> bool:
        wordings = "|".join(filter(None, (self.wordings, self.on_screen * on_screen)))
        return bool(re.fullmatch(f"{BEFORE}({wordings}){AFTER}", words))


def command(wordings: str, menu: str = "", key: str = "", **more: Any) -> Callable[[Obey], Command]:
    def declare(obey: Obey) -> Command:
        name = obey.__name__.rstrip("_")
        return Command(name=name, obey=obey, wordings=wordings, menu=menu, key=key, **more)

    return declare


class Meaning(NamedTuple):
    """What some words come to."""

    command: Command | None = None
    exact: bool = False
    """It is in the grammar, and so needs no model."""
    overheard: float = 0.0
    ending: float = 0.0
    unfinished: float = 0.0
