"""Corrections, fragments, and choosing among answers that all fit."""

import pytest

from model import answering
from model.answering.understanding.follow_ups import corrected
from model.answering.understanding.requests import understand
from model.core import phrases
from tests.support.scenes import talk, typed

JAR = typed("Harlow Farm Chutney", "Packed 04/02/2031", "Best before 19/08/2032")
PIE = typed(
    "Fish Pie",
    "Cooking instructions",
    "From chilled: bake for 25 minutes.",
    "From frozen: bake for 45 minutes.",
)
CARD = typed("Orwin Plumbing", "Office: 020 7946 0011", "Workshop: 020 7946 0852")
MENU = typed("Lunch", ("Leek soup", "$4.50"), ("Steak pie", "$9.25"), ("Apple tart", "$5.75"))
LABEL = typed("Velmarin 200 mg", "Adults: take 2 tablets daily.", "Children: take 1 tablet daily.")
FACTS = typed("Nutrition per 100 g", "Sugar 12.5 g", "Salt 0.8 g", "Protein 6.1 g")


def last_reply(models, scene, *turns):
    return answering.answer(models, scene, turns[-1], talk(turns[:-1]))


@pytest.mark.parametrize(
    ("scene", "turns", "wanted", "never"),
    [
        (JAR, ["When does it expire?", "No, the other date."], "Packed 04/02/2031", "expiry"),
        (JAR, ["When was it packed?", "not that one, the last one"], "19/08/2032", "2031"),
        (
            CARD,
            ["What's the office number?", "And the second one?"],
            "Workshop: 020 7946 0852",
            "11",
        ),
        (MENU, ["How much is the soup?", "What about the apple tart?"], "5.75", "4.50"),
        (MENU, ["How much is the soup?", "Sorry, I meant the pie, not the soup."], "9.25", "4.50"),
        (MENU, ["How much is the soup?", "And the one at the bottom?"], "Apple tart", "4.50"),
        (PIE, ["How long do I cook it?", "What about frozen?"], "45 minutes", "25"),
        (PIE, ["How long do I cook it?", "Mine's frozen though."], "45 minutes", "25"),
        (PIE, ["How long does it need in the oven? Mine's frozen."], "45 minutes", "25"),
        (PIE, ["How long do I bake it from frozen?", "and from chilled?"], "25 minutes", "45"),
        (FACTS, ["How much sugar is in it?", "no, I said salt"], "0.8 g", "12.5"),
        (LABEL, ["What's the dose?", "I meant for a child."], "1 tablet", "2 tablets"),
    ],
)
def test_a_follow_up_changes_the_last_question(models, scene, turns, wanted, never):
    text = last_reply(models, scene, *turns).text
    assert wanted in text and never not in text


def test_the_other_one_runs_out_and_is_never_made_up(models):
    turns = ["When does it expire?", "the other date", "is there another one?"]
    assert last_reply(models, JAR, *turns).text == phrases.NO_OTHER
    assert last_reply(models, JAR, turns[0], "and the third one?").status == "declined"


def test_a_dose_is_never_picked_apart(models):
    scene, question = LABEL, "What's the dose?"
    whole = last_reply(models, scene, question).text
    assert last_reply(models, scene, question, "and the second one?").text == whole


def test_two_figures_that_fit_equally_are_both_given_with_their_labels(models):
    sizes = typed("Latte", ("Small", "$3.10"), ("Large", "$4.20"))
    text = last_reply(models, sizes, "How much is it?").text
    assert "Small $3.10" in text and "Large $4.20" in text
    assert "3.10" not in last_reply(models, sizes, "How much is the large one?").text
    bill = typed("Shop", ("Subtotal", "$3.10"), ("Total", "$4.20"))
    assert "3.10" not in last_reply(models, bill, "How much is it?").text


def test_an_ordinal_that_names_something_else_is_no_pick(models):
    for text in ("and the first name?", "What about second class stamps?"):
        assert not understand(models.intents, text, ["What's the surname?"])[0].pick


@pytest.mark.parametrize("text", ["No added sugar?", "Not suitable for whom?", "no", "Notice date"])
def test_words_that_only_look_like_a_correction_are_kept(text):
    assert corrected(text) == text
