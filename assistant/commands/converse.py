"""`qc-assistant --camera 0`. It speaks before it imports anything slow."""

import queue
import re
from contextlib import ExitStack, closing
from pathlib import Path

from assistant import keyboard
from assistant.audio.cues import Cue
from assistant.audio.player import Player
from assistant.audio.voice import Voice
from assistant.events import EventLog
from assistant.messages import Event, Fault, Tick
from assistant.settings import Loaded, Settings, SettingsFile
from assistant.speech import Priority, Speech
from model import phrases
from model.errors import InputError

LAST_WORDS_SECONDS = 12.0


def run(settings: Settings, store: SettingsFile, loaded: Loaded, events_path: Path | None) -> int:
    inbox: queue.Queue[Event | BaseException] = queue.Queue()
    with ExitStack() as stack:
        events = stack.enter_context(closing(EventLog(events_path)))
        speech = Speech(
            Voice(settings.voice),
            Player(settings.speaker),
            settings.rate,
            events,
            on_fault=lambda text: inbox.put(Fault(text, spoken=False)),
            on_quiet=lambda: inbox.put(Tick()),
        )
        stack.callback(speech.close)

        def announce(text: str, event: str = "notice") -> None:
            identity = speech.next_id()
            events.write(event, text, id=identity)
            speech.say(text, Priority.ERROR if event == "error" else Priority.ANSWER, identity)

        def last_words(text: str, event: str) -> None:
            speech.stop(errors_too=True)
            if event == "error":
                speech.cue(Cue.FAILURE)
            announce(text, event)
            speech.wait(LAST_WORDS_SECONDS)

        announce(phrases.STARTING)
        if loaded.problem:
            names = phrases.listed(loaded.bad_names)
            partly = phrases.SETTINGS_PARTLY_BROKEN.format(names=names)
            inbox.put(Fault(partly if names else phrases.SETTINGS_BROKEN))
        try:
            _converse(settings, store, speech, events, inbox)
        except InputError as error:
            reason = re.sub(r"\S*[/\\]", "", str(error))  # a file's name, without its folders
            last_words(phrases.CANNOT_START.format(reason=reason), "error")
            raise
        except Exception:
            last_words(phrases.CRASHED, "error")
            raise
        last_words(phrases.GOODBYE, "notice")
    return 0


def _converse(
    settings: Settings,
    store: SettingsFile,
    speech: Speech,
    events: EventLog,
    inbox: "queue.Queue[Event | BaseException]",
) -> None:
    from assistant.app import App
    from assistant.sight.sources import source_for

    source = source_for(settings.camera)
    with (
        keyboard.single_keys(),
        closing(App(settings, store, source, speech, events, inbox)) as app,
    ):
        app.run()
