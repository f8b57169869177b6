"""What the extractor and the question model learn from real questions."""

import pytest

from model.answering.text.page import Page
from model.core.errors import InputError
from tests.support.scenes import typed
from train.data.fields.locating import places_of
from train.data.real_questions import hints_of_photos
from train.data.spans import read_told, spans_of_page


def asked(question, *answers):
    return {"question": question, "wanted": [{"any_of": [answer]} for answer in answers]}


@pytest.mark.parametrize(
    ("answer", "found"),
    [("400 g", ["400g", "400 G"]), ("40", []), ("Harlow Farm", ["Harlow Farn"]), ("Oat", [])],
)
def test_an_answer_is_placed_wherever_it_is_printed_whole(answer, found):
    text = "# Harlow Farn\nNet 400g\nBoat, 400 G"
    assert [text[start:end] for start, end in places_of([answer], text)] == found


def test_each_part_of_a_question_gets_its_own_span_and_a_missing_answer_gets_none(models):
    page = Page(typed("Harlow Farm", ("Price", "$2.40"), "Use by 3 May 2031"), models.intents)
    both = asked("How much is it, and when does it expire?", "2.40", "3 May 2031")
    spans = list(spans_of_page(page, [both, asked("What's the phone number?")]))
    assert [[x.text[a:b] for a, b in x.places] for x in spans] == [["2.40"], ["3 May 2031"], []]


def test_a_printed_answer_rules_out_the_intents_that_it_would_not_meet():
    rows = [asked("How boozy is it?", "13%"), asked("Who wrote it?", "Ann Lee"), asked("Why?")]
    (_, figure), (_, name) = hints_of_photos(rows)
    assert "strength" in figure - name and "author" in name - figure
    assert not {"hazard", "colour", "unsupported"} & (figure | name)


def test_a_file_without_ocr_words_is_refused(tmp_path):
    (path := tmp_path / "texts.jsonl").write_text('{"question": "What is it?"}')
    with pytest.raises(InputError, match="line 1: it needs"):
        list(read_told([path]))
