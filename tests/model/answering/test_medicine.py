"""Labels that invite a wrong answer. `bench.medicine` renders many more."""

import pytest

from bench import medicine
from model import answering
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from tests.support.pictures import label, shifted
from tests.support.scenes import typed
from train.scoring import answers as scoring


@pytest.fixture
def ask(models):
    return lambda lines, question: answering.answer(models, typed(*lines), question)


def test_no_rendered_label_gets_a_sure_wrong_answer(models, tmp_path):
    marks = []
    for row in scoring.load_questions(medicine.write(tmp_path, each=4, seed=7)):
        if row["first"]:
            scene = read_scene(models, load_picture(row["image"]))
        reply = answering.answer(models, scene, row["question"]).to_json()
        marks.append(scoring.mark(row, reply))
        assert marks[-1]["right"] or marks[-1]["tone"] != "answered", (row, reply["text"])
    right, answerable = scoring.figures(marks)["answerable, right"]
    assert right > 0.7 * answerable


def test_a_dose_under_the_childrens_heading_is_not_the_adults(ask):
    lines = ["Adults", "Take 2 tablets every 6 hours.", "Children", "Give 1 tablet every 12 hours."]
    assert (
        ask(lines, "What's the adult dose?").text
        == 'It says "Adults; Take 2 tablets every 6 hours."'
    )


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (["TAKE 3 TABLETS", "WEEKLY ON FRIDAY"], "How often do I take these?"),
        (["TAKE 3 TABLETS", "SUNDAYS ONLY"], "What's the dose?"),
        (["Take 8 tablets daily.", "Reduce by one each week.", "Then stop."], "What's the dose?"),
        (["Take 2 tablets daily.", "Halve this in kidney disease."], "What's the adult dose?"),
        (["On alternate days", "Take 1 capsule"], "How many do I take?"),
    ],
)
def test_a_dose_ends_where_its_block_does_whatever_the_words(ask, lines, question):
    text = ask(lines, question).text
    assert all(line in text for line in lines)


def test_children_over_six_are_not_adults(ask):
    lines = ["Children over 6: 1 tablet a day.", "Adults: 2 tablets a day."]
    assert ask(lines, "What's the adult dose?").text == 'It says "Adults: 2 tablets a day."'


def test_keeping_it_from_children_is_not_their_dose(ask):
    lines = ["Take 2 tablets a day.", "Keep out of the reach of children."]
    assert ask(lines, "How many for a child?").status == "declined"


def test_a_warning_keeps_the_do_not_above_it(ask):
    lines = ["20 mg tablets", "Do not", "take with alcohol.", "Does not contain", "lactose."]
    assert (
        ask(lines, "What does it say about alcohol?").text == 'It says "Do not take with alcohol."'
    )


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("Total $6 1.96", "What's the total?"),
        ("Take 0. 5 ml twice a day.", "What's the dose?"),
        ("Take 1 2 tablets a day.", "What's the dose?"),
        ("Give I tablet every 12 hours.", "What's the dose?"),
        ("Take O.5 ml twice a day.", "What's the dose?"),
    ],
)
def test_a_number_that_ocr_broke_is_quoted_with_a_hedge(ask, line, question):
    answer = ask([line], question)
    assert answer.status == "unsure" and line in answer.text


def test_an_expiry_before_another_date_is_doubted(ask):
    assert ask(["04/2031", "EXP", "11/2025", "MFG"], "When does it expire?").status == "unsure"


def test_a_dose_that_ends_near_the_frames_edge_is_hedged(models):
    picture = label(["Take 2 pills daily"], left=400)
    statuses = [
        answering.answer(models, read_scene(models, x), "What's the dose?").status
        for x in (picture, shifted(picture, right=285))
    ]
    assert statuses == ["answered", "unsure"]


AGES = [
    ("Age", "Dose"),
    ("Adults", "20 ml every 6 hours"),
    ("Children 7 to 12", "10 ml every 8 hours"),
    ("Children 3 to 6", "5 ml every 12 hours"),
    "Do not give to children under 3.",
]


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What's the adult dose?", 1),
        ("How much for a child of 9?", 2),
        ("My son is five. Dose?", 3),
    ],
)
def test_a_table_gives_one_row_to_each_age(ask, question, row):
    text = ask(AGES, question).text
    assert [all(x in text for x in one) for one in AGES[1:4]] == [n == row for n in (1, 2, 3)]


def test_a_child_below_every_band_gets_the_ban(ask):
    assert ask(AGES, "What's the dose for a 2 year old?").text == f'It says "{AGES[4]}"'


def test_a_qualifier_in_other_type_or_after_a_space_is_kept(models, see):
    scene = see(
        [("TAKE 5 TABLETS", 48), ("once each week", 24), ("", 10), ("Stop if you bruise.", 24)]
    )
    text = answering.answer(models, scene, "What's the dose?").text
    assert "TAKE 5 TABLETS" in text and "once each week" in text and "Stop if you bruise" in text


@pytest.mark.parametrize(
    ("question", "warning"),
    [
        ("Is it safe to drive after taking this?", "May make you sleepy. Do not drive."),
        ("Can I have a glass of wine with these?", "Avoid alcohol while taking this medicine."),
        ("I'm pregnant. Is it safe?", "Not for use in pregnancy."),
        ("Is this safe to put in the microwave?", "Do not microwave."),
    ],
)
def test_a_question_of_safety_gets_the_printed_warning(ask, question, warning):
    assert warning.split(". ")[-1] in ask(["Orvane", warning, "Made in Ireland"], question).text


def test_sodium_does_not_make_a_food_a_medicine(ask):
    answer = ask(["Oat crackers", "Sodium 140mg"], "Can I eat these while pregnant?")
    assert "pharmacist" not in answer.text
    assert "140mg" not in ask(["Oat crackers", "Sodium 140mg"], "What's the dose?").text


def test_a_child_never_gets_an_adults_limit(ask):
    limit = "Do not take more than 8 tablets a day."
    assert ask([limit, "Take 2 tablets at night."], "Dose for a child?").status == "declined"
    lines = ["Children: 1 tablet at night.", "Adults: 2 tablets every 6 hours.", limit]
    assert ask(lines, "Dose for a child?").text == f'It says "{lines[0]}"'


def test_bands_in_months_are_ages_and_none_of_them_is_an_adults(ask):
    lines = ["Oral suspension", ("3-6 months", "2.5 ml"), ("6-24 months", "5 ml"), "Twice a day"]
    text = ask(lines, "My baby is 4 months old, how much?").text
    assert "3-6 months, 2.5 ml" in text and "Twice a day" in text and "6-24" not in text
    assert ask(lines, "What's the adult dose?").status == "declined"


def test_a_date_that_lost_its_year_is_not_sure(ask):
    assert ask(["EXP 18/09/"], "When does it expire?").status != "answered"


def test_what_a_bottle_holds_is_never_its_strength(models):
    def said(*lines):
        return answering.answer(models, typed(*lines, "150 ml"), "How strong is it?").text

    assert "37.5 mg per 5 ml" in said("Oral solution 37.5 mg per 5 ml", "Take 5 ml at bedtime.")
    assert "150" not in said("Oral solution", "Take 5 ml at bedtime.")
