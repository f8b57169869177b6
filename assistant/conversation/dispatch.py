"""Carries out what the user said or typed: a command, a search or a question."""

from typing import Literal

from assistant.conversation.grammar import Command, parse_page, parse_search
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.settings import FASTEST, SLOWEST
from model.core.history import History
from model.core.memory_orders import Order, parse_order

RATE_STEP = 40
CONFIRM_SECONDS = 20.0
_HINTS = {Command.HINTS_ON: "words", Command.HINT_TONES: "tones", Command.HINTS_OFF: "off"}
_JUMPS: dict[Command, tuple[Literal["heading", "paragraph"], int]] = {
    Command.NEXT_HEADING: ("heading", 1),
    Command.PREVIOUS_HEADING: ("heading", -1),
    Command.NEXT_PARAGRAPH: ("paragraph", 1),
    Command.PREVIOUS_PARAGRAPH: ("paragraph", -1),
}
_FACING = {Command.FACES_ME: "towards", Command.FACES_AWAY: "away"}
LASTING = (Command.FASTER, Command.SLOWER, Command.UNDO, Command.STOP_LISTENING, *_HINTS, *_FACING)
"""What these change outlasts the moment, so while others are talking they are asked about first."""


def request(state: State, text: str, command: Command | None, typed: bool) -> None:
    (pending, until), state.to_confirm = state.to_confirm or (None, 0.0), None
    pending = pending if state.now <= until else None
    if command in (Command.YES, Command.NO) and not pending and not typed:
        return
    state.attention.withdraw()
    state.do(m.ShowRequest(text, typed))
    if pending is Command.QUIT and command in (Command.YES, Command.QUIT):
        state.stop()
        state.do(m.Quit())
    elif isinstance(pending, Order) and command is Command.YES:
        state.look("forget", pending.name, with_camera=False)
    elif isinstance(pending, Command) and command is Command.YES:
        _obey(state, pending)
    elif pending and command is Command.NO:
        state.reply(phrases.NOT_QUITTING)
    elif command:
        _obey(state, command)
    elif (page := parse_page(text)) is not None:
        state.look("page", str(page), with_camera=False)
    elif order := parse_order(text):
        asks_first = order.verb == "forget" and not typed  # it may have been said to someone else
        kind: m.JobKind = "ask_to_forget" if asks_first else "question"
        state.look(kind, text, with_camera=order.verb == "remember")
    elif (target := parse_search(text)) and not state.held:
        name = target[:1].lower() + target[1:]
        name = f"your {name[3:]}" if name.startswith("my ") else name
        _start_mode(state, "find", phrases.FINDING.format(name=name), name)
    else:
        _ask(state, text)


def _ask(state: State, question: str) -> None:
    state.look("question", question)
    state.history = state.history.asking(question)


def ask_first(state: State, text: str, command: Command) -> None:
    """It waits its turn, and cuts nothing short. The same command again is as good as a yes."""
    if state.to_confirm and state.to_confirm[0] is command and state.now <= state.to_confirm[1]:
        request(state, text, command, typed=False)
    else:
        state.to_confirm = command, state.now + CONFIRM_SECONDS
        state.say(m.Say(phrases.CONFIRM_CHANGE.format(text=text.rstrip(".?!"))))


def await_yes(state: State, pending: Command | Order) -> None:
    """The answer needs no talk key or wake word."""
    state.to_confirm = pending, state.now + CONFIRM_SECONDS
    state.attention.invite(state.now + CONFIRM_SECONDS / 4)


def stop(state: State) -> None:
    """A scan outlasts this, or cutting an answer short would lose the sides."""
    state.stop()
    if state.mode and state.mode.kind != "scan":
        state.mode = None


