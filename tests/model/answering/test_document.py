"""A whole page, in reading order and in sentences."""

from hypothesis import given
from hypothesis import strategies as st

from model import answering
from model.perception.perceiver import read_scene
from tests.support.newsletter import LEFT, NEWSLETTER, RIGHT, SENTENCES
from tests.support.pictures import RECEIPT, page
from tests.support.scenes import typed


def steps(scene):
    return [one.text for one in answering.read_all(scene).sentences]


def test_columns_are_read_one_by_one_and_a_table_by_rows(models):
    scene = read_scene(models, NEWSLETTER)
    assert answering.read_all(scene).text.splitlines()[1:9] == [*LEFT, *RIGHT, "Day, Opens, Closes"]
    assert steps(scene) == SENTENCES


def test_three_columns(models):
    columns = [
        [f"The {name} column starts here", f"and the {name} one ends here."] * 2
        for name in ("first", "second", "third")
    ]
    scene = read_scene(
        models, page([(30 + 390 * n, 60, x) for n, x in enumerate(columns)], height=22)
    )
    assert answering.page_text(scene).splitlines() == [
        line for column in columns for line in column
    ]


def test_a_receipt_keeps_its_amounts_on_their_rows(see):
    assert "Total $8.10" in answering.read_all(see(RECEIPT)).text.splitlines()


def test_a_dosing_table_keeps_each_dose_with_its_people():
    scene = typed(
        ("Adults and children", "take 2 tablets every"),
        ("over twelve years.", "six hours with food."),
        ("Children under twelve.", "take 1 tablet a day."),
    )
    assert steps(scene) == [
        "Adults and children over twelve years. take 2 tablets every six hours with food.",
        "Children under twelve. take 1 tablet a day.",
    ]


def test_a_title_and_a_decimal_do_not_end_a_sentence():
    said = steps(typed("Ask Dr. Quill for 2.5 ml. Then rest, and do not", "drive."))
    assert said == ["Ask Dr. Quill for 2.5 ml.", "Then rest, and do not drive."]


CELL = st.sampled_from(["Tea is served here.", "and then some more", "12.50", "Total", "to be"])


@given(st.lists(st.lists(CELL, min_size=1, max_size=2).map(tuple), min_size=1, max_size=9))
def test_no_line_is_lost_or_read_twice(rows):
    scene = typed(*rows)
    answer = answering.read_all(scene)
    assert sorted(answer.text.split()) == sorted(scene.text.split())
    spoken = " ".join(steps(scene)).replace(",", "")
    assert sorted(spoken.split()) == sorted(scene.text.split())
