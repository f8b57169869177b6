"""`qc-assistant ask`: one picture file, one reply."""

import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from assistant.app.keeping import keep
from assistant.commands.arguments import Invocation
from assistant.conversation.commands.reading import copy_answer, copy_text, save_answer, save_text
from assistant.conversation.declaring import Command
from assistant.conversation.grammar import parse_command
from assistant.core import console
from assistant.core.event_log import EventLog
from assistant.core.settings import Settings
from model.core.answer import Answer
from model.core.documents import open_document
from model.reader import Reader

_KEEPING: dict[Command | None, str] = {
    copy_answer: "copy",
    copy_text: "copy",
    save_answer: "save",
    save_text: "save",
}


def run(call: Invocation) -> int:
    given = call.given
    question = _one_breath(given.question)
    open_document(given.picture)  # a bad file is refused before any model loads
    with closing(EventLog(given.events)) as log:
        answer = reply(Reader(call.settings, console.note), given.picture, question)
        log.write("answer" if question else "description", **answer.to_json())
        console.result(json.dumps(answer.to_json()) if given.json else answer.text)
        return speak(call.settings, [answer], log) if given.speak else 0


def reply(reader: Reader, picture: Path, question: str) -> Answer:
    """With no earlier answer, "copy that" and "save this" can only mean all the text."""
    if how := _KEEPING.get(parse_command(question)):
        read = reader.read(picture)
        return (
            read
            if read.status == "declined"
            else replace(keep(how, read.text), seconds=read.seconds)
        )
    return reader.ask(picture, question)


def _one_breath(words: list[str]) -> str:
    """The arguments are either the words of one question, or each a quoted question."""
    given = [word.strip() for word in words if word.strip()]
    if len(given) > 1 and all(" " in one for one in given):
        return " ".join(one if one[-1] in "?.!" else f"{one}?" for one in given)
    return " ".join(given)


def speak(settings: Settings, answers: Iterable[Answer], log: EventLog) -> int:
    from assistant.speech.speech_queue import open_speech

    with open_speech(settings, log, console.note) as speech:
        for answer in answers:
            speech.say(answer.text, steps=[one.text for one in answer.sentences])
        while not speech.wait(0.2):  # in short waits, or Windows would not deliver Ctrl-C
            pass
        return 1 if speech.broken else 0
