"""Drives the conversation's state machine with no devices, on a clock of its own."""

from assistant.conversation.machine import Conversation
from assistant.conversation.meaning import Interpreter
from assistant.core import messages as m
from assistant.core.settings import Settings
from model.core.answer import Answer, Evidence
from model.core.scene import Box

PRINT = (Evidence("EXP 11/2028", Box(0, 0, 1, 1), 1.0),)
EXPIRY = Answer("The expiry date is 11/2028.", "answered", "ocr", PRINT, value="11/2028")
BOTTLE = Answer("A bottle.", "answered", "vlm")


class Talk:
    def __init__(self, model=None, **settings):
        self.conversation = Conversation(Settings(**settings), Interpreter(model))
        self.now, self.talking = 0.0, False
        self.job = None
        self.send(m.Ready())

    def send(self, *events):
        self.actions = []
        for event in events:
            self.actions += self.conversation.handle(event, self.now, self.talking)
        self.job = next(reversed(self.jobs), self.job)
        return self

    def hear(self, text, **how):
        return self.send(m.UserStarted(), m.Heard(text, **how))

    def finish(self, answer):
        return self.send(m.JobDone(self.job.id, answer))

    def recall(self, text, out_of_view=False):
        """Lets the view be checked, if that is asked for."""
        if self.hear(text).jobs:
            self.send(m.JobDone(self.job.id, None, out_of_view=out_of_view))
        return self

    def wait(self, seconds):
        self.now += seconds
        return self.send(m.Tick())

    @property
    def jobs(self):
        return [action for action in self.actions if isinstance(action, m.Job)]

    @property
    def said(self):
        return [action.text for action in self.actions if isinstance(action, m.Say)]
