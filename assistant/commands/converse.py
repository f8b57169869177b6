"""`qc-assistant --camera 0`. It speaks before it imports anything slow."""

import gc
import queue
import sys
import threading
from contextlib import ExitStack, closing

from assistant.commands.arguments import Invocation
from assistant.core import console, phrases
from assistant.core.cues import Cue
from assistant.core.event_log import EventLog
from assistant.core.messages import Fault, Message, Priority
from assistant.devices import keyboard
from assistant.devices.mailbox import Mailbox
from assistant.speech.speech_queue import open_speech
from assistant.window.link import Window
from model.core.errors import InputError
from model.core.phrases import listed

LAST_WORDS_SECONDS = 12.0


def run(call: Invocation) -> int:
    given, settings, store, loaded = call
    inbox: queue.Queue[Message | BaseException] = queue.Queue()
    with ExitStack() as stack:
        mailbox = stack.enter_context(closing(Mailbox()))
        if given.single and mailbox.hand_over():
            console.note(phrases.ALREADY_RUNNING)
            return 0
        events = stack.enter_context(
            closing(EventLog(given.events, lambda text: inbox.put(Fault(text))))
        )
        speech = stack.enter_context(
            open_speech(
                settings, events, lambda text: inbox.put(Fault(text, spoken=False)), inbox.put
            )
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
        threading.Thread(target=mailbox.serve, args=(inbox.put,), daemon=True).start()
        if loaded.problem:
            names = listed(loaded.bad_names)
            partly = phrases.SETTINGS_PARTLY_BROKEN.format(names=names)
            shut = loaded.keeps_microphone_shut and settings.listening == "push-to-talk"
            fault = partly if names else phrases.SETTINGS_BROKEN
            inbox.put(Fault(fault + phrases.MICROPHONE_SHUT * shut))
        try:
            with closing(Window(settings, inbox.put, not given.no_window)) as window:
                gc.set_threshold(50_000)  # imports make millions of objects, and none is garbage
                sys.setswitchinterval(0.001)  # so that an import holds up no sound or network
                from assistant.app.wiring import App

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
