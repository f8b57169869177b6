import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.speech.pronunciation import (
    MAX_SENTENCE,
    first_clause_first,
    sentences,
    speakable,
    spelled,
)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("-1", "minus one"),
        ("2\u00b75 ml", "two point five millilitres"),
        ("1/2-1 tablet", "one half to one tablet"),
        ("1-1/2 tsp", "one and one half teaspoons"),
        ("\u20b91,25,000", "one hundred and twenty-five thousand rupees"),
        ("Take 2 500 mg tablets", "Take two five hundred milligrams tablets"),
        ("\u00a338.20 CR", "thirty-eight pounds and twenty pence credit"),
        ("142.60-.", "minus one hundred and forty-two point six zero."),
        ("$2.5 million", "two point five million dollars"),
        ("9am-5pm", "nine am to five pm"),
        ("9:00 - 17:30", "nine o'clock to seventeen thirty"),
        ("\u00a35-\u00a310", "five pounds to ten pounds"),
        ("-5 - -1\u00b0C", "minus five to minus one degree Celsius"),
        ("250-1250 mg", "two hundred and fifty to one thousand two hundred and fifty milligrams"),
        ("10 000 IU", "ten thousand international units"),
        ("Refund 1 -2.50", "Refund one minus two point five zero"),
        ("a 5-day course", "a five day course"),
        ("200mg", "two hundred milligrams"),
        ("0.5 mg", "zero point five milligrams"),
        ("take .25 mL", "take zero point two five millilitres"),
        ("1 g", "one gram"),
        ("IS 5 ML", "is five millilitres"),
        ("1,000 IU", "one thousand international units"),
        ("1,5%", "one point five percent"),
        ("50 \u00b5g", "fifty micrograms"),
        ("125mg/5ml", "one hundred and twenty-five milligrams per five millilitres"),
        ("1-2 tablets every 4-6 hrs", "one to two tablets every four to six hours"),
        ("2.5-5ml", "two point five to five millilitres"),
        ("1\u00bd tablets", "one and one half tablets"),
        ("1/2 tsp", "one half teaspoon"),
        ("2 x 500mg", "two times five hundred milligrams"),
        ("<12 years", "less than twelve years"),
        ("-18\u00b0C", "minus eighteen degrees Celsius"),
        ("$8.10", "eight dollars and ten cents"),
        ("$1,250.00", "one thousand two hundred and fifty dollars"),
        ("\u00a30.99", "ninety-nine pence"),
        ("3,50 \u20ac", "three euros and fifty cents"),
        ("The total is 39.80.", "The total is thirty-nine point eight zero."),
        ("20/11/2027", "November twentieth, twenty twenty-seven"),
        ("11/20/2027", "November twentieth, twenty twenty-seven"),
        ("2027-03-04", "March fourth, twenty twenty-seven"),
        ("03/04/2027", "zero three, zero four, twenty twenty-seven"),
        ("17/05/27", "seventeen, zero five, twenty-seven"),
        ("EXP 11/2028.", "expiry November twenty twenty-eight."),
        ("01-NOV-2027", "one November twenty twenty-seven"),
        ("APR 30 2027", "April thirty, twenty twenty-seven"),
        ("at 9:05", "at nine oh five"),
        ("88K2301", "eight eight, K, two three zero one"),
        ("LOT AB12G", "LOT A B, one two, G"),
        ("4471902", "four four seven one, nine zero two"),
        ("555-010-9988", "five five five, zero one zero, nine nine eight eight"),
        ("Call 555-0142", "Call five five five, zero one four two"),
        ("help@example.org", "help at example dot org"),
        ("DO NOT CHEW", "do not chew"),
        ("Take 2\n30 tablets", "Take two. thirty tablets"),
    ],
)
def test_print_is_read_as_a_person_would(text, spoken):
    assert speakable(text) == spoken


@given(
    st.text(st.sampled_from("0123456789 ./-,:$%mgl<>[]&xA\x1b\n\u00bd\u20ac"), max_size=40)
    | st.text(max_size=40)
)
def test_no_markup_control_character_or_digit_is_left(text):
    spoken = speakable(text)
    assert spoken.isprintable() and not re.search(r"[<>\[\]&0-9]", spoken)


def test_long_text_is_cut_into_pieces_without_loss():
    pieces = sentences("One. " + "word " * 200 + "end.")
    assert pieces[0] == "One." and max(map(len, pieces)) <= MAX_SENTENCE
    assert " ".join(pieces).count("word") == 200


def test_spelling_names_capitals_only_where_they_matter():
    assert spelled("Arlo Co") == "A, R, L, O, space, C, O."
    assert spelled("aB-4") == "A, capital B, dash, 4."


@pytest.mark.parametrize(
    ("sentence", "opening"),
    [
        ("The total is nine dollars.", "The total is nine dollars."),
        ("For a child, take two hundred and fifty milligrams with food.", "For a child,"),
        (
            "Take two hundred and fifty milligrams every six hours or so.",
            "Take two hundred and fifty milligrams",
        ),
    ],
)
def test_a_long_sentence_is_cut_between_phrases(sentence, opening):
    pieces = first_clause_first(sentence)
    assert pieces[0] == opening and " ".join(pieces) == sentence
