"""Labels that invite a wrong answer. `bench.medicine` renders many more."""

import pytest

from bench import compare, medicine, scoring
from model import answering
from model.files import json_rows
from model.perception.perceiver import read_scene
from model.pictures import load_picture
from tests.support.pictures import label, shifted
from tests.support.scenes import typed


@pytest.fixture
def ask(models):
    return lambda lines, question: answering.answer(models, typed(*lines), question)


def test_no_rendered_label_gets_a_sure_wrong_answer(models, tmp_path):
    marks = []
    for row in compare.load(medicine.write(tmp_path, each=4, seed=7)):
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
    picture = label(["Take 2 tablets"], left=400)
    statuses = [
        answering.answer(models, read_scene(models, x), "What's the dose?").status
        for x in (picture, shifted(picture, right=322))
    ]
    assert statuses == ["answered", "unsure"]


def test_the_benchmark_reports_accuracy_stages_and_memory(tmp_path, capsys):
    questions = medicine.write(tmp_path, each=1, seed=0)
    compare.main(
        [str(questions), "--stock", "0", "--answerer", "captioner", "--out", str(tmp_path / "out")]
    )
    printed = capsys.readouterr().out
    for figure in ("wrong and sure", "first question, 5", "text reading", "product, peak memory"):
        assert figure in printed
    assert len(json_rows(tmp_path / "out")) == len(json_rows(questions))
