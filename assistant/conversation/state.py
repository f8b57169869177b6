"""What the conversation remembers, and the moves that events and commands share."""

from dataclasses import replace
from itertools import count
from typing import Any, Literal

from assistant import messages as m
from assistant.audio.cues import Cue
from assistant.conversation.attention import Attention
from assistant.conversation.coach import Coach
from assistant.conversation.document import Document
from assistant.conversation.recall import Recall
from assistant.settings import Settings
from model.core import phrases


class State:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.reader = settings, m.ReaderState()
        self.attention, self.coach = Attention(settings), Coach()
        self.recall, self.document = Recall(), Document()
        self.ids = count(1)
        self.now = self.waiting_since = self.last_cue = 0.0
        self.quit_until = -1.0
        self.ready = self.held = self.undescribed = self.talking = False
        self.downloaded: int | None = None
        self.camera_fault = ""
        self.earlier = ""
        """The last questions about this view, for "and for children?"."""
        self.job: m.Job | None = None
        self.watch: m.Watch | None = None
        self.waiting: list[m.Say] = []
        self.actions: list[m.Action] = []

    @property
    def speaks_through(self) -> str:
        return "" if self.settings.own_voice else self.reader.name

    def configure(self, settings: Settings, reader: m.ReaderState) -> None:
        self.settings, self.reader = settings, reader
        self.attention.configure(settings, bool(self.speaks_through) and not reader.reports_end)

    def change(self, **values: Any) -> None:
        self.configure(replace(self.settings, **values), self.reader)
        self.do(m.Change(values))

    def do(self, *actions: m.Action) -> None:
        self.actions.extend(actions)

    def say(self, say: m.Say) -> None:
        if not self.waiting:
            self.waiting_since = self.now
        self.waiting.append(say)

    def reply(self, say: str | m.Say) -> None:
        """Answers a command at once. A question under way carries on."""
        self.silence()
        self.say(m.Say(say) if isinstance(say, str) else say)

    def silence(self) -> None:
        self.talking = False
        self.do(m.Hush())

    def hush(self) -> None:
        self.waiting = [say for say in self.waiting if say.event in ("error", "ready")]
        self.silence()

    def stop(self) -> None:
        """Ends speech and the job. A watch goes on, so that the user can ask during one."""
        self.hush()
        self.job, self.undescribed = None, False
        self.coach.rest()
        self.do(m.Cancel())

    def start(
        self, kind: Literal["question", "describe", "read", "glance", "watch"], question: str = ""
    ) -> None:
        self.job = m.Job(next(self.ids), kind, question, self.earlier, self.watch)
        self.do(self.job)

    def look(self, kind: Literal["question", "describe", "read"], question: str = "") -> None:
        self.stop()
        if self.camera_fault and not self.held:
            self.say(m.Say(phrases.CANNOT_SEE, "error"))
            return
        if not self.ready:
            self.say(m.Say(self.why_not_ready()))
        self.start(kind, question)
        self.cue_thinking()

    def why_not_ready(self) -> str:
        if self.downloaded is None:
            return phrases.STILL_STARTING
        return phrases.STILL_DOWNLOADING.format(percent=self.downloaded)

    def hold(self, on: bool, opened: m.Opened | None = None) -> None:
        if opened or (self.held and not on):
            self.earlier = ""
            self.recall.view_left()
        self.held, self.watch = on, None
        self.do(m.Hold(on, opened))

    def invite(self) -> None:
        self.attention.invite(self.now)
        self.do(m.Play(Cue.LISTENING))

    def cue_thinking(self) -> None:
        self.last_cue = self.now
        self.do(m.Play(Cue.THINKING))
