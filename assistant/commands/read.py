"""`qc-assistant read`: all the text of one picture file."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import closing

from assistant.commands.arguments import Invocation
from assistant.commands.ask import speak
from assistant.core import console
from assistant.core.event_log import EventLog
from model.answering.pages.document import bound
from model.core.answer import Answer
from model.core.documents import open_document
from model.reader import Reader


def run(call: Invocation) -> int:
    given = call.given
    several = len(open_document(given.picture)) > 1
    with closing(EventLog(given.events)) as log:

        def shown() -> Iterator[Answer]:
            """Each page is printed and heard while the next is read."""
            read = []
            for answer in Reader(call.settings, console.note).read_pages(given.picture):
                log.write("answer", **answer.to_json())
                if given.json:
                    read.append(answer)
                elif answer.status == "declined" and not several:
                    console.note(answer.text)  # it is not the picture's text
                else:
                    console.result(answer.text + "\n" * answer.pages_follow)
                yield answer
            if given.json:
                console.result(json.dumps(bound(read).to_json()))

        if given.speak:
            return speak(call.settings, shown(), log)
        deque(shown(), maxlen=0)
        return 0
