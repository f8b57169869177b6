"""Decides which speech is meant for the assistant."""

import math
import re
from collections.abc import Callable

from rapidfuzz import fuzz

from assistant.core.settings import Settings
from model.core.words import tokens

INVITATION_SECONDS = 10.0
COMPANY_SECONDS = 20.0
NOTHING_IGNORED = -math.inf, ""


class Attention:
    """The talk key, or the wake word on its own, invites one utterance whatever the mode."""

    def __init__(self, settings: Settings) -> None:
        self.configure(settings, untimed_speech=False)
        self._invited_until: float | None = None
        self.paused = False
        self.by_key = False
        """The invitation came from the user's own hand."""
        self.ignored = NOTHING_IGNORED
        """When other people's talk was last let pass, and its words."""

    def configure(self, settings: Settings, untimed_speech: bool) -> None:
        """If nobody can tell when our speech ends, an open microphone would overhear it."""
        overheard = untimed_speech and not settings.headset
        self.hands_free = settings.listening == "hands-free" and not overheard
        self._wake_word = settings.wake_word.strip()

    @property
    def invited(self) -> bool:
        return self._invited_until is not None

    @property
    def wants_sound(self) -> bool:
        return self.hands_free or self.invited

    @property
    def open_to_all(self) -> bool:
        """Any voice is taken to be the user's."""
        return self.invited or (self.hands_free and not self.paused and not self._wake_word)

    def in_company(self, now: float) -> bool:
        return now - self.ignored[0] < COMPANY_SECONDS

    def invite(self, now: float, by_key: bool = False) -> None:
        self._invited_until, self.by_key = now + INVITATION_SECONDS, by_key

    def withdraw(self) -> None:
        self._invited_until, self.by_key = None, False

    def lapsed(self, now: float) -> bool:
        return self._invited_until is not None and now > self._invited_until

    def addressed(self, text: str, wakes: Callable[[str], bool]) -> str | None:
        """The words meant for us: empty for the wake word alone, None for other people's talk."""
        rest = after_wake_word(text, self._wake_word) if self._wake_word else None
        if rest is None and not self.invited and self._wake_word:
            return None
        text = text if rest is None else rest
        if self.paused and not self.invited and not wakes(text):
            return None
        return text


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, or None if the text does not start with it."""
    wanted = "".join(tokens(wake_word))
    words = list(re.finditer(r"[\w'\u2019]+", text))[: len(wake_word.split()) + 2]
    starts = [0, 1] if words and words[0].group().lower() in ("hey", "hi", "ok", "okay") else [0]
    scored = [
        (fuzz.ratio("".join(tokens(text[words[start].start() : word.end()])), wanted), word.end())
        for start in starts
        for word in words[start:]
    ]
    score, end = max(scored, default=(0, 0))
    return text[end:].lstrip(" ,.!?:;") if score >= 82 else None
