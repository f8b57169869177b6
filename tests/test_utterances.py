import pytest

from assistant.keyboard import LineEditor
from assistant.messages import StopKey, TalkKey, Typed
from assistant.utterances import Command, after_wake_word, is_echo, is_filler, parse_command


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Describe.", Command.DESCRIBE),
        ("Could you read everything, please?", Command.READ),
        ("say that again", Command.REPEAT),
        ("Spell that!", Command.SPELL),
        ("a bit faster", Command.FASTER),
        ("Slow down", Command.SLOWER),
        ("Stop. Stop!", Command.STOP),
        ("HOLD THIS", Command.HOLD),
        ("look again", Command.LOOK),
        ("Stop listening.", Command.STOP_LISTENING),
        ("start listening", Command.START_LISTENING),
        ("What can I say?", Command.HELP),
        ("quit", Command.QUIT),
        ("What does the stop sign say?", None),
        ("Read the expiry date", None),
        ("Does it help with pain?", None),
        ("Is this a repeat prescription?", None),
        ("Where is the exit?", None),
        ("how much does this hold", None),
    ],
)
def test_only_a_whole_utterance_is_a_command(text, command):
    assert parse_command(text) is command


def test_fillers():
    assert all(map(is_filler, ["you", "Thank you.", "Thanks for watching!", "Hmm", "..."]))
    assert not is_filler("Thanks, what is it?")


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Computer, what is this?", "what is this?"),
        ("hey computers stop", "stop"),
        ("Computer.", ""),
        ("Is that a computer?", None),
        ("", None),
    ],
)
def test_the_wake_word_must_come_first(text, rest):
    assert after_wake_word(text, "computer") == rest


def test_our_own_words_are_an_echo_but_a_command_among_them_is_not():
    ours = "You can also say: describe, repeat, stop, hold this"
    assert is_echo("can also say describe, repeat", ours)
    assert not is_echo("stop", ours) and not is_echo("what is the dose", ours)


def test_keys():
    events = []
    LineEditor(events.append, lambda _: None).feed("\x1bdosx\x7fe\x1b[A?\r\n\n")
    assert events == [StopKey(), Typed("dose?"), TalkKey()]
