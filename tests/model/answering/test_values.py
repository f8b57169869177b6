from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from model.answering.text.bands import band_asked, band_printed
from model.answering.text.values import (
    amount_of,
    days_in,
    days_meant,
    dimension,
    unit_name,
    values_in,
    whole_value,
)


@pytest.mark.parametrize(
    ("form", "texts"),
    [
        (
            "date",
            ["Nov 2021", "18 March 2031", "March 18, 2031", "2031-03-18", "18/03/31", "08/27"],
        ),
        ("date", ["16 NOV", "APR302013", "01-NOV-2017", "15.04.2033", "3rd of May", "11/2028"]),
        (
            "amount",
            ["$4.99", "£1,250.00", "€3,50", "R 49.99", "Rs. 1,20,000", "NZ$12", "75p", "8.10"],
        ),
        ("phone", ["020 7946 0123", "(415) 555-0132", "+61 2 5550 1234", "1-800-555-0199"]),
        (
            "quantity",
            ["140mg", "2.5 ml", "12 fl oz", "-18°C", "580.8 kcal", "1/2 cup", "8%", "65kJ"],
        ),
        ("duration", ["45 minutes", "3-4 mins", "28 days"]),
        ("time", ["14:32", "9:05 pm", "7am"]),
        ("web", ["www.example.org/menu", "help@example.com"]),
        ("code", ["88K2301", "RT-410", "99-41-63"]),
    ],
)
def test_a_value_is_found_whole(form, texts):
    for text in texts:
        assert [(x.form, x.text) for x in values_in(f"Note: {text} only")] == [(form, text)]


def test_an_amount_is_parsed_as_its_country_writes_it():
    texts = "€1.250,50", "$1,250.50", "Rs. 1,250.50"
    assert set(map(amount_of, texts)) == {Decimal("1250.50")}


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Nov 2021", [(2021, 11, 30)]),
        ("08/27", [(2027, 8, 31)]),
        ("25/12/71", [(2071, 12, 25)]),
        ("03/04/2026", [(2026, 3, 4), (2026, 4, 3)]),
        ("2026/02/03", [(2026, 2, 3)]),
        ("45/45/2026", []),
    ],
)
def test_a_date_has_each_meaning_that_it_could_have(text, days):
    assert days_meant(text) == {date(*day) for day in days}


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("Net .35 kg", ".35 kg"),
        ("Freezer -21 °C", "-21 °C"),
        ("Open 8am to 6pm", "8am to 6pm"),
        ("Bake for 20 - 25 minutes", "20 - 25 minutes"),
        ("Balance £310.20 CR", "£310.20 CR"),
        ("Balance 88.15-", "88.15-"),
        ("Refund ($14.00)", "($14.00)"),
        ("Apples $2.40/kg", "$2.40/kg"),
        ("Humidity 45 %RH", "45 %RH"),
    ],
)
def test_a_value_keeps_all_that_changes_its_sense(line, whole):
    assert {whole_value(line, value) for value in values_in(line)} == {whole}


def test_a_count_beside_a_price_is_no_range():
    line = "Tea 2 - 3.50"
    assert [whole_value(line, value) for value in values_in(line)] == ["2", "3.50"]


PIECES = """0 1 7 12 31 99 2031 00000000000 . , / - : % ° $ € £ ½ ² · ( ) RH kg mg ml C F dB pH e
    nan inf May feb years weeks under over to am pm CR YY MM DD degree delta per _ ٣ İ"""
ANY_TEXT = st.text(max_size=20) | st.lists(
    st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=12
).map("".join)


@given(ANY_TEXT)
@example("45 %RH")
def test_any_text_can_be_parsed(text):
    values = values_in(text)
    assert all(a.end <= b.start for a, b in pairwise(values))
    for value in values:
        assert text[value.start : value.end] == value.text
        assert value.text in whole_value(text, value) in text
        assert isinstance(unit_name(value.text), str)
    assert all(isinstance(day, date) for order in ("", "YMD") for day in days_meant(text, order))
    assert isinstance(amount_of(text), Decimal | None)
    assert isinstance(dimension(text), str | None)
    assert (days_in(text) or 0) >= 0
    assert not band_printed(text).rules_out(band_asked(""))
    assert not band_printed("").rules_out(band_asked(text))


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("Children 6-12 years: 1 to 2 tablets", ["6 years", "12 years"], ["5 years", "14 years"]),
        ("Adults and children over 12: take 2 tablets", ["12 years", "30 years"], ["11 years"]),
        ("Adults: take 1 to 2 tablets", ["30 years"], ["2 years", "12 years"]),
        ("Infants 3 to 6 months: 2.5 ml", ["5 months", "14 weeks"], ["4 weeks", "4 years"]),
        ("Not for children under six", ["5 years"], ["6 years", "30 years"]),
        ("12 years and over: 10 ml", ["12 years", "70 years"], ["8 years", "12 months"]),
        ("Age 12 and over", ["12 years", "70 years"], ["8 years"]),
        ("10 to 15 kg: 5 ml", ["12 kg", "28 pounds", "40 years"], ["20 kg", "12 pounds"]),
        ("4 to 6 years: 10 ml", ["5 years", "20 kg"], ["5 weeks"]),
    ],
)
def test_a_band_rules_out_only_a_measure_of_its_own_kind(text, inside, outside):
    band = band_printed(text)
    kept = [x for x in inside + outside if not band.rules_out(band_asked(f"She is {x}."))]
    assert kept == inside


def test_a_count_is_not_an_age():
    assert not band_printed("Take 1 to 2 tablets for 3 months")
    assert not band_asked("Is 2 tablets too many?")
    assert band_asked("She's 18 months old").ages[0].least == pytest.approx(1.5)
