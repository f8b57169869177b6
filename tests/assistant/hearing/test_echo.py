"""Our own words, heard again."""

from assistant.hearing.echo import is_echo


def test_our_own_words_are_an_echo_but_a_command_among_them_is_not():
    ours = "You can also say: describe, repeat, stop, hold this"
    assert is_echo("can also say describe, repeat", ours)
    assert not is_echo("stop", ours) and not is_echo("what is the dose", ours)
