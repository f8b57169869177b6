"""The conversation: a state machine from events to actions, with no input or output of its own.

Rules:
- One job runs at a time. A new request replaces it, and a replaced job is never spoken.
- Nothing is said while the user talks. It waits, and is dropped if they asked for something else.
- A new view is described once, when nothing else is going on, unless it was asked about first.
"""

from dataclasses import replace
from itertools import count

from assistant import messages as m
from assistant.attention import Attention
from assistant.audio.cues import Cue
from assistant.settings import FASTEST, SLOWEST, Settings
from assistant.spoken import spelled
from assistant.utterances import Command, is_filler, parse_command
from model import phrases
from model.answer import Answer

RATE_STEP = 40
THINKING_EVERY = 3.0
QUIT_SECONDS = 20.0
LONGEST_WAIT = 30.0
"""A television can talk for ever. What waits is said after this long, come what may."""
MAX_SPELLED = 80


class Conversation:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._attention = Attention(settings)
        self._ids = count(1)
        self._rate = settings.rate
        self._ready = self._held = self._undescribed = self._sound_on = self._puzzled = False
        self._camera_fault = ""
        self._job: m.Job | None = None
        self._voices = 0
        self._waiting: list[m.Say] = []
        self._waiting_since = self._last_cue = self._now = 0.0
        self._quit_until = -1.0
        self._earlier = self._last_description = ""
        self._last: Answer | None = None
        self._last_is_stale = False
        self._actions: list[m.Action] = []

    def handle(self, event: m.Event, now: float, talking: bool = False) -> list[m.Action]:
        """`talking` is whether the assistant's own speech is playing or queued."""
        self._now, self._actions = now, []
        self._react(event)
        self._advance(talking and m.Hush() not in self._actions)
        return self._actions

    def _react(self, event: m.Event) -> None:
        match event:
            case m.Ready():
                self._become_ready()
            case m.Typed(text):
                self._request(text, typed=True)
            case m.UserStarted():
                self._voices += 1
                if self._settings.headset and self._attention.open_to_all:
                    self._do(m.Hush())
            case m.Heard(text):
                self._voices = max(self._voices - 1, 0)
                self._hear(text)
            case m.StopKey():
                self._attention.withdraw()
                self._stop()
            case m.TalkKey():
                self._talk_key()
            case m.ViewLeft():
                self._leave_view()
            case m.ViewSteady():
                self._leave_view()
                self._undescribed = True
            case m.CameraState(fault):
                self._camera_changed(fault)
            case m.Fault(text, spoken=True):
                self._say(m.Say(text, "error"))
            case m.Fault(text):
                self._do(m.Say(text, "error", aloud=False))
            case m.Notice(text):
                self._say(m.Say(text))
            case m.Done(job, answer) if self._job and job == self._job.id:
                self._finish(self._job, answer)
            case m.Failed(job, text) if self._job and job == self._job.id:
                self._job = None
                self._say(m.Say(text, "error"))

    def _advance(self, talking: bool) -> None:
        """Does whatever has become possible."""
        if self._attention.lapsed(self._now) and not self._voices:
            self._attention.withdraw()
            if self._quit_until < self._now:
                self._say(m.Say(phrases.NOTHING_HEARD))
        if self._attention.wants_sound != self._sound_on:
            self._sound_on = self._attention.wants_sound
            self._do(m.Listen(self._sound_on))
        if self._voices and self._now - self._waiting_since < LONGEST_WAIT:
            return
        self._release(talking)
        if self._job and self._job.kind != "glance":
            if self._now - self._last_cue >= THINKING_EVERY and not self._voices:
                self._cue_thinking()
        elif self._undescribed and self._ready and not (self._job or self._held or self._voices):
            self._undescribed = False
            self._start(m.Job(next(self._ids), "glance"))

    def _release(self, talking: bool) -> None:
        """Says what waits. A description also waits for silence, and for an invited user."""
        waiting, self._waiting, said = self._waiting, [], False
        for say in waiting:
            busy = talking or said or self._attention.invited or self._voices
            if say.unasked and busy:
                self._waiting.append(say)
                continue
            if say.event == "error":
                self._do(m.Play(Cue.FAILURE))
            if say.event in ("description", "hint"):
                self._last_description = say.text
            if say.answer:
                self._last, self._last_is_stale = say.answer, False
            self._do(say)
            said = True

    def _do(self, *actions: m.Action) -> None:
        self._actions.extend(actions)

    def _say(self, say: m.Say) -> None:
        if not self._waiting:
            self._waiting_since = self._now
        self._waiting.append(say)

    def _start(self, job: m.Job) -> None:
        self._job = job
        self._do(job)

    def _cue_thinking(self) -> None:
        self._last_cue = self._now
        self._do(m.Play(Cue.THINKING))

    def _become_ready(self) -> None:
        self._ready = True
        text = phrases.READY
        if self._settings.listening == "push-to-talk":
            text = phrases.READY_TO_PRESS
        elif self._settings.wake_word:
            text = phrases.READY_FOR_WAKE_WORD.format(word=self._settings.wake_word)
        self._do(m.Play(Cue.READY))
        self._say(m.Say(text, "ready"))

    def _hush(self) -> None:
        self._waiting = [say for say in self._waiting if say.event in ("error", "ready")]
        self._do(m.Hush())

    def _stop(self) -> None:
        self._hush()
        self._job, self._undescribed = None, False
        self._do(m.Cancel())

    def _talk_key(self) -> None:
        if self._attention.invited and self._voices:
            self._do(m.Listen(False), m.Listen(True))  # a second press means "I have finished"
        else:
            self._stop()
            self._invite()

    def _invite(self) -> None:
        self._attention.invite(self._now)
        self._do(m.Play(Cue.LISTENING))

    def _leave_view(self) -> None:
        self._undescribed = False
        if self._held:
            return
        self._earlier, self._last_is_stale = "", True
        self._waiting = [_from_earlier(say) for say in self._waiting if not say.unasked]
        if self._job and self._job.kind == "glance":
            self._job = None
            self._do(m.Cancel())

    def _camera_changed(self, fault: str) -> None:
        if bool(fault) != bool(self._camera_fault):
            self._say(m.Say(fault, "error") if fault else m.Say(phrases.CAMERA_BACK))
            self._leave_view()
        self._camera_fault = fault

    def _finish(self, job: m.Job, answer: Answer | None) -> None:
        self._job = None
        if answer is None:
            return
        if job.kind in ("question", "read"):
            self._say(m.Say(answer.text, "answer", answer))
        elif job.kind == "describe":
            self._say(m.Say(answer.text, "description", answer))
        elif answer.text != self._last_description:
            poor = answer.source == "quality"
            self._say(m.Say(answer.text, "hint" if poor else "description", answer, unasked=True))

    def _hear(self, text: str | None) -> None:
        if text is None:
            if self._attention.invited or (self._attention.open_to_all and not self._puzzled):
                self._puzzled = True  # said once, or a noisy room would have it said for ever
                self._attention.withdraw()
                self._say(m.Say(phrases.NOT_UNDERSTOOD))
            elif self._attention.open_to_all:
                self._do(m.Play(Cue.FAILURE))
            return
        meant = self._attention.addressed(text) if text else None
        if meant == "":
            self._hush()
            self._invite()
        elif meant and not is_filler(meant):
            self._request(meant, typed=False)

    def _request(self, text: str, typed: bool) -> None:
        command = parse_command(text)
        confirming, self._quit_until = self._now <= self._quit_until, -1.0
        if command in (Command.YES, Command.NO) and not confirming and not typed:
            return
        self._attention.withdraw()
        self._puzzled = False
        self._do(m.Note(text, typed))
        if confirming and command in (Command.YES, Command.QUIT):
            self._stop()
            self._do(m.Quit())
        elif confirming and command is Command.NO:
            self._reply(phrases.NOT_QUITTING)
        elif command:
            self._obey(command)
        else:
            self._look(m.Job(next(self._ids), "question", text, self._earlier))
            self._earlier = f"{self._earlier[-200:]} {text.rstrip('?')}?".strip()

    def _look(self, job: m.Job) -> None:
        self._stop()
        if self._camera_fault and not self._held:
            self._say(m.Say(phrases.CANNOT_SEE, "error"))
            return
        if not self._ready:
            self._say(m.Say(phrases.STILL_STARTING))
        self._start(job)
        self._cue_thinking()

    def _reply(self, text: str) -> None:
        """Answers a command at once. A question under way carries on."""
        self._do(m.Hush())
        self._say(m.Say(text))

    def _obey(self, command: Command) -> None:
        match command:
            case Command.DESCRIBE:
                self._look(m.Job(next(self._ids), "describe"))
            case Command.READ:
                self._look(m.Job(next(self._ids), "read"))
            case Command.LOOK:
                self._held, self._earlier = False, ""
                self._do(m.Hold(False))
                self._look(m.Job(next(self._ids), "describe"))
            case Command.HOLD if self._camera_fault:
                self._reply(phrases.CANNOT_SEE)
            case Command.HOLD:
                self._held = True
                self._do(m.Hold(True))
                self._reply(phrases.HOLDING)
            case Command.REPEAT | Command.SPELL:
                self._reply(self._again(spell=command is Command.SPELL))
            case Command.FASTER:
                self._change_rate(RATE_STEP, phrases.FASTER, phrases.FASTEST)
            case Command.SLOWER:
                self._change_rate(-RATE_STEP, phrases.SLOWER, phrases.SLOWEST)
            case Command.STOP:
                self._stop()
            case Command.STOP_LISTENING:
                self._attention.paused = True
                self._reply(phrases.NOT_LISTENING)
            case Command.START_LISTENING:
                self._attention.paused = False
                self._reply(phrases.LISTENING)
                self._do(m.Play(Cue.LISTENING))
            case Command.QUIT:
                self._stop()
                self._quit_until = self._now + QUIT_SECONDS
                self._attention.invite(self._now + QUIT_SECONDS / 4)
                self._reply(phrases.CONFIRM_QUIT)
            case _:
                self._reply(phrases.HELP)

    def _again(self, spell: bool) -> str:
        if self._last is None:
            return phrases.NOTHING_TO_REPEAT
        text = self._last.text
        if spell:
            text = spelled((self._last.value or text.rstrip("."))[:MAX_SPELLED])
            if self._last.status == "unsure":
                text = phrases.NOT_SURE.format(clause=text)
        stale = self._last_is_stale and bool(self._last.evidence)
        return phrases.from_earlier(text) if stale else text

    def _change_rate(self, step: int, changed: str, at_limit: str) -> None:
        rate = min(max(self._rate + step, SLOWEST), FASTEST)
        self._reply(changed if rate != self._rate else at_limit)
        self._rate = rate
        self._do(m.SetRate(rate))


def _from_earlier(say: m.Say) -> m.Say:
    """An answer that had to wait may outlive its view."""
    if say.answer is None or not say.answer.evidence:
        return say
    answer = replace(say.answer, text=phrases.from_earlier(say.text))
    return replace(say, text=answer.text, answer=answer)
