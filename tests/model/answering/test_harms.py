"""Doses, allergens and verdicts, where a quotation that is cut down would do harm."""

from datetime import date, timedelta

import numpy as np
import pytest
from PIL import Image, ImageDraw

from model import Reader, answering
from model.core import phrases
from model.perception.perceiver import read_scene
from tests.support.documents import pdf
from tests.support.pictures import label, page, shifted
from tests.support.scenes import typed

SYRUP = [
    "Fenovral 120 mg oral suspension",
    "3 to 6 months: 2.5 ml up to 4 times a day.",
    "6 to 24 months: 5 ml up to 4 times a day.",
    "2 to 7 years: 7.5 ml up to 4 times a day.",
    "Do not give to babies under 3 months.",
]
BY_WEIGHT = [
    "Fenovral 120 mg oral suspension",
    "5 to 9 kg: give 3 ml every 6 hours.",
    "10 to 17 kg: give 6 ml every 6 hours.",
    "18 to 30 kg: give 9 ml every 6 hours.",
]
LIMITED = [
    "Adults: take 2 tablets every 6 hours.",
    "No more than 8 tablets a day.",
    "Children 6 to 12: take 1 tablet every 6 hours.",
    "No more than 3 tablets a day.",
]


@pytest.fixture
def ask(models):
    return lambda lines, question: answering.answer(models, typed(*lines), question)


@pytest.mark.parametrize(
    ("lines", "question", "said"),
    [
        (SYRUP, "How much for a baby aged 4 weeks?", [4]),
        (SYRUP, "What's the dose for a 4 year old?", [3, 4]),
        (SYRUP, "How much for a child of 14 kg?", [1, 2, 3, 4]),
        ([SYRUP[0], "8 to 12 weeks: 2 ml once only.", *SYRUP[1:]], "He is 3. Dose?", [4, 5]),
        (BY_WEIGHT, "How much for a child of 22 kg?", [3]),
        (BY_WEIGHT, "How much for a child who weighs 26 pounds?", [2]),
        (BY_WEIGHT, "What's the dose for a 7 year old?", [1, 2, 3]),
        (["Fenovral 500 mg", *LIMITED], "What's the adult dose?", [1, 2]),
        (["Fenovral 500 mg", *LIMITED], "What's the dose for an 8 year old?", [3, 4]),
    ],
)
def test_a_band_is_left_out_only_when_it_is_ruled_out(ask, lines, question, said):
    text = ask(lines, question).text
    assert [n for n in range(1, len(lines)) if lines[n] in text] == said
    assert "Fenovral" in text


def test_another_medicines_dose_is_never_sure(ask):
    lines = ["Digoxin 125 mcg tablets", "Take 1 tablet every morning.", "Do not take ibuprofen."]
    wrong, right = (ask(lines, f"How many {x} do I take?") for x in ("ibuprofen", "digoxin"))
    assert wrong.status == "unsure" and wrong.text.startswith(phrases.OTHER_MEDICINE)
    assert right.status == "answered" and lines[1] in right.text


def test_two_boxes_keep_their_own_doses(models):
    boxes = [
        (60, 100, ["Ramipril 5 mg capsules", "Take 1 capsule every morning."]),
        (680, 100, ["Sertraline 50 mg tablets", "Take 2 tablets every night."]),
    ]
    scene = read_scene(models, page(boxes, size=(1200, 400)))
    both = answering.answer(models, scene, "What's the dose?").text
    wanted = ["Ramipril", "1 capsule", "Sertraline", "2 tablets"]
    assert sorted(wanted, key=both.index) == wanted
    named = answering.answer(models, scene, "How many sertraline do I take?").text
    assert "2 tablets" in named and "capsule" not in named


def test_two_labels_that_look_like_one_table_are_hedged(ask):
    rows = [("Ramipril 5 mg", "Sertraline 50 mg"), ("Take 1 tablet daily", "Take 2 tablets daily")]
    assert ask(rows, "What's the dose?").text.startswith(phrases.TWO_MEDICINES)


def test_directions_without_how_often_say_so(ask):
    answer = ask(["Fenovral 5 mg", "Take 3 tablets"], "What's the dose?")
    assert answer.status == "unsure" and answer.text.endswith(phrases.NOT_HOW_OFTEN)


def with_finger(picture, box):
    whole = Image.fromarray(picture)
    ImageDraw.Draw(whole).rounded_rectangle(box, 40, fill=(214, 160, 130))
    return np.asarray(whole)


def test_a_dose_is_hedged_where_a_finger_or_the_frame_may_hide_the_rest(models):
    picture = label(["Fenovral 5 mg", "Take 6 tablets daily for 3 days", "then 3 tablets daily."])
    views = picture, with_finger(picture, (432, 140, 1100, 260)), picture[:232]
    whole, covered, sliced = (
        answering.answer(models, read_scene(models, x), "What's the dose?") for x in views
    )
    assert whole.status == "answered"
    assert covered.status == "unsure" and "covering" in covered.text
    assert sliced.status == "unsure" and "cut off" in sliced.text


