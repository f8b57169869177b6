"""Whether a later frame still shows the same print, from its pixels alone."""

import cv2
import numpy as np
import pytest

from model.core.scene import Box
from model.perception.alignment import Comparison
from tests.support.pictures import page

DOSE = "Take 8 of 2.5 mg"
SIZE = 1280, 720


def printed(dose, height, faint=False):
    lines = ["Velmarin tablets for adults", dose, "Keep out of the reach of children"]
    picture = page([(300, 200, [*lines, "Store below 25 C in a dry place"])], SIZE, height)
    return np.uint8(picture * 0.25 + 150 if faint else picture * 0.72 + 30)


def shaken(picture, random):
    move = cv2.getRotationMatrix2D((640, 360), random.uniform(-0.3, 0.3), 1)
    move[:, 2] += random.uniform(-3, 3, 2)
    moved = cv2.warpAffine(picture, move, SIZE, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    noisy = cv2.GaussianBlur(moved, (0, 0), 0.8) + random.normal(0, 3, (*SIZE[::-1], 1))
    return np.uint8(noisy.clip(0, 255))


@pytest.mark.parametrize(("height", "faint"), [(12, False), (20, False), (20, True), (40, True)])
def test_a_shaken_frame_is_the_same_and_one_changed_digit_or_point_is_not(height, faint):
    random = np.random.default_rng(0)
    first = shaken(printed(DOSE, height, faint), random)
    assert Comparison(first, shaken(printed(DOSE, height, faint), random)).all_same
    for other in ("Take 6 of 2.5 mg", "Take 3 of 2.5 mg", "Take 8 of 2.6 mg", "Take 8 of 2 5 mg"):
        assert not Comparison(first, shaken(printed(other, height, faint), random)).all_same


def test_a_change_is_found_only_where_it_is():
    random = np.random.default_rng(0)
    changed = Comparison(*(shaken(printed(x, 40), random) for x in (DOSE, "Take 3 of 2.5 mg")))
    assert changed.is_same(Box(0.2, 0.26, 0.8, 0.35))
    assert not changed.is_same(Box(0.2, 0.36, 0.8, 0.43))


def test_a_view_that_has_slid_may_have_new_print_in_it():
    picture = printed(DOSE, 40)
    assert not Comparison(picture, np.roll(picture, 40, axis=1)).all_same
    assert not Comparison(picture, picture[:-10]).all_same
