"""Commands in the user's own words, other people's talk, and late endings, by the real model."""

import pytest

from assistant.conversation.commands import COMMANDS
from assistant.conversation.meaning import Interpreter
from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.pauses import LONG, USUAL
from tests.support.talk import EXPIRY, Talk

TELEVISION = "And in the north, heavy rain is expected to last well into Thursday."


@pytest.fixture
def talk(models):
    return Talk(models.utterances)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Could you read all of that for me, please?", COMMANDS["read"]),
        ("You're going too fast for me.", COMMANDS["slower"]),
        ("You're going too slowly for me.", COMMANDS["faster"]),
        ("Sorry, I missed that.", COMMANDS["repeat"]),
        ("Hang on.", COMMANDS["pause"]),
        ("Drop down to the row under that.", COMMANDS["next_row"]),
        ("Take me one column to the left.", COMMANDS["previous_column"]),
        ("Let's do this page a piece at a time.", COMMANDS["sweep"]),
        ("Which row is my seat in?", None),
        ("Read me the cooking instructions.", None),
        ("What is this?", None),
        ("When should I stop taking these?", None),
        ("No, the other date.", None),
        ("What does this say?", None),
        ("What's on the screen?", None),
        ("Tell me more.", None),
        ("Sum it up.", None),
        ("What is this about?", None),
        ("Read the barcode.", None),
        ("What do I have to do?", None),
        ("What do I do first?", None),
        ("How do I fix it?", None),
        ("What buttons are there?", None),
        ("Mine's frozen though.", None),
        ("How do I use you?", COMMANDS["help"]),
    ],
)
def test_a_command_needs_no_set_words(models, text, command):
    meaning = Interpreter(models.utterances)(text)
    assert meaning.command is command and meaning.overheard < 0.25


def test_every_command_is_learnt_but_the_replies(models):
    names = set(COMMANDS) - {"yes", "no", "skip", "choose"}
    assert names < set(models.utterances.meant("stop"))


def test_other_peoples_talk_cancels_nothing_and_holds_nothing_up(talk):
    talk.hear("When does it expire?")
    for text in (TELEVISION, "Did you remember to ring your mother?", None):
        assert not talk.hear(text).actions
    talk.send(m.UserStarted()).finish(EXPIRY)
    assert talk.wait(1.1).said == [EXPIRY.text]


def test_in_company_a_setting_is_changed_only_after_a_yes(talk):
    talk.hear(TELEVISION).hear("Faster!")
    assert talk.said == [phrases.CONFIRM_CHANGE.format(text="Faster")]
    assert not any(isinstance(one, m.ChangeSettings | m.StopSpeech) for one in talk.actions)
    assert m.ChangeSettings({"rate": 200}) in talk.hear("Yes.").actions
    assert m.ChangeSettings({"rate": 240}) in talk.wait(60).hear("faster").actions


def test_what_was_ignored_is_taken_if_it_is_said_again_or_invited_or_typed(talk):
    assert not talk.hear(TELEVISION).jobs and talk.hear(TELEVISION).jobs
    assert talk.wait(60).send(m.TalkKey()).hear(TELEVISION).jobs
    assert talk.wait(60).send(m.Typed(TELEVISION)).jobs


def test_a_late_ending_joins_its_question_and_a_new_request_does_not(talk):
    job = talk.hear("What's the dose?").hear("For a child.", gap=1.2).job
    assert (job.question, job.history.questions) == ("What's the dose for a child.", ())
    assert talk.hear("Who makes it?", gap=1.2).job.question == "Who makes it?"
    assert not talk.hear(TELEVISION, gap=1.2).jobs
    assert m.Cancel() in talk.hear("What's the total?").hear("Stop.", gap=1.2).actions
    assert talk.hear("What's the dose?").hear("For a child.", gap=6).job.question == "For a child."


def test_the_words_say_how_long_to_wait_for_more(models):
    interpreter = Interpreter(models.utterances)
    assert interpreter.patience("When does it expire?") < USUAL
    assert interpreter.patience("Can you tell me the.") == LONG
    interpreter.hears_late_endings = False
    assert interpreter.patience("When does it expire?") == USUAL
