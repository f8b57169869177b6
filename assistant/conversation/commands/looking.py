"""Commands for the camera and what it sees."""

from assistant.conversation.declaring import command
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases
from model.core.history import History


def _asks_what(words: list[str]) -> bool:
    """ "What does it say?" has its own answer."""
    return words[:1] in (["what"], ["whats"])


@command(
    r"describe( (it|this|that|again|the (scene|view|picture)|what you see))?",
    "Commands/&Describe",
    "Ctrl+D",
    primes="Describe",
    unless=_asks_what,
)
def describe(state: State) -> None:
    state.look("describe")


@command(
    r"repeat everything"
    r"|(read|reed|red) ?(every ?thing|all|it all|all of (it|this)|it|this|that"
    r"|(all )?(of )?the text|(the|this) (whole )?(page|document)|the whole (thing|label))?"
    r"( out| aloud| out loud)?( to me)?",
    "Commands/&Read everything",
    "Ctrl+R",
    primes="Read everything",
    unless=_asks_what,
)
def read(state: State) -> None:
    state.look("read")


@command(
    r"look again|(take )?(another|a new) (look|picture)|release( it)?|let (it )?go"
    r"|(go )?back to the camera",
    "File/&Back to the camera",
    "Ctrl+K",
    primes="Look again",
)
def look(state: State) -> None:
    state.hold(False)
    state.history = History()
    state.look("describe")


@command(
    r"(hold|keep|freeze)( (this|that|it|the))( (picture|one|view|image))?|hold", primes="Hold this"
)
def hold(state: State) -> None:
    if state.camera_fault and not state.held:
        state.reply(phrases.CANNOT_SEE)
    else:
        state.hold(True)
        state.reply(phrases.HOLDING)


@command(
    r"(start |begin |turn on )?(live (reading|read|text)|read(ing)? live)( on)?|start reading"
    r"|read (as i (go|move)|continuously)",
    "Commands/&Live reading",
    "Ctrl+L",
    primes="Live reading",
)
def live(state: State) -> None:
    state.begin("live", phrases.LIVE_READING)


@command(
    r"(start )?scan(ning)?( (it|this|that|(this|the) (bottle|box|jar|can|tin|pack\w*)))?",
    "Commands/S&can this",
    "Ctrl+S",
    primes="Scan this",
)
def scan(state: State) -> None:
    state.begin("scan", phrases.SCANNING)


@command(
    r"(start )?(sweep|sweeping|swipe|sweet)( (it|this|(this|the) (page|letter|document)))"
    r"|(start )?sweep(ing)?|read (it|this|(this|the) (page|letter)) in parts",
    "Document/Sweep the p&age",
    "Ctrl+Shift+R",
)
def sweep(state: State) -> None:
    state.begin("sweep", phrases.SWEEPING)


@command(
    r"(stop|end|finish|cancel) (the )?(scan(ning)?|live reading|looking|watching|finding"
    r"|search(ing)?)"
    r"|live reading off|(stop|end|finish) (the )?sweep(ing)?|(im |i am |all )?(done|finished)"
)
def finish(state: State) -> None:
    kind = state.mode and state.mode.kind
    if kind == "sweep":
        state.look("read")
    else:
        state.stop()
        state.mode = None
        state.say(m.Say(phrases.SCAN_ENDED if kind == "scan" else phrases.STOPPED))


@command(r"(turn )?((aiming )?hints on|on (the )?(aiming )?hints)|hints as words", lasting=True)
def hints_on(state: State) -> None:
    _set_hints(state, "words")


@command(r"(turn )?((aiming )?hints off?|off (the )?(aiming )?hints)|(no|stop) hints", lasting=True)
def hints_off(state: State) -> None:
    _set_hints(state, "off")


@command(r"hints (as|in) tones|use tones", lasting=True)
def hint_tones(state: State) -> None:
    _set_hints(state, "tones")


@command(r"(the )?camera (faces|is facing|facing|points at) (towards? )?me", lasting=True)
def faces_me(state: State) -> None:
    _set_facing(state, "towards")


@command(r"(the )?camera (faces|is facing|facing|points) away( from me)?", lasting=True)
def faces_away(state: State) -> None:
    _set_facing(state, "away")


def _set_hints(state: State, hints: str) -> None:
    state.reply(phrases.HINTS_SET[hints])
    state.change(hints=hints)


def _set_facing(state: State, facing: str) -> None:
    state.reply(phrases.FACING_SET[facing])
    state.change(facing=facing)
