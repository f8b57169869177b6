from datetime import date
from decimal import Decimal

import pytest

from model.answering.text.doses import Ages, ages_asked, ages_printed
from model.answering.text.values import amount_of, days_meant, values_in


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
    ("text", "inside", "outside"),
    [
        ("Children 6-12 years: 1 to 2 tablets", [6, 12], [5, 14, 30]),
        ("Adults and children over 12: take 2 tablets", [12, 30], [11]),
        ("Adults: take 1 to 2 tablets", [30], [2, 12]),
        ("Infants 3 to 6 months: 2.5 ml", [0.4], [1, 4]),
        ("Not for children under six", [5], [6, 30]),
        ("12 years and over: 10 ml", [12, 70], [8]),
    ],
)
def test_whom_a_line_is_for(text, inside, outside):
    ages = ages_printed(text)
    assert [x for x in inside + outside if ages.meets(Ages(x, x))] == inside


def test_a_count_is_not_an_age():
    assert ages_printed("Take 1 to 2 tablets for 3 months") is None
    assert ages_asked("Is 2 tablets too many?") is None
    assert ages_asked("She's 18 months old") == Ages(1.5, 1.5)
