"""What the conversation does with news of this computer's screen."""

from assistant.conversation.commands import COMMANDS
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from model.core.answer import Answer

MOST_WAITING = 12
"""With more new lines than this waiting to be heard, the oldest are dropped."""


def react(state: State, event: m.ScreenEvent) -> None:
    match event:
        case m.LookAtScreen(then, area):
            state.look_at_screen(then, area)
        case m.Requested(name):
            COMMANDS[name].obey(state)
        case m.Picked(how, look, choice):
            state.to_confirm = None
            state.press(m.Press(how, look=look, choice=choice))
        case m.WatchBegun(mode, opened) if state.mode and state.mode.id == mode:
            state.hold_screen(opened)
        case m.Watched() if state.mode and state.mode.id == event.mode:
            _say_news(state, event)


def take_in(state: State, seen: m.WindowSeen, answer: Answer | None) -> None:
    if seen.opened:
        state.hold_screen(seen.opened)
    state.do(m.ShowControls(seen.look, seen.rows, seen.focus))
    if seen.offer:
        state.await_yes(seen.offer)
    if answer:
        state.say(m.Say(answer.text, "description", answer))
    elif seen.opened:
        state.look(seen.opened.then)


def _say_news(state: State, news: m.Watched) -> None:
    say = m.Say(news.text, "answer", Answer(news.text, "answered", "ocr"), live=not news.last)
    lines = [one for one in state.waiting if one.live]
    if news.at_once and not state.attention.invited:
        state.hush()
    elif len(lines) >= MOST_WAITING:
        rest = [one for one in state.waiting if not one.live]
        state.waiting = [*rest, m.Say(phrases.LINES_SKIPPED, live=True), *lines[-2:]]
    state.say(say)
    if news.last:
        state.mode = None
