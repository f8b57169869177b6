"""Turns events into actions.

Rules:
- One job runs at a time. A new request replaces it, and a replaced job is never spoken.
- Nothing is said while the user talks. It waits, and is dropped if they asked for something else.
- A voice pauses our speech, which goes on if that was not for us.
- A new view is described once, when nothing else is going on, unless it was asked about first.
- A mode takes a step whenever no other job runs. Views are not described meanwhile.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from assistant.conversation import dispatch, overhearing, screen_events
from assistant.conversation.meaning import Interpreter
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.settings import Settings
from model.core.answer import Answer
from model.core.history import History
from model.core.memory_orders import Order, spoken_name
from model.core.scene import Box

THINKING_EVERY = 3.0
LONGEST_WAIT, WAIT_IN_COMPANY = 12.0, 1.0
"""A television can talk for ever. What waits is said after this long, come what may."""
MAX_BACKLOG = 4
"""Live reading stops looking while this many readings wait to be heard."""


class Status(NamedTuple):
    """What a window shows of the conversation."""

    text: str
    held: bool
    boxes: tuple[Box, ...]


class Conversation:
    def __init__(self, settings: Settings, interpret: Interpreter | None = None) -> None:
        self._interpret = interpret or Interpreter()
        self._state = State(settings, self._interpret)
        self._interpret.hears_late_endings = self._state.attention.hands_free
        self._sound_on = self._paused = False
        self._voices = 0
        self._last_description = ""

    def handle(self, event: m.Event, now: float, talking: bool = False) -> list[m.Action]:
        """`talking` is whether the assistant's own speech is playing or queued."""
        state = self._state
        state.now, state.talking, state.actions = now, talking, []
        if not talking and not state.waiting:
            state.bookmark.speech_ended()
        self._react(event)
        self._advance()
        self._interpret.hears_late_endings = state.attention.hands_free
        self._interpret.on_screen = state.on_screen
        return state.actions

    @property
    def attentive(self) -> bool:
        """Whether a voice that begins now is likely to be the user's, talking to us."""
        state = self._state
        company = state.attention.in_company(state.now) or state.watching  # a film talks too
        alone = state.attention.invited or not company
        return state.attention.open_to_all and alone

    @property
    def status(self) -> Status:
        state, attention = self._state, self._state.attention
        if not state.ready:
            doing = "starting" if state.downloaded is None else "downloading"
        elif state.job and state.job.asked:
            doing = "thinking"
        elif attention.paused and not attention.invited:
            doing = "paused"
        else:
            doing = "listening" if attention.wants_sound else "waiting"
        names = [doing, *([state.mode.kind] if state.mode else ["held"] * state.held)]
        text = ". ".join(phrases.STATES[name].format(percent=state.downloaded) for name in names)
        return Status(text, state.held, state.last_answer.boxes)

    def _react(self, event: m.Event) -> None:
        state, job = self._state, self._state.job
        match event:
            case m.Ready(hot_key):
                self._become_ready(hot_key)
            case m.Downloading(percent):
                state.downloaded = percent
            case m.Configured(settings):
                self._reconfigure(settings, state.screen_reader)
            case m.ScreenReaderState():
                self._reconfigure(state.settings, event)
            case m.Typed(text):
                state.unclear, state.last_taken = False, None
                dispatch.request(state, text, state.interpret(text).command, typed=True)
            case m.UserStarted():
                self._voices += 1
                if state.talking and self.attentive and not self._paused:
                    self._paused = True
                    state.do(m.PauseSpeech(True))
            case m.Heard():
                self._voices = max(self._voices - 1, 0)
                overhearing.hear(state, event)
            case m.StopKey():
                state.attention.withdraw()
                state.stop_all()
            case m.TalkKey(by_request):
                self._talk_key(by_request)
            case m.ScreenEvent():
                screen_events.react(state, event)
            case m.ViewLeft() | m.ViewSteady():
                self._leave_view(steady=isinstance(event, m.ViewSteady))
            case m.AimJudged() if not event.job or (job and event.job == job.id):
                state.aiming.judged(event, state.now)
            case m.PictureOpened():
                state.hold(True, event)
                state.look(event.then)
            case m.SentenceReached():
                state.bookmark.reached(event)
            case m.CameraState(fault):
                self._camera_changed(fault)
            case m.Fault(text, spoken=True):
                state.say(m.Say(text, "error"))
            case m.Fault(text):
                state.do(m.Say(text, "error", aloud=False))
            case m.Notice(text):
                state.say(m.Say(text))
            case m.SentenceReady() if job and event.job == job.id:
                state.last_cue = math.inf  # speech shows that work is going on
                state.say(m.Say(event.text, "partial"))
            case m.JobDone() if job and event.job == job.id:
                state.job, state.mode = None, None if event.ends_mode else state.mode
                if event.out_of_view:
                    state.last_answer.view_left()
                if event.seen:
                    screen_events.take_in(state, event.seen, event.answer)
                elif job.kind == "recall":
                    state.say(state.last_answer.recalled(job.question))
                elif event.answer:
                    self._finish(job, event.answer, event.heard)
            case m.JobFailed() if job and event.job == job.id:
                state.job, state.mode = None, state.mode if job.asked else None
                state.say(m.Say(event.text, "error"))

    def _advance(self) -> None:
        """Does whatever has become possible."""
        state, attention = self._state, self._state.attention
        if isinstance(offer := state.pending, m.Offer) and attention.invited and state.talking:
            state.await_yes(offer)  # the time to answer starts when the question ends
        if attention.lapsed(state.now) and not self._voices:
            attention.withdraw()
            if not state.to_confirm or state.to_confirm[1] < state.now:
                state.say(m.Say(phrases.NOTHING_HEARD))
        if attention.wants_sound != self._sound_on:
            self._sound_on = attention.wants_sound
            state.do(m.Listen(self._sound_on))
        if self._paused and not self._voices:
            self._paused = False
            state.do(m.PauseSpeech(False))
        longest = WAIT_IN_COMPANY if attention.in_company(state.now) else LONGEST_WAIT
        if self._is_spoken_to and state.now - state.waiting_since < longest:
            return
        self._release()
        if state.job and state.job.asked:
            due = state.now - state.last_cue >= THINKING_EVERY
            if due and not self._voices and state.downloaded is None:
                state.cue_thinking()
        elif state.ready and not state.job and state.watching:
            state.start("step")
        elif state.ready and not (state.job or state.held or self._voices or state.camera_fault):
            self._look_unasked()

    @property
    def _is_spoken_to(self) -> bool:
        """Subtitles do not wait for the film's own voices to end."""
        return bool(self._voices) and (self._state.attention.invited or not self._state.watching)

    def _look_unasked(self) -> None:
        state = self._state
        if state.mode:
            state.undescribed = False
            if len(state.waiting) < MAX_BACKLOG:
                state.start("step")
        elif state.undescribed or state.aiming.wants_another_look(state.now):
            state.undescribed = False
            state.start("glance")

    def _release(self) -> None:
        """Says what waits. What nobody asked for also waits for silence, and an invited user."""
        state = self._state
        waiting, state.waiting = state.waiting, []
        busy = state.talking or state.attention.invited or self._is_spoken_to
        if not busy and all(say.unasked for say in waiting) and (hint := self._hint()):
            state.do(hint)
            busy = isinstance(hint, m.Say)
        for say in waiting:
            if busy and (say.unasked or say.live):
                state.waiting.append(say)
                continue
            if say.event == "error":
                state.do(m.PlayCue(Cue.FAILURE))
            if say.event == "description":
                self._last_description = say.text
            if say.answer:
                state.last_answer.keep(say.answer)
            state.do(say)
            busy = True

    def _hint(self) -> m.Say | m.PlayCue | None:
        state = self._state
        if not state.ready or state.held or state.mode or (state.job and state.job.asked):
            return None
        hint = state.aiming.hint(state.settings, state.now)
        if isinstance(hint, m.Say) and hint.answer and hint.answer.status == "declined":
            self._last_description = ""  # once the aim is mended, the user wants to hear it again
        return hint

    def _become_ready(self, hot_key: str) -> None:
        state = self._state
        state.ready, text = True, phrases.READY
        if not state.attention.hands_free:
            chosen = state.settings.listening == "push-to-talk"
            wording = phrases.READY_TO_PRESS if chosen else phrases.READY_WITH_READER
            text = wording.format(name=state.speaks_through)
            text += f" {phrases.FROM_ANY_PROGRAM.format(keys=hot_key)}" if hot_key else ""
            text += self._why_not_hands_free()
        elif state.settings.wake_word:
            text = phrases.READY_FOR_WAKE_WORD.format(word=state.settings.wake_word)
        state.do(m.PlayCue(Cue.READY))
        state.say(m.Say(text, "ready"))

    def _why_not_hands_free(self) -> str:
        """Nothing, if the user chose to press a key."""
        chosen = self._state.settings.listening == "push-to-talk"
        return "" if chosen else phrases.why_not_hands_free(self._state.speaks_through)

    def _reconfigure(self, settings: Settings, screen_reader: m.ScreenReaderState) -> None:
        state = self._state
        through, hands_free = state.speaks_through, state.attention.hands_free
        state.configure(settings, screen_reader)
        news = []
        if state.speaks_through != through:
            wording = phrases.READER_STARTED if state.speaks_through else phrases.READER_ENDED
            news.append(wording.format(name=state.speaks_through))
        if state.attention.hands_free != hands_free:
            lost = phrases.PRESS_TO_TALK + self._why_not_hands_free()
            news.append(lost if hands_free else phrases.LISTENING)
        if news and state.ready:
            state.say(m.Say(" ".join(news)))

    def _talk_key(self, by_request: bool) -> None:
        state = self._state
        if state.downloaded is not None:
            state.reply(state.why_not_ready())
        elif state.attention.invited and self._voices:
            state.do(m.Listen(False), m.Listen(True))  # a second press means "I have finished"
        else:
            state.stop()
            state.invite(by_key=not by_request)

    def _leave_view(self, steady: bool = False) -> None:
        state = self._state
        state.undescribed = steady
        if state.held:
            return
        state.aiming.view_changed(steady)
        state.last_answer.view_left()
        state.bookmark.view_left()
        state.waiting = [_from_earlier(say) for say in state.waiting if not say.unasked]
        if not state.mode:
            state.history = History()
        if state.job and state.job.kind == "glance":
            state.job = None
            state.do(m.Cancel())

    def _camera_changed(self, fault: str) -> None:
        state = self._state
        if bool(fault) != bool(state.camera_fault):
            state.say(m.Say(fault, "error") if fault else m.Say(phrases.CAMERA_BACK))
            self._leave_view()
        if (
            fault and state.mode and not state.watching
        ):  # anything may be swapped while the camera is away
            state.mode = replace(state.mode, id=next(state.ids))
        state.camera_fault = fault

    def _finish(self, job: m.Job, answer: Answer, heard: str) -> None:
        state = self._state
        if job.kind == "question" and not answer.sentences:
            state.history = state.history.answered(job.question, answer.text)
        if answer.sentences:
            state.say(state.bookmark.open(answer))
        elif job.kind == "ask_to_forget" and answer.status == "answered":
            state.await_yes(Order("forget", answer.value))
            name = spoken_name(answer.value)
            state.say(m.Say(phrases.CONFIRM_FORGET.format(name=name)))
        elif job.kind == "describe":
            state.say(m.Say(answer.text, "description", answer))
        elif job.kind != "glance":
            live = job.kind == "step" and bool(job.mode and job.mode.kind == "live")
            state.say(m.Say(answer.text, "answer", answer, live=live, heard=heard))
        elif answer.text != self._last_description:
            state.waiting = [say for say in state.waiting if not say.unasked]
            state.say(m.Say(answer.text, "description", answer, unasked=True))


def _from_earlier(say: m.Say) -> m.Say:
    """An answer that had to wait may outlive its view."""
    if say.answer is None or not say.answer.evidence or say.live:
        return say
    answer = say.answer.from_earlier()
    return replace(say, text=answer.text, answer=answer)
