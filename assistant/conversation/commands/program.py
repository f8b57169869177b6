"""Commands for the assistant itself."""

from assistant.conversation.commands.reading import read_on
from assistant.conversation.declaring import command
from assistant.conversation.state import State
from assistant.core import messages as m
from assistant.core import phrases


@command(
    r"undo( (that|it|this|(that|the|the last|my last) (change|setting)))?|change (it|that) back",
    "File/&Undo the last change",
    "Ctrl+Shift+F9",
    lasting=True,
)
def undo(state: State) -> None:
    state.silence()
    state.do(m.UndoChange())


@command(r"skip( (it|the download))?|(stop|pause|cancel) (the )?download(ing)?")
def skip(state: State) -> None:
    if state.downloaded is not None:
        state.hush()
        state.do(m.SkipDownload())
    else:
        read_on(state, state.bookmark.move(1) if state.talking else phrases.NOT_DOWNLOADING)


@command(
    r"help( me)?|what can (i say|you do)|(list )?(the )?commands", "Help/&Help", "F1", primes="Help"
)
def help_(state: State) -> None:
    state.reply(phrases.HELP)


@command(r"more (help|commands)|what else can (i say|you do)", "Help/&More help", "Shift+F1")
def more_help(state: State) -> None:
    state.reply(phrases.MORE_HELP)


@command(r"((start|give me|take) )?(the |a )?tour( again)?", "Help/&Tour", "Ctrl+F1")
def tour(state: State) -> None:
    state.hush()
    state.do(m.GiveTour())


@command(r"(quit|exit|close)( the (app|program|assistant))?|good ?bye|shut down", primes="Quit")
def quit_(state: State) -> None:
    state.stop_all()
    state.await_yes(quit_)
    state.reply(phrases.CONFIRM_QUIT)


@command(r"(yes|yeah|yep|y|sure|confirm)( (quit|i do|i am|press it|do it))?|(do|press|click) it")
def yes(state: State) -> None:
    """With a question of ours waiting, `dispatch` takes this and the next as its answer."""
    state.reply(phrases.NOTHING_ASKED)


@command(r"(no|nope|n|neither|none)( (dont|do not)( quit| press it)?)?")
def no(state: State) -> None:
    state.reply(phrases.NOTHING_ASKED)
