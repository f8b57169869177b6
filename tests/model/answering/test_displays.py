"""Seven-segment displays, with real perception."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from model import answering
from model.perception.ocr import segments
from model.perception.ocr.marks import SEEN_ONCE
from model.perception.perceiver import read_scene
from tests.support.displays import display
from tests.support.pictures import MEDICINE, RECEIPT

LIT = {"ink": (90, 220, 255), "glass": (12, 14, 20)}


@pytest.mark.parametrize(
    ("picture", "question", "said"),
    [
        ({"rows": [("", "-21", "\u00b0C")], **LIT}, "What temperature does it show?", "-21"),
        (
            {"rows": [("", "6.3", "mmol/L")], "title": "Glucose meter"},
            "What does it say?",
            "6.3 mmol/L",
        ),
        ({"rows": [("", "81.7", "kg")]}, "How much do I weigh?", "81.7 kg"),
        (
            {"rows": [("SYS", "134", "mmHg"), ("DIA", "87", "mmHg"), ("PULSE", "71", "")]},
            "What's my blood pressure?",
            "134 over 87, pulse 71",
        ),
    ],
)
def test_a_reading_keeps_its_sign_point_unit_and_label(models, picture, question, said):
    scene = read_scene(models, display(**picture))
    assert said in answering.answer(models, scene, question).text
    assert said in answering.describe(models, scene).text


@pytest.mark.parametrize(("looks", "sure"), [((0.02, 0, 0.85, 0), False), ((1, 1, 0.05, 1), True)])
def test_a_point_that_most_looks_miss_is_never_sure(looks, sure):
    def digit(x, value, point):
        chances = np.zeros(segments.DIGITS.stop)
        chances[segments.POINT], chances[segments.DIGITS.start + value] = point, 1
        return segments._Digit(x, 50, 40, 1, chances)

    seen = [*(digit(20, 9, point) for point in looks), digit(50, 8, 0)]
    reading = segments._number(sorted(segments._distinct(seen))).reading
    assert reading.text == "9.8" and (min(reading.confidences) > SEEN_ONCE) == sure


def test_a_blank_display_is_not_answered_with_its_label(models):
    scene = read_scene(models, display([("", " ", "mmol/L")], title="Glucose meter"))
    assert answering.answer(models, scene, "What's the reading?").status == "declined"


@pytest.mark.parametrize("lines", [MEDICINE, RECEIPT, [("Room 118", 120)]])
def test_ordinary_print_is_no_display(see, lines):
    assert not any(line.on_display for line in see(lines).lines)


def test_a_number_worn_on_a_thing_is_not_called_a_reading(models):
    scene = read_scene(models, display([("", "28", "")], **LIT))
    reply = answering.answer(models, scene, "What number is on the player's shirt?")
    assert "28" in reply.text
    assert "it shows" not in reply.text.lower()


def test_each_of_several_readings_keeps_its_label(models):
    def said(rows, *questions):
        scene = read_scene(models, display(rows))
        return [answering.answer(models, scene, question).text for question in questions]

    weather = [("IN", "21.4", ""), ("OUT", "-3.2", ""), ("HUMIDITY", "56", "%")]
    outside, inside = said(weather, "What's the temperature outside?", "How warm is it indoors?")
    assert outside.endswith("shows OUT -3.2.") and inside.endswith("shows IN 21.4.")
    (oxygen,) = said([("SpO2", "97", "%"), ("PR", "64", "bpm")], "What's my oxygen level?")
    assert "SpO2 97" in oxygen and ("64" not in oxygen or "PR 64 bpm" in oxygen)


def test_a_panel_in_ordinary_type_keeps_each_label_with_the_figure_under_it(models):
    picture = Image.new("RGB", (1000, 400), "white")
    for left, name, figure in ((120, "INDOOR", "21.4\u00b0C"), (560, "OUTDOOR", "-3.6\u00b0C")):
        ImageDraw.Draw(picture).text((left, 100), name, "black", ImageFont.load_default(34))
        ImageDraw.Draw(picture).text((left, 150), figure, "black", ImageFont.load_default(90))
    said = answering.answer(
        models, read_scene(models, np.asarray(picture)), "How cold is it outside?"
    )
    assert "OUTDOOR -3.6" in said.text and "OUTDOOR; 21" not in said.text
