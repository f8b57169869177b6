import pytest

from assistant.conversation.grammar import Command, after_wake_word, is_filler, parse_command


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
        ("Undo that, please.", Command.UNDO),
        ("How do I undo the lid?", None),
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
