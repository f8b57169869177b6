"""The state machine, with no devices."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from model.core.answer import Answer
from model.core.phrases import from_earlier
from tests.support.talk import BOTTLE, EXPIRY, Talk


def test_ready_has_a_cue_and_starts_listening():
    talk = Talk()
    assert m.PlayCue(Cue.READY) in talk.actions and m.Listen(True) in talk.actions
    assert talk.said == [phrases.READY]


def test_a_new_view_is_described_once():
    talk = Talk().send(m.ViewSteady())
    assert talk.finish(BOTTLE).said == ["A bottle."]
    assert not talk.wait(60).actions
    assert not talk.send(m.ViewLeft(), m.ViewSteady()).finish(BOTTLE).said


def test_a_description_waits_for_the_user_and_for_our_own_speech():
    talk = Talk().send(m.ViewSteady(), m.UserStarted())
    assert not talk.finish(BOTTLE).said
    talk.talking = True
    assert not talk.send(m.Heard("")).said
    talk.talking = False
    assert talk.wait(1).said == ["A bottle."]


def test_a_description_is_dropped_when_its_view_goes_or_a_question_comes():
    talk = Talk().send(m.ViewSteady())
    assert m.Cancel() in talk.send(m.ViewLeft()).actions
    assert not talk.finish(BOTTLE).said
    talk.send(m.ViewSteady(), m.UserStarted()).finish(BOTTLE)
    assert not talk.send(m.Heard("When does it expire?")).said
    assert talk.finish(EXPIRY).said == [EXPIRY.text]
    assert not talk.wait(5).actions


def test_a_new_question_replaces_the_one_in_progress():
    talk = Talk().hear("Who makes it?")
    first = talk.job
    talk.hear("When does it expire?")
    assert not talk.send(m.JobDone(first.id, BOTTLE)).said
    assert talk.finish(EXPIRY).said == [EXPIRY.text]


def test_an_answer_that_waited_says_if_its_view_has_gone():
    talk = Talk().hear("When does it expire?").send(m.UserStarted()).finish(EXPIRY)
    assert talk.send(m.ViewLeft(), m.Heard("")).said == [from_earlier(EXPIRY.text)]


def test_endless_background_talk_cannot_hold_back_an_answer():
    talk = Talk(wake_word="computer").send(m.Typed("When does it expire?"), m.UserStarted())
    assert not talk.finish(EXPIRY).said
    assert talk.wait(31).said == [EXPIRY.text]


def test_the_stop_key_silences_and_cancels():
    talk = Talk().hear("Who makes it?")
    assert talk.send(m.StopKey()).actions == [m.StopSpeech(), m.Cancel()]
    assert not talk.finish(BOTTLE).said


def test_thinking_is_heard_until_the_answer_or_the_failure():
    talk = Talk().hear("Who makes it?")
    assert m.PlayCue(Cue.THINKING) in talk.actions and not talk.wait(1).actions
    assert talk.wait(3).actions == [m.PlayCue(Cue.THINKING)]
    talk.send(m.JobFailed(talk.job.id, phrases.FAILED))
    assert talk.actions == [m.PlayCue(Cue.FAILURE), m.Say(phrases.FAILED, "error")]


def test_follow_ups_remember_the_last_question_until_the_view_changes():
    talk = Talk().hear("What's the dose?")
    assert "dose" in talk.hear("and for children?").job.history.questions[0]
    assert talk.send(m.ViewLeft()).hear("and for children?").job.history.questions == ()


def test_a_held_picture_is_kept_until_look_again():
    talk = Talk().hear("hold this")
    assert m.Hold(True) in talk.actions
    assert not talk.send(m.ViewLeft(), m.ViewSteady(), m.CameraState(phrases.CAMERA_LOST)).jobs
    assert talk.hear("What's the dose?").jobs
    talk.send(m.CameraState()).hear("look again")
    assert m.Hold(False) in talk.actions and talk.job.kind == "describe"


def test_repeat_and_spell():
    talk = Talk()
    assert talk.hear("repeat").said == [phrases.NOTHING_TO_REPEAT]
    talk.hear("When does it expire?").finish(EXPIRY)
    assert talk.recall("spell that").said == ["1, 1, slash, 2, 0, 2, 8."]
    assert talk.recall("repeat").said == [EXPIRY.text]
    assert talk.send(m.ViewLeft()).hear("repeat").said == [from_earlier(EXPIRY.text)]


@pytest.mark.parametrize("text", ["repeat", "spell that", "are you sure?"])
def test_an_answer_is_recalled_as_earlier_unless_the_view_was_checked(text):
    def asked():
        return Talk().hear("When does it expire?").finish(EXPIRY)

    assert not asked().hear(text).said
    (plain,) = asked().recall(text).said
    assert asked().recall(text, out_of_view=True).said == [from_earlier(plain)]
    assert asked().hear("hold this").recall(text).said == [from_earlier(plain)]
    busy = asked().hear("What is it?")
    assert busy.hear(text).said == [from_earlier(plain)]
    assert busy.finish(BOTTLE).said == [BOTTLE.text]


def test_the_rate_stops_at_its_limits():
    talk = Talk(rate=480)
    assert m.ChangeSettings({"rate": 500}) in talk.hear("faster").actions
    assert talk.hear("faster").said == [phrases.FASTEST]
    assert m.ChangeSettings({"rate": 460}) in talk.hear("slower").actions


def test_quitting_needs_a_prompt_yes():
    talk = Talk()
    assert talk.hear("quit").said == [phrases.CONFIRM_QUIT]
    assert talk.hear("no").said == [phrases.NOT_QUITTING]
    assert not talk.hear("yes").actions
    assert m.Quit() not in talk.hear("quit").wait(60).hear("yes").actions
    assert m.Quit() in talk.hear("quit").hear("Yes.").actions


def test_stop_listening_leaves_only_start_listening_and_typing():
    talk = Talk().hear("stop listening")
    assert not talk.hear("What is this?").actions and not talk.hear(None).actions
    assert talk.send(m.Typed("What is this?")).jobs
    assert talk.hear("start listening").said == [phrases.LISTENING]
    assert talk.hear("What is this?").jobs


def test_a_wake_word_keeps_bystanders_out():
    talk = Talk(wake_word="computer", headset=True)
    assert not talk.hear("What is this?").actions
    assert talk.hear("Computer, what is this?").job.question == "what is this?"
    assert m.PlayCue(Cue.LISTENING) in talk.hear("computer").actions
    assert talk.hear("who makes it").jobs
    assert not talk.hear("who makes it").jobs


def test_push_to_talk_takes_one_utterance():
    talk = Talk(listening="push-to-talk")
    assert m.Listen(True) not in talk.actions
    assert {m.PlayCue(Cue.LISTENING), m.Listen(True)} <= set(talk.send(m.TalkKey()).actions)
    assert talk.hear("What is this?").jobs and m.Listen(False) in talk.actions
    assert talk.send(m.TalkKey()).wait(11).said == [phrases.NOTHING_HEARD]


def test_a_voice_pauses_speech_which_goes_on_unless_something_was_asked():
    talk = Talk()
    talk.talking = True
    assert talk.send(m.UserStarted()).actions == [m.PauseSpeech(True)]
    assert talk.send(m.Heard("")).actions == [m.PauseSpeech(False)]
    actions = talk.hear("stop", over_us=True).actions
    assert actions.index(m.StopSpeech()) < actions.index(m.PauseSpeech(False))


def test_a_question_that_lost_its_start_is_asked_for_again_and_a_command_is_obeyed():
    talk = Talk().hear("What is the dose?", clipped=True)
    assert not talk.jobs and talk.said == [phrases.MISSED_THE_START]
    assert Talk().hear("read everything", clipped=True).jobs


def test_what_may_be_left_of_our_own_voice_is_never_a_question():
    assert not Talk().hear("What is the dose?", over_us=True).jobs


def test_noise_is_ignored_and_unclear_speech_is_not():
    talk = Talk()
    assert not talk.hear("").actions and not talk.hear("Thank you.").actions
    assert talk.hear(None).said == [phrases.NOT_UNDERSTOOD]
    assert talk.hear(None).actions == [m.PlayCue(Cue.FAILURE)]


def test_a_camera_fault_is_said_once_and_so_is_its_end():
    talk = Talk()
    faults = m.CameraState(phrases.CAMERA_FROZEN), m.CameraState(phrases.CAMERA_LOST)
    assert talk.send(*faults).said == [phrases.CAMERA_FROZEN]
    assert talk.hear("What is this?").said == [phrases.CANNOT_SEE]
    assert talk.send(m.CameraState()).said == [phrases.CAMERA_BACK]


EVENTS = st.one_of(
    st.sampled_from(
        [m.StopKey(), m.TalkKey(), m.ViewLeft(), m.ViewSteady(), m.Tick(), m.UserStarted()]
    ),
    st.sampled_from(["", None, "stop", "hold this", "look again", "who makes it"]).map(m.Heard),
    st.integers(1, 6).map(lambda job: m.JobDone(job, Answer(f"job {job}", "answered", "vlm"))),
)


@given(st.lists(EVENTS, max_size=40))
def test_a_cancelled_job_never_speaks_and_nothing_speaks_over_the_user(events):
    talk, running, allowed, voices = Talk(), None, set(), 0
    for event in events:
        voices = max(voices + isinstance(event, m.UserStarted) - isinstance(event, m.Heard), 0)
        if isinstance(event, m.JobDone) and event.job == running:
            allowed.add(event.answer.text)
        for action in talk.send(event).actions:
            if isinstance(action, m.Job | m.Cancel):
                running = getattr(action, "id", None)
            if isinstance(action, m.Say):
                assert not voices
                assert action.answer is None or action.text in allowed


@pytest.mark.parametrize(("reply", "forgets"), [("Yes.", True), ("No.", False), ("Stop.", False)])
def test_a_spoken_forget_names_the_thing_and_waits_for_a_yes(reply, forgets):
    talk = Talk().hear("Forget that.")
    assert talk.job.kind == "ask_to_forget"
    talk.finish(Answer("Your pills.", "answered", "memory", value="my pills"))
    assert talk.said == ["Shall I forget your pills? Say yes or no."]
    jobs = [(job.kind, job.question) for job in talk.hear(reply).jobs]
    assert jobs == [("forget", "my pills")] * forgets
    assert not talk.hear("Yes.").jobs


def test_a_late_yes_forgets_nothing_and_a_typed_forget_needs_none():
    talk = Talk().hear("Forget my pills.")
    talk.finish(Answer("Your pills.", "answered", "memory", value="my pills"))
    assert not talk.wait(30).hear("Yes.").jobs
    assert talk.send(m.Typed("Forget my pills")).job.kind == "question"


def test_a_reply_is_said_as_it_comes_and_then_joins_the_history():
    talk = Talk().hear("When does it expire?")
    assert talk.send(m.SentenceReady(talk.job.id, "It is soup.")).said == ["It is soup."]
    assert not talk.wait(10).actions  # no cue sounds over the speech
    whole = replace(EXPIRY, text=f"It is soup. {EXPIRY.text}")
    (say,) = talk.send(m.JobDone(talk.job.id, whole, heard="It is soup.")).actions
    assert (say.text, say.heard) == (whole.text, "It is soup.")
    assert talk.hear("Who makes it?").job.history.exchanges == (
        ("When does it expire?", whole.text),
    )
    assert not talk.send(m.SentenceReady(talk.job.id - 1, "Too late.")).said


def test_with_no_page_being_read_next_goes_on_from_the_last_answer():
    talk = Talk().hear("What do I do first?").finish(EXPIRY)
    assert talk.hear("next").job.question == phrases.WHAT_NEXT
