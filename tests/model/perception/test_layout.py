"""The layout tree, and the answers that depend on it."""

from datetime import date

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from model import answering
from model.answering.skills.expiry import against_today
from model.answering.text.page import Page
from model.core.answer import Finding
from model.core.layout import quotation
from model.perception.layout import layout_of
from model.perception.perceiver import read_scene
from tests.support.pictures import page
from tests.support.scenes import typed

MENU = typed(
    "SMALL PLATES",
    ("Olives (VG)", "$4.50"),
    ("Squid", "$9.00"),
    "PIZZAS",
    ("Marinara (VG)", "$11.00"),
    ("Ham and leek", "$15.50"),
    ("Truffle", "$19.00"),
    "PUDDINGS",
    ("Plum tart", "$7.00"),
    ("Honey cake", "$6.25"),
    "VG = vegan",
)
CARD = typed("Odile Marsh", "Fax: 020 7946 0111", "Tel: 020 7946 0222", "Mobile: 07700 900333")
BANK = typed("Pay by transfer", "Sort code: 99-12-34", "Account number: 55501234")
PIE = typed("Fish Pie", "From frozen: 50 minutes", "From chilled: 30 minutes")
LETTER = typed(
    "2 June 2033",
    "Dear Mr Oakes,",
    "Please return the signed form by 30 June 2033.",
    "Yours faithfully,",
    "Petra Lindqvist",
)


@pytest.fixture
def ask(models):
    return lambda scene, question: answering.answer(models, scene, question)


@pytest.fixture(scope="module")
def nutrition(models):
    columns = [
        (80, 100, ["Nutrition", "Fat", "Sugars", "Protein"]),
        (400, 100, ["Per 100 g", "12.5 g", "31.0 g", "6.4 g"]),
        (700, 100, ["Per serving", "3.8 g", "9.3 g", "1.9 g"]),
    ]
    return read_scene(models, page(columns, height=30))


def test_the_tree_has_headings_cells_and_footnotes():
    layout = layout_of(MENU)
    headings = [one for one in layout.statements if one.is_heading]
    assert [len(layout.under(one)) for one in headings] == [2, 3, 2]
    assert [x.cells[0].text for x in layout.statements if x.notes == ("vegan",)] == [
        "Olives (VG)",
        "Marinara (VG)",
    ]
    assert layout.statements[-1].is_footnote and layout_of(MENU) is layout


def test_two_signs_side_by_side_are_never_interleaved(models, ask):
    picture = Image.new("RGB", (1000, 500), (120, 130, 110))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(44)
    for left, text in ((60, "NO PARKING\nAT ANY TIME"), (540, "BUS STOP\nROUTE 9")):
        draw.rectangle((left, 150, left + 400, 330), fill="white")
        draw.multiline_text((left + 50, 185), text, "black", font, spacing=16)
    scene = read_scene(models, np.asarray(picture))
    signs = ["NO PARKING AT ANY TIME", "BUS STOP; ROUTE 9"]
    assert [quotation(block.statements) for block in layout_of(scene).blocks] == signs
    assert "; ".join(signs) in ask(scene, "What does it say?").text
    assert "PARKING" not in ask(scene, "Which route stops here?").text


@pytest.mark.parametrize(
    ("scene", "question", "wanted", "never"),
    [
        (CARD, "What's the phone number?", "7946 0222", "0111 900333"),
        (CARD, "What's her mobile?", "900333", "0111 0222"),
        (CARD, "Fax number, please.", "0111", "0222 900333"),
        (BANK, "What's the account number?", "55501234", "99-12"),
        (BANK, "What's the sort code?", "99-12-34", "55501234"),
        (PIE, "How long from frozen?", "50 minutes", "30"),
        (PIE, "How long does it need from chilled?", "30 minutes", "50"),
        (LETTER, "Who signed it?", "Lindqvist", "Oakes"),
        (LETTER, "Who is it addressed to?", "Oakes", "Lindqvist"),
        (LETTER, "When must I send it back by?", "30 June 2033", "Lindqvist"),
        (MENU, "How much is the honey cake?", "$6.25", "vegan 7.00"),
        (MENU, "What's the cheapest pizza?", "Marinara (VG), at $11.00", "Olives"),
        (MENU, "What's the most expensive thing?", "Truffle, at $19.00", "Ham"),
        (MENU, "What desserts are there?", "Plum tart and Honey cake", "vegan Truffle"),
        (MENU, "Which dishes are vegan?", "Olives (VG) and Marinara (VG)", "Honey"),
        (typed("Lot 4471", "Expiry: Nov 2031"), "When does it expire?", "Nov 2031", "4471"),
    ],
)
def test_a_value_is_whole_and_is_not_its_neighbours(ask, scene, question, wanted, never):
    text = ask(scene, question).text
    assert wanted in text and not any(word in text for word in never.split())


