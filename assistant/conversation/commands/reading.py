"""Commands for moving through a document, and for keeping its text."""

from assistant.conversation.declaring import command
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases


@command(
    r"(go )?back( (a|one) (sentence|line))?|(the )?previous( (sentence|line|one))?",
    "Document/&Back a sentence",
    "F7",
    primes="Back",
)
def back(state: State) -> None:
    read_on(state, state.bookmark.move(-1))


@command(
    r"(the )?next( (sentence|line|one))?|(go |skip )?forward",
    "Document/&Next sentence",
    "F8",
    primes="Next",
)
def next_(state: State) -> None:
    if not _asked_what_next(state):
        read_on(state, state.bookmark.move(1))


@command(r"(pause|paws)( (it|that|reading))?|wait", "Document/&Pause", "F9", primes="Pause")
def pause(state: State) -> None:
    state.stop_all()


@command(
    r"(continue|resume|carry on|go on|keep)( reading)|continue|resume|(carry|go|read) on",
    "Document/&Continue",
    "Shift+F9",
)
def continue_(state: State) -> None:
    if not _asked_what_next(state):
        read_on(state, state.bookmark.resume())


@command(
    r"((go|move) (back )?to )?(the )?previous paragraph|(go )?back a paragraph",
    "Document/Previous pa&ragraph",
    "Shift+F7",
)
def previous_paragraph(state: State) -> None:
    read_on(state, state.bookmark.jump("paragraph", -1))


@command(
    r"((go|move|skip) to )?(the )?next paragraph|skip (this |the )?paragraph",
    "Document/Next para&graph",
    "Shift+F8",
)
def next_paragraph(state: State) -> None:
    read_on(state, state.bookmark.jump("paragraph", 1))


@command(
    r"((go|move) (back )?to )?(the )?previous (heading|section)|(go )?back a heading",
    "Document/Previous h&eading",
    "Shift+F6",
)
def previous_heading(state: State) -> None:
    read_on(state, state.bookmark.jump("heading", -1))


@command(r"((go|move|skip) to )?(the )?next (heading|section)", "Document/Next &heading", "F6")
def next_heading(state: State) -> None:
    read_on(state, state.bookmark.jump("heading", 1))


@command(
    r"((go|move) to )?(the )?previous row|(go |move )?(back|up) (a|one) row|row up",
    "Document/Previous r&ow",
    "Alt+Shift+Up",
)
def previous_row(state: State) -> None:
    read_on(state, state.bookmark.down(-1))


@command(
    r"((go|move) to )?(the )?next row|(go |move )?down (a|one) row|row down",
    "Document/Nex&t row",
    "Alt+Shift+Down",
)
def next_row(state: State) -> None:
    read_on(state, state.bookmark.down(1))


@command(
    r"((go|move) to )?(the )?previous (column|cell)|(go |move )?(back|left) (a|one) column",
    "Document/Previous co&lumn",
    "Alt+Shift+Left",
)
def previous_column(state: State) -> None:
    state.reply(state.bookmark.across(-1))


@command(
    r"((go|move) to )?(the )?next (column|cell)|(go |move )?right (a|one) column",
    "Document/Next colu&mn",
    "Alt+Shift+Right",
)
def next_column(state: State) -> None:
    state.reply(state.bookmark.across(1))


@command(
    r"((go|move|turn) (back )?to |read )?(the )?previous page|(go )?back (a|one) page",
    "Document/Pre&vious page",
    "Ctrl+PgUp",
)
def previous_page(state: State) -> None:
    state.look("page", "previous", with_camera=False)


@command(
    r"((go|move|turn|skip) (on )?to |read )?(the )?next page|turn (the page|over)",
    "Document/Ne&xt page",
    "Ctrl+PgDown",
)
def next_page(state: State) -> None:
    state.look("page", "next")


@command(
    r"copy( (that|it|the answer))?( to (the|my) clipboard)?", "Document/Cop&y the answer", "Ctrl+Y"
)
def copy_answer(state: State) -> None:
    text = state.last_answer.to_keep
    state.look("copy", text, with_camera=not text)


@command(
    r"copy (this|everything|it all|(all )?(the|this) (text|page|document|letter))"
    r"( to (the|my) clipboard)?"
)
def copy_text(state: State) -> None:
    state.look("copy")


@command(r"save (that|the answer)( (to|as|in) a( text)? file)?")
def save_answer(state: State) -> None:
    text = state.last_answer.to_keep
    state.look("save", text, with_camera=not text)


@command(
    r"save( it| (this|everything|it all|(all )?(the|this) (text|page|document|letter)))?"
    r"( (to|as|in) a( text)? file)?",
    "Document/&Save the text",
    "Ctrl+Shift+Y",
)
def save_text(state: State) -> None:
    state.look("save")


def _asked_what_next(state: State) -> bool:
    """With no document open, it is a question, as after a step of a recipe."""
    if asks := bool(state.history.exchanges and not state.bookmark.is_open):
        state.ask(phrases.WHAT_NEXT)
    return asks


def read_on(state: State, say: m.Say | str | None) -> None:
    """With nothing left of this page, it goes on to the next."""
    if say is None:
        state.look("page", "next")
    else:
        state.reply(say)
