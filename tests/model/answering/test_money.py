"""Banknotes, by what is printed on them. These are plain drawings with the words of real ones."""

import numpy as np
import pytest

from model import answering
from model.core import phrases
from model.perception.perceiver import read_scene
from tests.support.pictures import RECEIPT, page


def note(value, *words):
    corners = [(left, top, [value]) for left in (60, 900) for top in (50, 400)]
    return page([*corners, (230, 170, words)], (1100, 520), 40)


@pytest.fixture
def ask(models):
    return lambda image, question: answering.answer(models, read_scene(models, image), question)


@pytest.mark.parametrize(
    ("printed", "said"),
    [
        (("20", "FEDERAL RESERVE NOTE", "TWENTY DOLLARS"), "20 US dollars"),
        (("\u00a310", "Bank of England", "Ten Pounds"), "10 British pounds"),
        (("50", "EURO", "BCE ECB EZB"), "50 euros"),
        (("200", "RESERVE BANK OF INDIA", "TWO HUNDRED RUPEES"), "200 Indian rupees"),
    ],
)
@pytest.mark.parametrize("turns", [0, 1])
def test_a_notes_value_and_currency(ask, printed, said, turns):
    image = np.ascontiguousarray(np.rot90(note(*printed), turns))
    for question in ("Which note is this?", "How much is this?"):
        assert ask(image, question).text == f"It's a note for {said}."


def test_a_folded_note_that_shows_part_of_its_value_is_not_sure_of_it(ask):
    whole = page([(60, 200, ["RESERVE BANK OF INDIA"]), (700, 80, ["500"])], (900, 520), 44)
    assert ask(np.ascontiguousarray(whole[:, :752]), "Which note is this?").status != "answered"


def test_it_never_says_that_a_note_is_genuine(ask):
    for question in ("Is this note real?", "Do you think it could be a forgery?"):
        assert ask(note("20", "FEDERAL RESERVE NOTE"), question).text == phrases.NO_GENUINE


def test_a_receipt_is_no_note(models, see):
    scene = see([*RECEIPT, "EURO 10"], size=(960, 860))
    assert "note" not in answering.answer(models, scene, "How much is this?").text
