"""`qc-assistant ask`: one picture file, one reply."""

import json
from contextlib import closing

from assistant.commands.arguments import Invocation
from assistant.core import console
from assistant.core.event_log import EventLog
from assistant.core.settings import Settings
from model.core.answer import Answer
from model.core.pictures import load_picture
from model.reader import Reader


def run(call: Invocation) -> int:
    given = call.given
    question, image = _one_breath(given.question), load_picture(given.picture)
    with closing(EventLog(given.events)) as log:
        answer = Reader(call.settings, console.note).ask(image, question)
        log.write("answer" if question else "description", **answer.to_json())
        console.result(json.dumps(answer.to_json()) if given.json else answer.text)
        return speak(call.settings, answer, log) if given.speak else 0


def _one_breath(words: list[str]) -> str:
    """The arguments are either the words of one question, or each a quoted question."""
    given = [word.strip() for word in words if word.strip()]
    if len(given) > 1 and all(" " in one for one in given):
        return " ".join(one if one[-1] in "?.!" else f"{one}?" for one in given)
    return " ".join(given)


def speak(settings: Settings, answer: Answer, log: EventLog) -> int:
    from assistant.speech.speech_queue import open_speech

    with open_speech(settings, log, console.note) as speech:
        speech.say(answer.text, steps=[one.text for one in answer.sentences])
        while not speech.wait(0.2):  # in short waits, or Windows would not deliver Ctrl-C
            pass
        return 1 if speech.broken else 0
