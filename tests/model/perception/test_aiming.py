"""What is wrong with a picture, as perception judges it."""

import numpy as np
import pytest

from bench.aiming import hints_by_verdict
from model import answering
from model.core.phrases import FLAWS
from model.perception.aiming import judge_aim
from model.perception.perceiver import read_scene
from tests.support.aims import LABEL, PICTURES


@pytest.mark.parametrize("aim", PICTURES)
def test_each_problem_is_named(models, aim):
    assert judge_aim(read_scene(models, PICTURES[aim]())) == aim


def test_a_patch_of_glare_on_a_label_that_is_otherwise_clear(models):
    y, x = np.mgrid[:720, :960]
    light = 420 * np.exp(-((x - 480) ** 2 + (y - 320) ** 2) / 2 / 110**2)
    picture = np.clip(LABEL * 0.7 + light[..., None], 0, 255).astype(np.uint8)
    assert judge_aim(read_scene(models, picture)) == "bright"


def test_a_hopeless_picture_is_not_described(models):
    answer = answering.describe(models, read_scene(models, PICTURES["covered"]()))
    assert (answer.status, answer.text) == ("declined", FLAWS["covered"])


def test_photos_by_blind_people(models, shared):
    hints = hints_by_verdict(
        models, shared / "photos/aiming/votes.jsonl", ("unrecognizable", "no_flaw")
    )
    assert hints["unrecognizable"]["good"] <= 2 and hints["no_flaw"]["good"] >= 18
