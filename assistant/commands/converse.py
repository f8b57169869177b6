"""`qc-assistant --camera 0`. It speaks before it imports anything slow."""

import queue
from contextlib import ExitStack, closing
from pathlib import Path

from assistant import keyboard
from assistant.audio.cues import Cue
from assistant.events import EventLog
from assistant.messages import Fault, Message
from assistant.settings import Loaded, Settings, SettingsFile
from assistant.speaking import speaking
from assistant.speech import Priority
from assistant.window.link import Window
from model.core import phrases
from model.core.errors import InputError

LAST_WORDS_SECONDS = 12.0


def run(
    settings: Settings,
    store: SettingsFile,
    loaded: Loaded,
    events_path: Path | None,
    with_window: bool,
) -> int:
    inbox: queue.Queue[Message | BaseException] = queue.Queue()
    with ExitStack() as stack:
        events = stack.enter_context(closing(EventLog(events_path)))
        speech = stack.enter_context(
            speaking(settings, events, lambda text: inbox.put(Fault(text, spoken=False)), inbox.put)
        )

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
            with closing(Window(settings, inbox.put, with_window)) as window:
                from assistant.app import App

                with (
                    keyboard.single_keys(),
                    closing(App(settings, store, speech, window, events, inbox)) as app,
                ):
                    app.run()
        except InputError as error:
            reason = phrases.without_folders(error)
            last_words(phrases.CANNOT_START.format(reason=reason), "error")
            raise
        except Exception:
            last_words(phrases.CRASHED, "error")
            raise
        last_words(phrases.GOODBYE, "notice")
    return 0