@pytest.mark.parametrize(
    ("scene", "question"),
    [
        (MENU, "How much is the lobster?"),
        (MENU, "How much is the carrot cake?"),
        (typed("Odile Marsh", "Fax: 020 7946 0111"), "What number can I ring?"),
        (typed("Sort code: 99-12-34"), "What's the account number?"),
        (LETTER, "What's today's date?"),
    ],
)
def test_a_neighbour_does_not_stand_in_for_what_is_missing(ask, scene, question):
    assert ask(scene, question).status == "declined"


@pytest.mark.parametrize(
    ("question", "cell", "other"),
    [
        ("How much sugar per serving?", "9.3 g", "31.0"),
        ("How much fat per serving?", "3.8 g", "12.5"),
        ("Fat per 100 g?", "12.5 g", "3.8"),
    ],
)
def test_a_cell_is_found_by_its_row_and_column(ask, nutrition, question, cell, other):
    text = ask(nutrition, question).text
    assert cell.replace(" ", "") in text.replace(" ", "") and other not in text


def test_change_is_worked_out_where_none_is_printed(ask):
    till = [("Tea", "$3.15"), ("Bun", "$4.20"), ("Total", "$7.35")]
    paid = ask(typed(*till, ("Cash", "$10.00")), "How much change should I get?")
    assert paid.text == "The change is $2.65, from $10 less $7.35."
    assert "$12.65" in ask(typed(*till), "What's my change from 20 dollars?").text
    assert ask(typed(*till), "How much change should I get?").status == "declined"


def test_an_expiry_is_compared_with_today(ask):
    old, new = (typed("Yoghurt", f"Use by 14 May {year}") for year in (2011, 2091))
    assert "14 May 2011. It has expired." in ask(old, "Is it past its date?").text
    assert "14 May 2091. It has not expired." in ask(new, "Has this expired?").text
    assert "years from now" in ask(new, "How long is left on it?").text


@pytest.mark.parametrize(
    ("printed", "verdict"),
    [
        ("20 March 2030", "not expired. That is 5 days from now"),
        ("15 March 2030", "not expired. That is today"),
        ("14 March 2030", "has expired. That was 1 day ago"),
        ("03/2030", "not expired. That is 16 days from now"),
        ("02/06/2030", "two ways"),
        ("05/06/2030", "not expired. That is at least 52 days"),
        ("20 March", "No year is printed"),
    ],
)
def test_a_verdict_holds_however_the_date_is_read(models, printed, verdict):
    expiry = Finding(f"the expiry date is {printed}", "answered", value=printed)
    pack = Page(typed(f"EXP {printed}"), models.intents)
    assert verdict in against_today(pack, expiry, date(2030, 3, 15), verdict_first=True).clause


@pytest.mark.parametrize(
    "rest",
    [
        [("Total", "12.52"), ("Total", "12.50"), ("Cash", "20.00"), ("Change", "7.50")],
        [("Total", "12.50"), "Tax summary", "Total 11.79 0.71"],
    ],
)
def test_of_several_totals_the_one_that_was_paid_is_given(ask, rest):
    till = typed("Kestrel Stores", ("Oil", "7.50"), ("Wick", "5.02"), *rest)
    assert "is 12.50." in ask(till, "What's the total?").text
