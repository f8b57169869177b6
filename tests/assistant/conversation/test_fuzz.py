"""Seeded property tests of the command parser."""

from hypothesis import given
from hypothesis import strategies as st

from assistant.conversation.commands import COMMANDS
from assistant.conversation.grammar import is_filler, parse_command, parse_search

SAID = {
    "describe": "describe", "read everything": "read", "stop": "stop", "scan this": "scan",
    "stop listening": "stop_listening", "next": "next", "are you sure": "sure", "quit": "quit",
    "hints off": "hints_off",
}  # fmt: skip


@given(st.text(max_size=200))
def test_any_text_can_be_parsed_and_is_never_two_things(text):
    command, target = parse_command(text), parse_search(text)
    assert not (command and target) and not (target and is_filler(text))


@given(
    st.sampled_from(sorted(SAID)),
    st.sampled_from(["", "Please ", "OK, ", "could you ", "  "]),
    st.sampled_from(["", ".", "!!", "?", ", thanks", "\u2026", "\r\n"]),
    st.sampled_from([str.upper, str.title, str]),
    st.sampled_from([" ", "  ", "\u00a0", "\t"]),
)
def test_a_command_however_it_is_dressed(words, before, after, case, space):
    assert parse_command(case(before + words + after).replace(" ", space)) is COMMANDS[SAID[words]]


@given(st.sampled_from(sorted(SAID)), st.sampled_from(["What does {} mean?", "Does it say {}?"]))
def test_a_command_inside_a_question_is_not_obeyed(words, question):
    assert parse_command(question.format(words)) is None