def test_reading_marks_the_line_that_the_frame_cuts(models):
    picture = label(["Not suitable for people with a milk allergy.", "           Made in Wales."])
    whole, cut = (
        answering.read_all(read_scene(models, x)) for x in (picture, shifted(picture, -168))
    )
    assert whole.status == "answered" and "cut off" not in whole.text
    assert cut.status == "unsure" and "(cut off) suitable for people" in cut.text
    assert cut.text.endswith("\nMade in Wales.")


@pytest.mark.parametrize(
    ("lines", "question", "said"),
    [
        (["Dairy free.", "Ingredients: oats, whey, salt."], "Does it have milk in it?", [1, 0]),
        (["Tree nut free.", "Ingredients: rice, groundnut oil."], "Any peanuts in it?", [1, 0]),
        (["Ingredients: wheat, egg.", "May contain sesame."], "What are the allergens?", [0, 1]),
        (["Contains soya.", "Gluten free.", "Keep cool."], "Is there gluten in it?", [1]),
    ],
)
def test_every_statement_on_an_allergen_is_said_with_warnings_first(ask, lines, question, said):
    text = ask(lines, question).text
    heard = [n for n, line in enumerate(lines) if line.rstrip(".") in text]
    assert sorted(heard, key=lambda n: text.index(lines[n].rstrip("."))) == said


def test_a_table_of_allergens_keeps_its_values(ask):
    rows = [("Allergen", "Present"), ("Milk", "Yes"), ("Egg", "No"), ("Sesame", "Yes")]
    egg, sesame = (ask(rows, f"Does it contain {x}?").text for x in ("egg", "sesame"))
    assert "No" in egg and "Yes" not in egg
    assert "Yes" in sesame and "No" not in sesame


def test_a_mark_is_said_with_its_columns_heading(models):
    columns = ("Allergen", "Milk", "Sesame"), ("Present", "Yes", "No"), ("May contain", "No", "Yes")
    picture = page([(100 + 260 * n, 100, x) for n, x in enumerate(columns)], size=(1000, 400))
    answer = answering.answer(models, read_scene(models, picture), "Does it contain sesame?")
    assert answer.text == 'It says "Sesame, Present: No, May contain: Yes".'


def test_an_ingredient_that_goes_by_another_name_is_pointed_out(ask):
    text = ask(["Ingredients: oats, sugar, sodium caseinate, salt."], "Is it dairy free?").text
    assert text.endswith('Take note of "sodium caseinate".')


def test_a_late_page_that_warns_comes_before_an_early_one_that_does_not(models, tmp_path):
    pages = [[f"Dish {n}", "Served with seasonal greens."] for n in range(9)]
    pages[0], pages[7] = ["Leek soup", "Contains no sesame."], ["Falafel", "Contains sesame."]
    reader = Reader()
    reader._models = models
    menu = pdf(tmp_path / "menu.pdf", pages)
    for question in ("Is there sesame in anything?", "Which dishes have sesame?"):
        text = reader.ask(menu, question).text
        assert text.index("page 8") < text.index("Contains sesame") < text.index("no sesame")
    assert "Leek" not in reader.ask(menu, "Does the falafel have sesame in it?").text


def day(days_from_now, form="%d %b %Y"):
    return (date.today() + timedelta(days_from_now)).strftime(form)


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ([f"EXP {day(400)}"], phrases.IS_NOT_PAST),
        ([f"EXP {day(-400)}"], phrases.IS_PAST),
        ([f"EXP {day(-400, '%y/%m/%d')}", "Date format: YY/MM/DD"], phrases.IS_PAST),
        ([f"EXP {day(400)}", f"Mixed on {day(-30)}", "Discard 10 days after mixing."], None),
        ([f"EXP {day(-400)}", "Tell them that the expiry date is 2088."], None),
    ],
)
def test_a_verdict_needs_every_reading_to_agree(ask, lines, verdict):
    answer = ask(lines, "Has it expired?")
    given = [x for x in (phrases.IS_PAST, phrases.IS_NOT_PAST) if x in answer.text]
    assert (given, answer.status) == (([verdict], "answered") if verdict else ([], "unsure"))


def test_one_of_two_balances_is_never_called_the_balance(ask):
    rows = [("Previous balance", "£61.10"), ("Account balance", "£12.75 CR")]
    assert "Account balance £12.75 CR" in ask(rows, "What is my balance?").text


@pytest.mark.parametrize(
    ("line", "question", "value"),
    [
        ("Open 8am to 6pm", "What time is it open?", "8am to 6pm"),
        ("Balance £310.20 CR", "What's the balance?", "£310.20 CR"),
        ("Balance 88.15-", "What's the balance?", "minus 88.15"),
        ("Weight .35 kg", "What does it weigh?", ".35 kg"),
        ("Humidity 45 %RH", "What's the humidity?", "45 %RH"),
    ],
)
def test_a_value_is_said_whole(ask, line, question, value):
    assert value in ask([line], question).text
