"""What the conversation remembers, and the moves that events and commands share."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

from assistant.conversation.aiming_hints import AimingHints
from assistant.conversation.attention import Attention
from assistant.conversation.bookmark import Bookmark
from assistant.conversation.declaring import Command, Meaning
from assistant.conversation.last_answer import LastAnswer
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.settings import Settings
from model.core.history import History
from model.core.memory_orders import Order

CONFIRM_SECONDS = 20.0
Pending = Command | Order | m.Offer


class State:
    def __init__(self, settings: Settings, interpret: Callable[[str], Meaning]) -> None:
        self.settings, self.screen_reader = settings, m.ScreenReaderState()
        self.interpret = interpret
        self.attention, self.aiming = Attention(settings), AimingHints()
        self.last_answer, self.bookmark = LastAnswer(), Bookmark()
        self.ids = count(1)
        self.now = self.waiting_since = self.last_cue = 0.0
        self.to_confirm: tuple[Pending, float] | None = None
        """What a "yes" would carry out, and until when."""
        self.last_taken: tuple[str, Meaning, History] | None = None
        """A question that a late ending could join, and the history before it."""
        self.ready = self.held = self.undescribed = self.talking = self.unclear = False
        self.on_screen = False
        """What is held is from this computer's screen."""
        self.downloaded: int | None = None
        self.camera_fault = ""
        self.history = History()
        self.job: m.Job | None = None
        self.mode: m.Mode | None = None
        self.waiting: list[m.Say] = []
        self.actions: list[m.Action] = []

    @property
    def speaks_through(self) -> str:
        return "" if self.settings.own_voice else self.screen_reader.name

    @property
    def pending(self) -> Pending | None:
        return self.to_confirm[0] if self.to_confirm and self.now <= self.to_confirm[1] else None

    @property
    def watching(self) -> bool:
        return self.mode is not None and self.mode.kind == "watch"

    @property
    def at_work(self) -> bool:
        """Whether a new request would cancel something that the user wanted."""
        return self.talking or bool(self.waiting) or bool(self.job and self.job.asked)

    def configure(self, settings: Settings, screen_reader: m.ScreenReaderState) -> None:
        self.settings, self.screen_reader = settings, screen_reader
        self.attention.configure(
            settings, bool(self.speaks_through) and not screen_reader.reports_end
        )

    def change(self, **values: Any) -> None:
        self.configure(replace(self.settings, **values), self.screen_reader)
        self.do(m.ChangeSettings(values))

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
        self.do(m.StopSpeech())

    def hush(self) -> None:
        self.waiting = [say for say in self.waiting if say.event in ("error", "ready")]
        self.silence()

    def stop(self) -> None:
        """Ends speech and the job. A mode goes on, so that the user can ask during one."""
        self.hush()
        self.job, self.undescribed = None, False
        self.aiming.rest()
        self.do(m.Cancel())

    def stop_all(self) -> None:
        """A scan outlasts this, or cutting an answer short would lose the sides."""
        self.stop()
        if isinstance(self.pending, m.Offer):
            self.to_confirm = None
        if self.watching:  # it may have been silent anyway
            self.say(m.Say(phrases.STOPPED_WATCHING))
        if self.mode and self.mode.kind != "scan":
            self.mode = None

    def start(self, kind: m.JobKind, question: str = "", **details: Any) -> None:
        self.job = m.Job(next(self.ids), kind, question, self.history, self.mode, **details)
        self.do(self.job)

    def look(
        self, kind: m.JobKind, question: str = "", with_camera: bool = True, **details: Any
    ) -> None:
        self.stop()
        if self.camera_fault and not self.held and with_camera:
            self.say(m.Say(phrases.CANNOT_SEE, "error"))
            return
        if not self.ready:
            self.say(m.Say(self.why_not_ready()))
        self.start(kind, question, **details)
        self.cue_thinking()

    def ask(self, question: str) -> None:
        self.look("question", question)
        self.history = self.history.asking(question)

    def look_at_screen(self, then: str, area: m.Area | None = None) -> None:
        self.look("screen", then, with_camera=False, area=area)

    def press(self, press: m.Press) -> None:
        """It never waits for the models, as the screen may be quite another by then."""
        if self.ready:
            self.look("press", with_camera=False, press=press)
        else:
            self.reply(phrases.TOO_SOON_TO_PRESS)

    def begin(self, kind: m.ModeKind, opening: str = "", target: str = "") -> None:
        if self.camera_fault and kind != "watch":
            self.reply(m.Say(phrases.CANNOT_SEE, "error"))
            return
        self.stop()
        self.hold(False)
        self.mode = m.Mode(next(self.ids), kind, target, self.settings.camera_faces)
        for text in filter(None, (opening, "" if self.ready else self.why_not_ready())):
            self.say(m.Say(text))

    def await_yes(self, pending: Pending) -> None:
        """The answer needs no talk key or wake word."""
        self.to_confirm = pending, self.now + CONFIRM_SECONDS
        self.attention.invite(self.now + CONFIRM_SECONDS / 4)

    def why_not_ready(self) -> str:
        if self.downloaded is None:
            return phrases.STILL_STARTING
        return phrases.STILL_DOWNLOADING.format(percent=self.downloaded)

    def hold_screen(self, opened: m.PictureOpened) -> None:
        """For questions. A watch goes on."""
        mode = self.mode if self.watching else None
        self.hold(True, opened)
        self.mode = mode

    def hold(self, on: bool, opened: m.PictureOpened | None = None) -> None:
        if opened or (self.held and not on):
            self.history = History()
        if opened or self.held != on:
            self.last_answer.view_left()
        self.held, self.mode = on, None
        self.on_screen = opened.origin == "screen" if opened else on and self.on_screen
        self.do(m.Hold(on, opened))

    def invite(self, by_key: bool = False) -> None:
        self.attention.invite(self.now, by_key)
        self.do(m.PlayCue(Cue.LISTENING))

    def cue_thinking(self) -> None:
        self.last_cue = self.now
        self.do(m.PlayCue(Cue.THINKING))
