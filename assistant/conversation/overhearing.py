"""Decides what to do with speech: take it, join it to the last question, or let it pass.

An open microphone also hears the television, other people, and what is left of our own voice.
"""

import re

from rapidfuzz import fuzz

from assistant.conversation import dispatch
from assistant.conversation.attention import NOTHING_IGNORED
from assistant.conversation.commands.speaking import start_listening
from assistant.conversation.declaring import Meaning
from assistant.conversation.grammar import is_filler, parse_press
from assistant.conversation.meaning import UNFINISHED
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from model.core.words import squashed

OVERHEARD, MAY_BE_OVERHEARD = 0.8, 0.3
"""The second holds while there is work to lose, or others are talking."""
SAID_AGAIN_SECONDS = 15.0
LATE_ENDING_SECONDS = 2.2
_ADDS = re.compile(r"(?i)\W*(?:and|or|also|plus)\b")


def hear(state: State, heard: m.Heard) -> None:
    attention = state.attention
    if heard.text is None:
        _unclear(state)
        return
    if not heard.text or (not attention.paused and _joined(state, heard)):
        return
    text = attention.addressed(heard.text, lambda x: state.interpret(x).command is start_listening)
    if text == "" and not heard.over_us:
        state.hush()
        state.invite()
    elif text and not is_filler(text):
        meaning, called = state.interpret(text), attention.invited or text != heard.text
        if heard.over_us and not meaning.exact:
            return  # too little was heard clear of our own voice to trust a question
        offer = state.pending
        if isinstance(offer, m.Offer) and dispatch.chosen(state, offer, text) is not None:
            if not heard.over_us:  # we have just said those very words
                _take(state, text, meaning)
        elif called or _is_for_us(state, text, meaning):
            doubted = not called and attention.in_company(state.now)
            if heard.clipped and not meaning.exact:  # the lost words may be "for a child"
                state.say(m.Say(phrases.MISSED_THE_START))
            elif doubted and meaning.command and meaning.command.lasting:
                dispatch.ask_first(state, text, meaning.command)
            else:
                _take(state, text, meaning)


def _take(state: State, text: str, meaning: Meaning) -> None:
    earlier = state.history
    dispatch.request(state, text, meaning.command, typed=False)
    state.unclear = False
    state.last_taken = (
        None if meaning.command or parse_press(text, state.on_screen) else (text, meaning, earlier)
    )


def _unclear(state: State) -> None:
    attention = state.attention
    open_to_all = attention.open_to_all and not (attention.in_company(state.now) or state.at_work)
    if attention.invited or (open_to_all and not state.unclear):
        state.unclear = True  # said once, or a noisy room would have it said for ever
        attention.withdraw()
        state.say(m.Say(phrases.NOT_UNDERSTOOD))
    elif open_to_all:
        state.do(m.PlayCue(Cue.FAILURE))


def _joined(state: State, heard: m.Heard) -> bool:
    """Asks the last question again with its late ending, if that is what this is."""
    last, state.last_taken = state.last_taken, None
    if not (last and heard.text) or heard.gap > LATE_ENDING_SECONDS or heard.over_us:
        return False
    (start, first, earlier), second = last, state.interpret(heard.text)
    if second.command or is_filler(heard.text):
        return False
    whole = f"{start.rstrip('.?!, ')} {_continuing(heard.text)}"
    ends_it = second.ending > 0.5 or first.unfinished > UNFINISHED
    adds = _ADDS.match(heard.text) and second.overheard < MAY_BE_OVERHEARD
    if not (ends_it or adds) or (meaning := state.interpret(whole)).overheard > OVERHEARD:
        return False
    state.history = earlier if state.history.exchanges else state.history
    _take(state, whole, meaning)
    return True


def _continuing(text: str) -> str:
    """Without the marks and the capital that a recogniser gives to the start of a sentence."""
    text = text.lstrip(". ")
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def _is_for_us(state: State, text: str, meaning: Meaning) -> bool:
    """A user who was ignored says it again, and that is always taken."""
    attention = state.attention
    wary = state.at_work or attention.in_company(state.now)
    if meaning.overheard < (MAY_BE_OVERHEARD if wary else OVERHEARD):
        return True
    at, last = attention.ignored
    if state.now - at < SAID_AGAIN_SECONDS and fuzz.ratio(squashed(text), squashed(last)) > 85:
        attention.ignored = NOTHING_IGNORED
        return True
    attention.ignored = state.now, text
    return False
