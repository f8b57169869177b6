"""When and how an aiming hint is said."""

import pytest

from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from tests.support.aims import LABEL, PICTURES
from tests.support.pictures import shifted, video
from tests.support.running import SMALL
from tests.support.talk import BOTTLE, Talk


def aimed(talk, aim, mirrored=False):
    talk.send(m.ViewLeft(), m.ViewSteady())
    return talk.send(m.AimJudged(aim, mirrored, talk.job.id))


@pytest.mark.parametrize(
    ("settings", "mirrored", "hint"),
    [
        ({"camera": "phone.mp4"}, False, "Text is cut off at the left. Move the camera left."),
        ({"camera": "0"}, False, "Text is cut off at your right. Move it left."),
        ({"camera": "0"}, True, "Text is cut off at your left. Move it right."),
        ({"facing": "away"}, False, "Text is cut off at the left. Move the camera left."),
    ],
)
def test_directions_are_the_users_own(settings, mirrored, hint):
    assert aimed(Talk(**settings), "left", mirrored).said == [hint]


def test_the_way_that_the_camera_faces_can_be_said():
    talk = Talk().hear("The camera faces away.")
    assert m.ChangeSettings({"facing": "away"}) in talk.actions
    assert aimed(talk, "top").said == [phrases.CUT_OFF_HINTS["away"]["top"]]


def test_hints_are_spaced_out_not_repeated_and_never_stale():
    talk = Talk().send(m.AimJudged("dark"))
    assert talk.said == [phrases.HINTS["dark"]]
    assert not talk.send(m.AimJudged("bright"), m.AimJudged("moving")).said
    assert talk.wait(3).said == [phrases.HINTS["moving"]]
    assert not talk.send(m.AimJudged("moving")).wait(600).said
    talk.talking = True
    talk.send(m.AimJudged("dark"), m.ViewLeft())
    talk.talking = False
    assert not talk.wait(5).said


def test_good_follows_a_hint_and_comes_before_the_description():
    assert not aimed(Talk(), "good").said
    talk = aimed(Talk(), "blurred").finish(None).wait(2)
    assert talk.jobs, "the autofocus may have mended it"
    talk.talking = True
    talk.send(m.AimJudged("good", job=talk.job.id)).finish(BOTTLE)
    talk.talking = False
    assert talk.wait(1).said == ["Good."] and talk.wait(1).said == [BOTTLE.text]


def test_a_poor_view_is_not_looked_at_for_ever():
    talk, looks = aimed(Talk(), "dark"), 0
    while talk.finish(None).wait(2).jobs:
        looks += 1
        assert looks < 20 and not talk.send(m.AimJudged("dark", job=talk.job.id)).said


def test_hints_can_be_tones_or_off():
    talk = Talk(hints="tones")
    assert aimed(talk, "dark").actions == [m.PlayCue(Cue.POOR_LIGHT)]
    assert aimed(talk, "good").actions == [m.PlayCue(Cue.WELL_AIMED)]
    assert not aimed(Talk().hear("hints off"), "dark").actions


def test_a_video_of_someone_aiming(launch, tmp_path):
    sweep = [(shifted(LABEL, right=60 * (n % 8) - 200, down=45 * (n % 3)), 0.1) for n in range(60)]
    shots = [(PICTURES["dark"](), 14), *sweep, (PICTURES["left"](), 5), (LABEL, 5)]
    app = launch("--camera", video(tmp_path / "aiming.avi", shots), "--facing", "towards", *SMALL)
    for hint in ("Too dark", "Hold still", "cut off at your right. Move it left", "Good"):
        app.spoken("hint", hint)
    app.expect("description", "Velmarin 200 mg")
