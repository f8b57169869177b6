"""Builds the speech queue, with the voice, speaker and screen reader that the settings choose."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from assistant.audio.player import Player
from assistant.audio.voice import Voice
from assistant.events import EventLog
from assistant.messages import Event, ReaderState, Tick
from assistant.screen_reader.link import ScreenReader
from assistant.settings import Settings
from assistant.speech import Speech


@contextmanager
def speaking(
    settings: Settings,
    events: EventLog,
    on_fault: Callable[[str], None],
    post: Callable[[Event], None] = lambda _: None,
) -> Iterator[Speech]:
    voice, player = Voice(settings.voice), Player(settings.speaker)
    with (
        closing(ScreenReader(lambda *state: post(ReaderState(*state)))) as reader,
        closing(
            Speech(voice, player, settings.rate, events, on_fault, lambda: post(Tick()), reader)
        ) as speech,
    ):
        speech.own_voice = settings.own_voice
        yield speech
