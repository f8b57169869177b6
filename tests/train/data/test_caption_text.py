"""The data set builder's text stages, through the real spaCy and T5."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from train import build
from train.data.papers.cleaning import clean
from train.data.papers.parsing import parser
from train.data.papers.pruning import STAND_IN, prune
from train.data.papers.scene_text import is_printed, scene_text

pytestmark = pytest.mark.slow

FIGURE_7 = "The sign that says Beacon Lighting on it above the entrance to a store"


def pruned(caption, read=""):
    doc = parser()(caption)
    return prune(doc, scene_text(doc, read.split()))


@pytest.mark.parametrize("ending", ["", ".", " ."])
def test_the_papers_figure_7(capsys, ending):
    assert build.main(["prune", FIGURE_7 + ending, "--ocr", "Beacon", "Lighting"]) == 0
    assert capsys.readouterr().out == "The sign above the entrance to a store\n"


@pytest.mark.parametrize(
    ("caption", "read", "left"),
    [
        (
            "A book by Mark Hillary titled CEO sits on top of a box",
            "CEO",
            "A book sits on top of a box",
        ),
        ("a bottle of norvik ketchup on a table", "NORVIK", "a bottle of ketchup on a table"),
        ("a bottle of norvikson ketchup", "N0RVIKSON", "a bottle of ketchup"),
        ("a can of harlow farm soup", "HARLOWFARM", "a can of soup"),
        ("An Oakden laptop on a desk", "oakden laptop", "A laptop on a desk"),
        ("a jersey with the number 23 on it hangs on a wall", "23", "a jersey hangs on a wall"),
        (
            "a book called lord of the mice lies on a bed",
            "lord of the mice",
            "a book lies on a bed",
        ),
        ("The sign above the door says Kestrel Stores.", "", "The sign above the door"),
        ('A mug with the words "good morning" next to a plate', "", "A mug next to a plate"),
        ("A package of Harlow Farm brand cheese on a plate.", "", "A package of cheese on a plate"),
        ("a blue container with norvik written on it", "NORVIK", "a blue container"),
        ("can of Kestrel brand Royal Milk Tea", "", "can"),
        ("Package with a label and the text Norvik", "", "Package with a label"),
        ("A 12 oz bottle of water", "", "A bottle of water"),
        ("Harlow Farm on a table", "harlow farm", "something on a table"),
    ],
)
def test_scene_text_goes_and_the_rest_stays_whole(caption, read, left):
    assert pruned(caption, read) == left


@pytest.mark.parametrize(
    "caption", ["A dog on the bed it sleeps in.", "A DVD and 2 cans next to a TV", "a red box"]
)
def test_a_caption_without_scene_text_is_left_as_it_is(caption):
    assert pruned(caption, "the on a SALE") == caption


WORDS = """a the sign box that says on it of with and Kestrel Farm 23 titled " ' , . - 's by is can
brand number written ( )""".split()


@settings(max_examples=100)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_whatever_the_grammar_no_print_is_left(words):
    left = pruned(" ".join(words), "KESTREL 23")
    assert not {"Kestrel", "23", STAND_IN} & set(left.split())


@pytest.mark.parametrize(
    ("question", "cleaned"),
    [
        ("what does the sign above the entrance say on it", "what does the sign say on it?"),
        ("What is the title of the book by Mark Hillary?", "what is the title of the book?"),
        ("What book is on the box?", "what is the title of the book?"),
        ("What is the number on the Beacon Lighting sign?", "what is the number on the sign?"),
        ("What is the price of the big red box that is open?", "what is the price of the box?"),
        ("What is the name of the submarine?", "what is the name of the sign?"),
        ("What is Beacon Lighting?", ""),
        ("", ""),
    ],
)
def test_a_question_leaks_no_answer_and_no_description(question, cleaned):
    caption = f"{FIGURE_7}, a box and a book by Mark Hillary"
    assert clean(question, caption, ["Beacon Lighting", "Mark Hillary"], "sign") == cleaned


def test_one_word_that_ocr_read_keeps_an_answer():
    assert is_printed("The Royal Legacy", ["ROYAL", "LEGAC"])
    assert not is_printed("The Royal Legacy", ["THE", "END"])


def test_questions_are_written_for_print_that_ocr_read(tmp_path, capsys):
    book = "A book by Mark Hillary titled CEO sits on top of a box"
    rows = [
        {"image": "a", "captions": [book, "A book on a box"], "ocr": ["CEO", "MARK HILLARY"]},
        {"image": "b", "captions": [book], "ocr": ["CEO"]},
        {"image": "c", "caption": FIGURE_7},
        {"image": "d"},
    ]
    (file := tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-16")
    assert build.main(["text", str(file), "--device", "cpu"]) == 0
    printed = capsys.readouterr()
    made = [json.loads(line) for line in printed.out.splitlines()]
    title, author = "what is the title of the book?", "who is the author of the book?"
    assert [dict(zip(row["questions"], row["answers"], strict=True)) for row in made] == [
        {author: "Mark Hillary", title: "CEO"},
        {},
        {title: "CEO"},
        {"what does the sign say?": "Beacon Lighting"},
    ]
    assert "row 4" in printed.err
