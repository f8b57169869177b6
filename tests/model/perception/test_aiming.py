"""What is wrong with a picture, as perception judges it."""

import cv2
import numpy as np
import pytest

from bench.aiming import hints_by_verdict
from model import answering
from model.core.phrases import FLAWS
from model.perception.aiming import judge_aim
from model.perception.perceiver import read_scene
from tests.support.pictures import MEDICINE, label, shifted

LABEL = label(MEDICINE)


def glaring():
    y, x = np.mgrid[:720, :960]
    light = 900 * np.exp(-((x - 420) ** 2 + (y - 320) ** 2) / 2 / 330**2)
    return np.clip(LABEL * 0.3 + light[..., None], 0, 255).astype(np.uint8)


def far_away():
    small = cv2.resize(LABEL, None, fx=0.28, fy=0.28, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 260, 260, 340, 340, cv2.BORDER_REPLICATE)


PICTURES = {
    "good": lambda: LABEL,
    "dark": lambda: LABEL // 40,
    "covered": lambda: np.full_like(LABEL, (190, 25, 20)),
    "bright": glaring,
    "blurred": lambda: cv2.GaussianBlur(label(MEDICINE, paper=(220, 220, 220)), (0, 0), 14),
    "left": lambda: shifted(LABEL, right=-190),
    "right": lambda: shifted(LABEL, right=440),
    "top": lambda: shifted(LABEL, down=-122),
    "large": lambda: cv2.resize(LABEL[60:420, 150:560], (960, 840)),
    "small": far_away,
}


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
