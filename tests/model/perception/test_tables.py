"""Tables, boxes and strokes in photos, through real OCR."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from model import answering
from model.core.words import tokens
from model.perception.perceiver import read_scene
from tests.support.pictures import page
from tests.support.tables import ABOVE, LEFT, TICK, table

CHART = [
    ("Medicine", "Breakfast", "Lunch", "Night"),
    ("Quenalol", "", "2 tablets", ""),
    ("Brivatine", "1 capsule", "", "3 capsules"),
    ("Sorvane", "", "", "4 tablets"),
]
WRAPPED = [
    ("Name", "Directions", "Reason"),
    ("Halvexin\n10 mg", "Take 1 tablet on\nMondays only", "Bone\nstrength"),
    ("Pirodane\n25 mg", "Take 3 capsules\nafter breakfast", "Sore\nthroat"),
    ("Lumetra\n50 mg", "Take 2 tablets\nevery night", "Leg\ncramp"),
]
FARES = [
    ("Route", "Adult", "Child", "Bicycle"),
    ("Harbour", "$4.20", "$2.10", "Free"),
    ("Airport", ABOVE, "$3.35", "$1.50"),
    ("Castle", "Not running", LEFT, "$0.90"),
]


@pytest.fixture
def sentences(models):
    return lambda image: [x.text for x in answering.read_all(read_scene(models, image)).sentences]


@pytest.mark.parametrize("rules", ["all", "rows", "none"])
def test_a_chart_keeps_its_times_of_day(models, rules):
    scene = read_scene(models, table(CHART, rules))
    assert [one.text for one in answering.read_all(scene).sentences] == [
        "Table, with 4 columns and 4 rows. Medicine, Breakfast, Lunch, Night",
        "Quenalol, Lunch: 2 tablets",
        "Brivatine, Breakfast: 1 capsule, Night: 3 capsules",
        "Sorvane, Night: 4 tablets",
    ]
    text = answering.answer(models, scene, "How many Sorvane do I take at lunch?").text
    assert text == 'It says "Sorvane, Night: 4 tablets". I see nothing under Lunch.'


@pytest.mark.parametrize("rules", ["all", "rows", "none"])
def test_wrapped_cells_stay_whole(models, rules):
    text = answering.answer(
        models, read_scene(models, table(WRAPPED, rules)), "How do I take Halvexin?"
    ).text
    assert (
        "Halvexin 10 mg, Directions: Take 1 tablet on Mondays only, Reason: Bone strength" in text
    )
    assert "capsules" not in text


def test_a_note_under_a_chart_bears_on_every_medicine(models):
    chart = table(CHART, tilt=0)
    note = page([(90, 0, ["Take each dose with food."])], (chart.shape[1], 90), 26)
    scene = read_scene(models, np.vstack([chart[:-85], np.minimum(note, chart[0, 0])]))
    assert "with food" in answering.answer(models, scene, "How do I take Quenalol?").text


def test_an_answer_is_the_cell_with_its_headings_even_if_it_is_merged(models):
    scene = read_scene(models, table(FARES, title="Ferry fares"))
    for question, cell in {
        "What's the adult fare to the airport?": "Airport, Adult: $4.20",
        "How much for a child to the harbour?": "Harbour, Child: $2.10",
        "What does a child pay to the castle?": "Castle, Adult Child: Not running",
    }.items():
        answer = answering.answer(models, scene, question)
        assert set(tokens(answer.text)) == {"it", "says", *tokens(cell)}


def test_the_first_row_of_a_form_is_no_header_unless_it_stands_out(sentences):
    rows = [("Patient", "Ines Varga"), ("Ward", "Maple"), ("Bed", "14")]
    assert sentences(table(rows))[1:] == ["Ward, Maple", "Bed, 14"]
    rows = [("Day", "Room"), ("Monday", "Maple"), ("Friday", "Alder")]
    assert sentences(table(rows, shaded=True))[1:] == ["Monday, Room: Maple", "Friday, Room: Alder"]


def test_lone_digits_in_a_table_are_not_one_number(sentences):
    rows = [("Name", "AM", "PM", "HS"), ("Quenalol", "3", "2", "4"), ("Sorvane", "2", "3", "5")]
    assert sentences(table(rows))[1] == "Quenalol, AM: 3, PM: 2, HS: 4"


def drawing():
    picture = Image.new("RGB", (1000, 420), "white")
    return picture, ImageDraw.Draw(picture), ImageFont.load_default(34)


@pytest.mark.parametrize("pitch", [52, 62])
def test_digits_in_boxes_are_one_number(sentences, pitch):
    picture, draw, font = drawing()
    draw.text((60, 180), "Account", "black", font, "lm")
    for place, digit in enumerate("4101795  "):
        left = 260 + pitch * place
        draw.rectangle((left, 150, left + 52, 210), outline="black", width=2)
        draw.text((left + 26, 180), digit, "navy", font, "mm")
    assert sentences(np.asarray(picture)) == ["Account, 4101795"]


@pytest.mark.parametrize(("colour", "rise"), [("black", 0), ("red", 0), ("red", 9), ("navy", 15)])
def test_a_struck_out_price_is_never_the_answer(models, colour, rise):
    picture, draw, font = drawing()
    for top, words in {80: "Garden spade", 160: "$48.00", 240: "$29.50"}.items():
        draw.text((200, top), words, "black", font, "lm")
    draw.line((195, 161 + rise, 320, 161 - rise), colour, 3)
    scene = read_scene(models, np.asarray(picture))
    assert "(struck out: $48.00)" in answering.read_all(scene).text
    assert answering.answer(models, scene, "How much is it?").value == "$29.50"


def test_radio_buttons_count_and_hollow_bullets_do_not(sentences):
    for chosen, heard in ((1, ["Cash (not ticked)", "Card (ticked)"]), (None, ["Cash", "Card"])):
        picture, draw, font = drawing()
        for number, word in enumerate(["Cash", "Card"]):
            y = 150 + 70 * number
            draw.circle((200, y), 15, outline="black", width=2)
            draw.circle(
                (200, y), 9 * (number == chosen), "black" if number == chosen else None, width=0
            )
            draw.text((235, y), word, "black", font, "lm")
        assert [
            x.removeprefix("O ").removeprefix("\u25cb ") for x in sentences(np.asarray(picture))
        ] == heard


STATEMENT = [
    ("Date", "Details", "Out", "In", "Balance"),
    ("2 June", "Opening", "", "", "310.00"),
    ("6 June", "Water rates", "42.00", "", "268.00"),
    ("", "Corner shop", "8.50", "", "259.50"),
    ("9 June", "Pension, weekly\npayment", "", "120.00", "379.50"),
    ("", "", "Total", "", "379.50"),
]


def test_a_blank_date_joins_no_rows_and_a_total_has_no_false_heading(sentences):
    assert sentences(table(STATEMENT, "none"))[2:] == [
        "Date: 6 June, Details: Water rates, Out: 42.00, Balance: 268.00",
        "Details: Corner shop, Out: 8.50, Balance: 259.50",
        "Date: 9 June, Details: Pension, weekly payment, In: 120.00, Balance: 379.50",
        "Total, 379.50",
    ]


def test_a_day_is_found_under_the_range_that_takes_it_in(models):
    rows = [
        ("Stop", "Mon to Fri", "Saturday"),
        ("Quay", "06:10", "07:30"),
        ("Mill", "06:25", "07:45"),
    ]
    scene = read_scene(models, table(rows))
    text = answering.answer(models, scene, "When is the bus from the mill on Wednesday?").text
    assert "06:25" in text and "07:45" not in text


def test_a_medicine_that_is_stopped_gets_no_dose(models):
    scene = read_scene(
        models, table([*CHART, ("Halvexin", "Stopped, so do not take it", LEFT, LEFT)])
    )
    text = answering.answer(models, scene, "How much Halvexin do I take at lunch?").text
    assert "Stopped, so do not take it" in text and "Lunch" not in text and "tablets" not in text


def test_ticks_in_a_photographed_chart_are_seen(models):
    rows = [
        ("Dish", "Milk", "Peanuts"),
        ("Satay", "", TICK),
        ("Flan", TICK, ""),
        ("Leek broth", "", ""),
    ]
    scene = read_scene(models, table(rows))
    assert (
        "Satay, Peanuts: \u2713"
        in answering.answer(models, scene, "Any peanuts in the satay?").text
    )
    empty = answering.answer(models, scene, "Does the leek broth contain peanuts?")
    assert empty.status != "answered" and "Satay" not in empty.text


@pytest.mark.parametrize("when", ["at 3 pm", "at three", "at 15:00"])
def test_an_hour_is_found_however_it_is_said(models, when):
    rows = [("Time", "Friday", "Sunday"), ("09:00", "Rowing", "Darts"), ("15:00", "Judo", "Tango")]
    answer = answering.answer(models, read_scene(models, table(rows)), f"What's on Sunday {when}?")
    assert answer.text == 'It says "Time: 15:00, Sunday: Tango".'


def test_a_ring_after_its_word_is_not_read_as_a_letter(sentences):
    picture = Image.fromarray(page([(80, 100, ["Large print"]), (400, 100, ["Braille"])]))
    draw = ImageDraw.Draw(picture)
    for x in (220, 485):
        draw.ellipse((x - 11, 104, x + 11, 126), outline="black", width=2)
    draw.ellipse((479, 109, 491, 121), "black")
    assert " ".join(sentences(np.asarray(picture))) == "Large print (not ticked), Braille (ticked)"
