"""Carries out what the user said or typed: a command, a search, a press or a question."""

from dataclasses import replace

from assistant.conversation.commands.program import no, quit_, yes
from assistant.conversation.declaring import Command
from assistant.conversation.grammar import (
    parse_awaited,
    parse_choice,
    parse_page,
    parse_press,
    parse_search,
)
from assistant.conversation.state import CONFIRM_SECONDS, State
from assistant.core import messages as m
from assistant.core import phrases
from model.core.memory_orders import Order, parse_order


def request(state: State, text: str, command: Command | None, typed: bool) -> None:
    pending, deliberate = state.pending, typed or state.attention.by_key
    state.to_confirm = None
    if command in (yes, no) and not pending and not typed:
        return
    state.attention.withdraw()
    state.do(m.ShowRequest(text, typed))
    if pending is quit_ and command in (yes, quit_):
        state.stop()
        state.do(m.Quit())
    elif isinstance(pending, m.Offer) and (n := chosen(state, pending, text)) is not None:
        state.press(m.Press(pending.how, look=pending.look, choice=pending.items[n]))
    elif isinstance(pending, m.Offer) and command in (yes, no):
        _not_chosen(state, pending, again=command is yes)
    elif isinstance(pending, Order) and command is yes:
        state.look("forget", pending.name, with_camera=False)
    elif isinstance(pending, Command) and command is yes:
        pending.obey(state)
    elif pending and command is no:
        state.reply(phrases.NOT_QUITTING)
    elif command:
        command.obey(state)
    elif press := parse_press(text, state.on_screen):
        state.press(replace(press, sure=deliberate))
    else:
        _in_other_words(state, text, typed)
        if isinstance(pending, m.Offer):
            state.say(m.Say(phrases.NOT_PRESSED))


def chosen(state: State, offer: m.Offer, text: str) -> int | None:
    """Only set words will do, never a model's guess at them."""
    meaning = state.interpret(text)
    if len(offer.items) == 1 and meaning.exact and meaning.command is yes:
        return 0
    return parse_choice(text, offer.names) if offer.items[1:] else None


def _not_chosen(state: State, offer: m.Offer, again: bool) -> None:
    if again:
        state.await_yes(offer)
    state.reply(phrases.SAY_WHICH if again else phrases.NOT_PRESSED)


def _in_other_words(state: State, text: str, typed: bool) -> None:
    if words := parse_awaited(text):
        state.begin("watch", target=words)
    elif (page := parse_page(text)) is not None:
        state.look("page", str(page), with_camera=False)
    elif order := parse_order(text):
        asks_first = order.verb == "forget" and not typed  # it may have been said to someone else
        kind: m.JobKind = "ask_to_forget" if asks_first else "question"
        state.look(kind, text, with_camera=order.verb == "remember")
    elif (target := parse_search(text)) and not state.held:
        name = target[:1].lower() + target[1:]
        name = f"your {name[3:]}" if name.startswith("my ") else name
        state.begin("find", phrases.FINDING.format(name=name), name)
    else:
        state.ask(text)


def ask_first(state: State, text: str, command: Command) -> None:
    """It waits its turn, and cuts nothing short. The same command again is as good as a yes."""
    if state.pending is command:
        request(state, text, command, typed=False)
    else:
        state.to_confirm = command, state.now + CONFIRM_SECONDS
        state.say(m.Say(phrases.CONFIRM_CHANGE.format(text=text.rstrip(".?!"))))
