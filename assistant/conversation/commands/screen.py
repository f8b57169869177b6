"""Commands for this computer's screen."""

from assistant.conversation.declaring import command
from assistant.conversation.state import State

_WINDOW = r"(this|the|that|my) (front |open )?(window|dialog(ue)?( box)?)( in front)?"
_ALL = r"((my|the) (whole|entire|full) (screen|desktop)|(all|the rest) of (my|the) screen)"
_CONTROLS = r"(buttons|controls|options|choices)"


def _may_be_in_view(words: list[str]) -> bool:
    """ "The screen" may be one that the camera sees, and so may its buttons."""
    return not any(word == "my" or word.endswith("shot") for word in words)


@command(
    r"(look at|ask about) (my|the) (computer )?screen|(describe|whats on|what is on) my screen"
    rf"|(take a )?screen ?shot|look at {_WINDOW}",
    "Screen/&Look at my screen",
    "Ctrl+Shift+S",
    on_screen=rf"(whats|what is) on the screen( now)?|describe {_WINDOW}",
    unless=_may_be_in_view,
)
def screen(state: State) -> None:
    state.look("window", "describe", with_camera=False)


@command(
    rf"read my (computer )?screen|read {_WINDOW}",
    "Screen/&Read my screen",
    "Ctrl+Shift+W",
    unless=_may_be_in_view,
)
def read_screen(state: State) -> None:
    state.look("window", "read", with_camera=False)


@command(
    rf"((what|which) {_CONTROLS} are( there)?|list the {_CONTROLS}) (on my screen|in {_WINDOW})",
    "Screen/What &buttons are there?",
    "Ctrl+Shift+B",
    says="what buttons are on my screen?",
    on_screen=rf"(what|which) ({_CONTROLS} (are there|do i have|does it have)"
    rf"|are (the|my) {_CONTROLS})"
    rf"|((list|read) )?(the )?{_CONTROLS}|what can i (press|click)( on)?",
    unless=_may_be_in_view,
)
def buttons(state: State) -> None:
    state.look("window", "buttons", with_camera=False)


@command(r"choose what to (press|click)", "Screen/&Choose what to press", "Ctrl+4")
def choose(state: State) -> None:
    state.look("window", "choose", with_camera=False)


@command(
    rf"(watch|monitor) ({_WINDOW}|(my|the) screen)|read (the )?(subtitles|captions)"
    r"|(tell me|let me know) when (its|it is|it has|it) (done|finish(ed|es)|complete|changes)",
    "Screen/&Watch this window",
    "Ctrl+Shift+T",
    on_screen=r"watch( (it|this|that))?",
)
def watch(state: State) -> None:
    state.begin("watch")


@command(
    rf"((look at|describe|whats on|what is on) )?{_ALL}",
    "Screen/Look at the w&hole screen",
    "Ctrl+Shift+A",
)
def whole_screen(state: State) -> None:
    state.look_at_screen("describe")


@command(rf"read {_ALL}")
def read_whole_screen(state: State) -> None:
    state.look_at_screen("read")
