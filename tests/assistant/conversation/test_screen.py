"""Only the user's own command presses."""

import pytest

from assistant.core import messages as m
from assistant.core import phrases
from model.core.answer import Answer
from tests.support.talk import Talk

WINDOW = m.PictureOpened(None, "screen")
ONE, TWO = (
    m.Offer("press", 7, (3,), ("Yes",)),
    m.Offer("press", 7, (1, 4), ("Remove, beside Music", "Remove, beside Photos")),
)


def presses(talk):
    return [job.press for job in talk.jobs if job.press]


def offered(offer):
    talk = Talk().hear("press it all")
    seen = m.WindowSeen(WINDOW, 7, ("a",), offer)
    return talk.send(m.JobDone(talk.job.id, Answer("Shall I?", "answered", "ocr"), seen=seen))


@pytest.mark.parametrize(
    ("said", "how", "name"),
    [
        ("Press Try again.", "press", "Try again"),
        ('Could you click "Install now"?', "press", "Install now"),
        ("Double click on Music", "double-click", "on Music"),
        ("right-click Drafts", "right-click", "Drafts"),
        ("Untick Send reports", "untick", "Send reports"),
    ],
)
def test_a_press_is_sure_only_if_typed_or_after_the_talk_key(said, how, name):
    sure, unsure = [m.Press(how, name, True)], [m.Press(how, name, False)]
    assert presses(Talk().send(m.Typed(said))) == sure
    assert presses(Talk().send(m.TalkKey()).hear(said)) == sure
    assert presses(Talk().hear(said)) == unsure
    assert presses(Talk().send(m.TalkKey(by_request=True)).hear(said)) == unsure
    assert presses(Talk(wake_word="Robin").hear("Robin").hear(said)) == unsure
    assert presses(Talk().send(m.TalkKey()).hear("describe").hear(said)) == unsure


def test_print_that_is_read_aloud_or_answered_presses_nothing():
    talk = Talk().hear("what does it say?")
    assert not presses(talk.finish(Answer("Press OK", "answered", "vlm")))
    assert not presses(talk.hear("Press OK", over_us=True))
    assert not presses(talk.hear("Which button do I press to start it?"))
    assert talk.hear("Push or pull?").job.kind == "question"


@pytest.mark.parametrize(
    ("offer", "reply", "choice"),
    [
        (ONE, "Yes, please.", 3),
        (TWO, "the second one", 4),
        (TWO, "Number 1.", 1),
        (TWO, "too", 4),
        (TWO, "the photos one", 4),
        (TWO, "not the music one", None),
        (TWO, "yes", None),
        (TWO, "Remove", None),
        (TWO, "three", None),
        (ONE, "no", None),
        (ONE, "thank you", None),
    ],
)
def test_an_offer_is_taken_only_in_set_words(offer, reply, choice):
    wanted = [] if choice is None else [m.Press("press", look=7, choice=choice)]
    assert presses(offered(offer).hear(reply)) == wanted


def test_an_offer_is_not_taken_by_our_own_echo_or_once_it_has_passed():
    assert not presses(offered(ONE).hear("Yes", over_us=True))
    assert not presses(offered(ONE).wait(30).hear("Yes"))
    assert not presses(offered(ONE).send(m.StopKey()).hear("Yes"))
    assert not presses(offered(ONE).hear("what is the error?").hear("Yes"))
    assert presses(offered(TWO).hear("yes").hear("one"))


def test_buttons_are_the_screens_only_while_that_is_held():
    assert Talk().hear("What buttons are there?").job.kind == "question"
    assert offered(None).hear("What buttons are there?").job.question == "buttons"


def test_more_verbs_press_while_the_screen_is_held(models):
    talk = Talk(models.utterances).send(WINDOW)
    for said, name in {
        "open the file menu": "the file menu",
        "go ahead and hit next": "next",
    }.items():
        assert presses(talk.send(m.Typed(said))) == [m.Press("press", name, True)]
    assert not presses(Talk().hear("Open until when"))


def test_a_watch_needs_no_camera_and_outlasts_voices_and_questions():
    talk = Talk().send(m.CameraState("Lost.")).hear("Watch this window")
    mode = talk.job.mode
    assert (talk.job.kind, mode.kind) == ("step", "watch")
    assert talk.send(m.UserStarted(), m.Watched(mode.id, "Hello.")).said == ["Hello."]
    talk.send(m.Heard("What is the error?")).finish(Answer("None.", "answered", "ocr"))
    assert (talk.job.kind, talk.job.mode) == ("step", mode)
    assert talk.hear("stop").said == [phrases.STOPPED_WATCHING]
    assert not talk.send(m.Watched(mode.id, "Late.")).said


def test_a_highlight_cuts_in_and_a_flood_is_owned_up_to():
    talk = Talk().hear("Tell me when it says all done, please")
    mode, talk.talking = talk.job.mode, True
    assert mode.target == "all done"
    talk.send(*(m.Watched(mode.id, f"Line {n}") for n in range(14)))
    talk.talking = False
    assert talk.wait(0).said == [phrases.LINES_SKIPPED]
    talk.talking = True
    assert talk.send(m.Watched(mode.id, "Music", at_once=True)).said == ["Music"]
