"""Fractions and the other figures of a dose, which are read twice."""

from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from assistant.conversation.modes.live_reading import LiveReading
from assistant.conversation.modes.search import Search
from assistant.core import messages as m
from assistant.speech.pronunciation import speakable
from model import answering
from model.core.errors import never_cancelled
from model.perception.ocr.decimals import with_decimals
from model.perception.ocr.engines import Reading
from model.perception.ocr.figures import compared
from model.perception.ocr.lines import TextRegion
from model.perception.perceiver import read_scene


def drawn(line, font="DejaVuSans"):
    face = ImageFont.truetype(Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf"), 36)
    picture = Image.new("RGB", (900, 400), "white")
    for number, text in enumerate(["Orvane 20 mg tablets", line]):
        ImageDraw.Draw(picture).text((120, 130 + 60 * number), text, "black", face)
    return np.asarray(picture)


@pytest.mark.parametrize("font", ["DejaVuSans", "DejaVuSerif-Bold"])
@pytest.mark.parametrize("amount", ["¼", "½", "¾", "2¼", "1½", "⅓", "⅔", "⅛"])
def test_a_fraction_is_said_as_printed(models, amount, font):
    scene = read_scene(models, drawn(f"Take {amount} tablet every night", font))
    answer = answering.answer(models, scene, "What's the dose?")
    assert f"Take{amount}tablet" in answer.text.replace(" ", "")


def test_a_fraction_that_ocr_cannot_give_is_never_sure_on_any_path(models):
    scene, live = read_scene(models, drawn("Take ⅓ tablet every night")), LiveReading()
    replies = [
        answering.answer(models, scene, "How much do I take?"),
        answering.read_all(scene),
        Search(m.Mode(1, "find", "the dose", "away"), models, print, 0).step(
            scene, 1, never_cancelled
        ),
        *filter(None, (live.step(scene) for _ in range(6))),
    ]
    doses = [one for one in replies if "Take" in one.text]
    assert len(doses) == 4
    assert all(x.status == "unsure" and "not sure" in x.text and "⅓" in x.text for x in doses)


@pytest.mark.parametrize("amount", ["1", "2", "0.5", "12.5", "1/2"])
def test_figures_on_which_both_readings_agree_are_sure(models, amount):
    scene = read_scene(models, drawn(f"Take {amount} ml every 8 hours"))
    assert answering.answer(models, scene, "What's the dose?").status == "answered"
    assert answering.read_all(scene).status == "answered"


@pytest.mark.parametrize(
    ("first", "second", "best", "differ"),
    [
        ("Take 2 tablets", "take2tablets", "Take 2 tablets", False),
        ("Take 10 tablets", "tahelotabiets", "Take 10 tablets", False),
        ("Take 3 tablets", "take8tablets", "Take 3 tablets", True),
        ("Take 25 ml", "take2.5ml", "Take 25 ml", True),
        ("Take 2.5 ml", "take25ml", "Take 2.5 ml", True),
        ("Take 2 ml", "take12ml", "Take 2 ml", True),
        ("Take 2½ tablets", "take2¼tablets", "Take 2¼ tablets", True),
        ("Take 1/4 tablet", "take¼tablet", "Take ¼ tablet", True),
        ("Take % tablet", "take⅛tablet", "Take ⅛ tablet", True),
        ("Take \u221b tablet", "take¾tablet", "Take ¾ tablet", True),
        ("Cold & Flu", "cold8flu", "Cold & Flu", False),
        ("Take tablet", "take⅓tablet", "Take ⅓ tablet", True),
    ],
)
def test_two_readings(first, second, best, differ):
    reading, disputed = compared(*(Reading(x, (0.99,) * len(x)) for x in (first, second)))
    assert (reading.text, disputed, len(reading.confidences)) == (best, differ, len(best))


def test_every_fraction_can_be_spoken():
    assert speakable("Take 1⅛ or ⅜.") == "Take one and one eighth or three eighths."


def tagged(large, small, drop, size=60):
    """A large figure, with smaller digits after it that start `drop` pixels below its top."""
    picture = Image.new("RGB", (700, 400), "white")
    draw, face = (
        ImageDraw.Draw(picture),
        Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"),
    )
    draw.text((360, 150), large, "black", ImageFont.truetype(face, 120), "rt")
    draw.text((364, 150 + drop), small, "black", ImageFont.truetype(face, size), "lt")
    return np.asarray(picture)


@pytest.mark.parametrize(
    ("large", "small", "drop", "size", "read"),
    [("64", "90", 0, 60, "64.90"), ("3", "49", 0, 64, "3.49"), ("64", "90", 0, 120, "6490")],
)
def test_small_raised_digits_are_cents(models, large, small, drop, size, read):
    assert read_scene(models, tagged(large, small, drop, size)).text == read


@pytest.mark.parametrize(("top", "read"), [(150, ["21.5"]), (100, ["21", "5"])])
def test_a_small_digit_that_was_read_apart_is_a_decimal_unless_it_is_raised(top, read):
    def region(text, left, top, right, bottom):
        quad = np.float32([(left, top), (right, top), (right, bottom), (left, bottom)])
        return TextRegion(quad, Reading(text, (0.99,) * len(text)))

    found = [region("21", 100, 100, 220, 200), region("5", 225, top, 255, top + 48)]
    blank = np.zeros((300, 400, 3), np.uint8)
    assert [x.reading.text for x in with_decimals(blank, found)] == read


def test_the_sign_after_a_packs_amount_is_no_letter(see):
    assert [line.text for line in see(["Net 250mle", "Large"]).lines] == ["Net 250ml", "Large"]
