"""`qc-assistant read`: all the text of one picture file."""

import json
from contextlib import closing

from assistant.commands.arguments import Invocation
from assistant.commands.ask import speak
from assistant.core import console
from assistant.core.event_log import EventLog
from model.core.pictures import load_picture
from model.reader import Reader


def run(call: Invocation) -> int:
    given, image = call.given, load_picture(call.given.picture)
    with closing(EventLog(given.events)) as log:
        answer = Reader(call.settings, console.note).read(image)
        log.write("answer", **answer.to_json())
        if given.json:
            console.result(json.dumps(answer.to_json()))
        else:  # a refusal is not the picture's text, so it stays out of a redirected result
            (console.note if answer.status == "declined" else console.result)(answer.text)
        return speak(call.settings, answer, log) if given.speak else 0
