"""Commands for the voice, the microphone and the last answer."""

from assistant.conversation.declaring import command
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.settings import FASTEST, SLOWEST

RATE_STEP = 40


@command(
    r"repeat( (that|it|this|the (last )?answer))?|(say (that |it )?)?again|pardon"
    r"|what did you say",
    "Commands/R&epeat",
    "Ctrl+E",
    primes="Repeat",
)
def repeat(state: State) -> None:
    _recall(state, "repeat")


@command(
    r"spel(l|led|t)( (that|it|this))?( out)?|how (do you spell|is) (that|it)( spel(led|t))?",
    "Commands/S&pell that",
    "Ctrl+Shift+E",
    primes="Spell that",
)
def spell(state: State) -> None:
    _recall(state, "spell")


@command(
    r"(are you|you) (really |quite )?(sure|certain)( (about|of) (that|it|this))?"
    r"|how do you know( that)?|where does it say (that|so)|read (me )?(that|the) line( back)?",
    "Commands/&Are you sure?",
    "Ctrl+U",
)
def sure(state: State) -> None:
    _recall(state, "sure")


@command(
    r"((speak|talk|go|read) )?(a (bit|little) )?(faster|quicker)|speed up",
    primes="Faster",
    lasting=True,
)
def faster(state: State) -> None:
    _change_rate(state, RATE_STEP, phrases.FASTER, phrases.FASTEST)


@command(
    r"((speak|talk|go|read) )?(a (bit|little) )?(slower|more slowly)|slow down",
    primes="Slower",
    lasting=True,
)
def slower(state: State) -> None:
    _change_rate(state, -RATE_STEP, phrases.SLOWER, phrases.SLOWEST)


@command(
    r"(stop ?)+( (it|that|talking|speaking|reading))?|(be )?quiet|cancel|never ?mind|shut up"
    r"|enough|forget (about )?it"
)
def stop(state: State) -> None:
    state.stop_all()


@command(
    r"(stop|pause) listening|go to sleep|mute( the microphone)?",
    primes="Stop listening",
    lasting=True,
)
def stop_listening(state: State) -> None:
    state.attention.paused = True
    state.reply(phrases.NOT_LISTENING)


@command(
    r"(start?|resume) listening( again)?|wake up|unmute( the microphone)?", primes="Start listening"
)
def start_listening(state: State) -> None:
    state.attention.paused = False
    state.reply(phrases.LISTENING if state.attention.hands_free else phrases.PRESS_TO_TALK)
    if state.attention.hands_free:
        state.do(m.PlayCue(Cue.LISTENING))


def _recall(state: State, way: str) -> None:
    """The view is checked first. A question under way leaves no time for that, and carries on."""
    answer = None if state.held else state.last_answer.to_check
    if answer and state.job and state.job.asked and state.job.kind != "recall":
        state.last_answer.view_left()
    elif answer:
        state.silence()
        state.start("recall", way, recalled=answer)
        state.last_cue = state.now
        return
    state.reply(state.last_answer.recalled(way))


def _change_rate(state: State, step: int, changed: str, at_limit: str) -> None:
    if state.speaks_through:
        state.reply(phrases.READER_SETS_RATE)
        return
    rate = min(max(state.settings.rate + step, SLOWEST), FASTEST)
    state.reply(changed if rate != state.settings.rate else at_limit)
    state.change(rate=rate)
