"""Decides which speech is meant for the assistant."""

import math
from collections.abc import Callable

from assistant.conversation.grammar import Command, after_wake_word
from assistant.core.settings import Settings

INVITATION_SECONDS = 10.0
COMPANY_SECONDS = 20.0
NOTHING_IGNORED = -math.inf, ""


class Attention:
    """The talk key, or the wake word on its own, invites one utterance whatever the mode."""

    def __init__(self, settings: Settings) -> None:
        self.configure(settings, untimed_speech=False)
        self._invited_until: float | None = None
        self.paused = False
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

    def invite(self, now: float) -> None:
        self._invited_until = now + INVITATION_SECONDS

    def withdraw(self) -> None:
        self._invited_until = None

    def lapsed(self, now: float) -> bool:
        return self._invited_until is not None and now > self._invited_until

    def addressed(self, text: str, command_in: Callable[[str], Command | None]) -> str | None:
        """The words meant for us: empty for the wake word alone, None for other people's talk."""
        rest = after_wake_word(text, self._wake_word) if self._wake_word else None
        if rest is None and not self.invited and self._wake_word:
            return None
        text = text if rest is None else rest
        if self.paused and not self.invited and command_in(text) is not Command.START_LISTENING:
            return None
        return text
