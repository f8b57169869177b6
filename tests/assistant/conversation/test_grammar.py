import pytest

from assistant.conversation.attention import after_wake_word
from assistant.conversation.commands import COMMANDS
from assistant.conversation.grammar import is_filler, parse_command


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Describe.", COMMANDS["describe"]),
        ("Could you read everything, please?", COMMANDS["read"]),
        ("say that again", COMMANDS["repeat"]),
        ("Spell that!", COMMANDS["spell"]),
        ("a bit faster", COMMANDS["faster"]),
        ("Slow down", COMMANDS["slower"]),
        ("Stop. Stop!", COMMANDS["stop"]),
        ("HOLD THIS", COMMANDS["hold"]),
        ("look again", COMMANDS["look"]),
        ("Stop listening.", COMMANDS["stop_listening"]),
        ("start listening", COMMANDS["start_listening"]),
        ("What can I say?", COMMANDS["help"]),
        ("quit", COMMANDS["quit"]),
        ("Undo that, please.", COMMANDS["undo"]),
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