def _obey(state: State, command: Command) -> None:
    match command:
        case Command.DESCRIBE:
            state.look("describe")
        case Command.READ:
            state.look("read")
        case Command.LOOK:
            state.hold(False)
            state.history = History()
            state.look("describe")
        case Command.HOLD if state.camera_fault and not state.held:
            state.reply(phrases.CANNOT_SEE)
        case Command.HOLD:
            state.hold(True)
            state.reply(phrases.HOLDING)
        case Command.SCREEN | Command.READ_SCREEN:
            state.stop()
            state.do(m.LookAtScreen("describe" if command is Command.SCREEN else "read"))
        case Command.LIVE:
            _start_mode(state, "live", phrases.LIVE_READING)
        case Command.SCAN:
            _start_mode(state, "scan", phrases.SCANNING)
        case Command.SWEEP:
            _start_mode(state, "sweep", phrases.SWEEPING)
        case Command.FINISH if state.mode and state.mode.kind == "sweep":
            state.look("read")
        case Command.FINISH:
            scanning = state.mode and state.mode.kind == "scan"
            state.stop()
            state.mode = None
            state.say(m.Say(phrases.SCAN_ENDED if scanning else phrases.STOPPED))
        case Command.REPEAT | Command.SPELL | Command.SURE:
            _recall(state, command.name.lower())
        case Command.NEXT | Command.CONTINUE if (
            state.history.exchanges and not state.bookmark.is_open
        ):
            _ask(state, phrases.WHAT_NEXT)  # as after a step of a recipe
        case Command.NEXT | Command.BACK:
            _read_on(state, state.bookmark.move(1 if command is Command.NEXT else -1))
        case Command.NEXT_ROW | Command.PREVIOUS_ROW:
            _read_on(state, state.bookmark.down(1 if command is Command.NEXT_ROW else -1))
        case Command.NEXT_COLUMN | Command.PREVIOUS_COLUMN:
            state.reply(state.bookmark.across(1 if command is Command.NEXT_COLUMN else -1))
        case Command.CONTINUE:
            _read_on(state, state.bookmark.resume())
        case _ if command in _JUMPS:
            _read_on(state, state.bookmark.jump(*_JUMPS[command]))
        case Command.NEXT_PAGE:
            state.look("page", "next")
        case Command.PREVIOUS_PAGE:
            state.look("page", "previous", with_camera=False)
        case Command.COPY_TEXT | Command.SAVE_TEXT:
            state.look("copy" if command is Command.COPY_TEXT else "save")
        case Command.COPY_ANSWER | Command.SAVE_ANSWER:
            text = state.last_answer.to_keep
            state.look("copy" if command is Command.COPY_ANSWER else "save", text, not text)
        case Command.STOP | Command.PAUSE:
            stop(state)
        case Command.QUIT:
            stop(state)
            await_yes(state, command)
            state.reply(phrases.CONFIRM_QUIT)
        case Command.SKIP if state.downloaded is not None:
            state.hush()
            state.do(m.SkipDownload())
        case Command.SKIP:
            _read_on(state, state.bookmark.move(1) if state.talking else phrases.NOT_DOWNLOADING)
        case Command.TOUR:
            state.hush()
            state.do(m.GiveTour())
        case Command.MORE_HELP:
            state.reply(phrases.MORE_HELP)
        case _:
            _adjust(state, command)


def _recall(state: State, way: str) -> None:
    """The view is checked first. A question under way leaves no time for that, and carries on."""
    answer = None if state.held else state.last_answer.to_check
    if answer and state.job and state.job.asked and state.job.kind != "recall":
        state.last_answer.view_left()
    elif answer:
        state.silence()
        state.start("recall", way, answer)
        state.last_cue = state.now
        return
    state.reply(state.last_answer.recalled(way))


def _read_on(state: State, say: m.Say | str | None) -> None:
    """With nothing left of this page, it goes on to the next."""
    if say is None:
        state.look("page", "next")
    else:
        state.reply(say)


def _adjust(state: State, command: Command) -> None:
    match command:
        case Command.FASTER | Command.SLOWER if state.speaks_through:
            state.reply(phrases.READER_SETS_RATE)
        case Command.FASTER:
            _change_rate(state, RATE_STEP, phrases.FASTER, phrases.FASTEST)
        case Command.SLOWER:
            _change_rate(state, -RATE_STEP, phrases.SLOWER, phrases.SLOWEST)
        case Command.UNDO:
            state.silence()
            state.do(m.UndoChange())
        case Command.STOP_LISTENING:
            state.attention.paused = True
            state.reply(phrases.NOT_LISTENING)
        case Command.START_LISTENING if not state.attention.hands_free:
            state.attention.paused = False
            state.reply(phrases.PRESS_TO_TALK)
        case Command.START_LISTENING:
            state.attention.paused = False
            state.reply(phrases.LISTENING)
            state.do(m.PlayCue(Cue.LISTENING))
        case _ if command in _HINTS:
            state.reply(phrases.HINTS_SET[_HINTS[command]])
            state.change(hints=_HINTS[command])
        case _ if command in _FACING:
            state.reply(phrases.FACING_SET[_FACING[command]])
            state.change(facing=_FACING[command])
        case _:
            state.reply(phrases.HELP)


def _start_mode(state: State, kind: m.ModeKind, opening: str, target: str = "") -> None:
    if state.camera_fault:
        state.reply(m.Say(phrases.CANNOT_SEE, "error"))
        return
    state.stop()
    state.hold(False)
    state.mode = m.Mode(next(state.ids), kind, target, state.settings.camera_faces)
    state.say(m.Say(opening))
    if not state.ready:
        state.say(m.Say(state.why_not_ready()))


def _change_rate(state: State, step: int, changed: str, at_limit: str) -> None:
    rate = min(max(state.settings.rate + step, SLOWEST), FASTEST)
    state.reply(changed if rate != state.settings.rate else at_limit)
    state.change(rate=rate)
