"""`qc-assistant ask` and `qc-assistant read`: one picture file, one reply."""

import json
from contextlib import closing
from pathlib import Path

from assistant import console
from assistant.events import EventLog
from assistant.settings import Settings
from model.core.answer import Answer
from model.core.pictures import load_picture
from model.reader import Reader


def ask(
    settings: Settings,
    picture: Path,
    words: list[str],
    as_json: bool,
    speak: bool,
    events: Path | None,
) -> int:
    question = _one_breath(words)
    image = load_picture(picture)
    with closing(EventLog(events)) as log:
        answer = Reader(settings, console.note).ask(image, question)
        log.write("answer" if question else "description", **answer.to_json())
        console.result(json.dumps(answer.to_json()) if as_json else answer.text)
        return _speak(settings, answer, log) if speak else 0


def read(settings: Settings, picture: Path, as_json: bool, speak: bool, events: Path | None) -> int:
    image = load_picture(picture)
    with closing(EventLog(events)) as log:
        answer = Reader(settings, console.note).read(image)
        log.write("answer", **answer.to_json())
        if as_json:
            console.result(json.dumps(answer.to_json()))
        else:  # a refusal is not the picture's text, so it stays out of a redirected result
            (console.note if answer.status == "declined" else console.result)(answer.text)
        return _speak(settings, answer, log) if speak else 0


def _one_breath(words: list[str]) -> str:
    """The arguments are either the words of one question, or each a quoted question."""
    given = [word.strip() for word in words if word.strip()]
    if len(given) > 1 and all(" " in one for one in given):
        return " ".join(one if one[-1] in "?.!" else f"{one}?" for one in given)
    return " ".join(given)


def _speak(settings: Settings, answer: Answer, log: EventLog) -> int:
    from assistant.speaking import speaking

    with speaking(settings, log, console.note) as speech:
        speech.say(answer.text, steps=[one.text for one in answer.sentences])
        while not speech.wait(0.2):  # in short waits, or Windows would not deliver Ctrl-C
            pass
        return 1 if speech.broken else 0
