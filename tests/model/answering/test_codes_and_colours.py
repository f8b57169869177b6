import numpy as np
import pytest

from model import answering
from model.core import phrases
from model.core.files import json_rows
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from tests.support.pictures import SOUP, label, page, with_code

LINK = "https://example.org/menu?table=4"


@pytest.fixture
def ask(models):
    return lambda picture, question: answering.answer(models, read_scene(models, picture), question)


def test_photographed_barcodes(ask, shared):
    folder = shared / "photos/barcodes"
    for _, row in json_rows(folder / "codes.jsonl"):
        answer = ask(load_picture(folder / row["image"]), "What's the barcode number?")
        assert (answer.text, answer.status) == (f"The barcode is {row['code']}.", "answered")


def test_a_qr_code_is_read_out_with_or_without_a_question(models, ask):
    picture = with_code(page([]), LINK)
    scene, said = read_scene(models, picture), f'The QR code says "{LINK}".'
    assert ask(picture, "Scan the QR code").text == said
    assert answering.describe(models, scene).text == answering.read_all(scene).text == said


def test_the_kind_of_code_that_was_asked_for_is_the_one_read(ask):
    both = with_code(with_code(page([]), LINK), "4006381333931", "EAN13", (80, 80), 3)
    assert ask(both, "Read the barcode").text == "The barcode is 4006381333931."
    assert ask(label(SOUP), "Read the barcode").text == phrases.NO_BARCODE


def test_a_description_mentions_a_code(models):
    scene = read_scene(models, with_code(label(SOUP), LINK, at=(640, 420)))
    assert answering.describe(models, scene).text.endswith("It has a QR code.")


def test_a_code_cannot_hold_control_characters_or_go_on_for_ever(ask):
    text = ask(
        with_code(page([]), "go\ton\nand on " * 80, at=(50, 50)), "What's in the QR code?"
    ).text
    assert text.isprintable() and len(text) < 500 and "is long" in text


def cloth(colour):
    weave = np.random.default_rng(0).normal(0, 4, (240, 320, 1))
    return np.clip(np.float32(colour) + weave, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("colour", "name"),
    [
        ((190, 30, 35), "red"), ((30, 60, 150), "blue"), ((40, 130, 60), "green"),
        ((235, 215, 50), "yellow"), ((110, 70, 35), "brown"), ((128, 128, 130), "grey"),
        ((240, 150, 185), "pink"), ((240, 240, 236), "white"),
    ],
)  # fmt: skip
def test_the_colour_of_cloth_that_fills_the_view(ask, colour, name):
    answer = ask(cloth(colour), "What colour is my shirt?")
    assert (answer.text, answer.status) == (f"The middle of the view is {name}.", "answered")


def test_no_colour_is_sure_in_poor_light(ask):
    assert ask(cloth((12, 4, 4)), "What colour is this?").text == phrases.FLAWS["dark"]
    assert ask(cloth((30, 42, 52)), "What colour is this?").status == "unsure"


def test_light_level(ask):
    said = [ask(cloth([level] * 3), "How bright is it?").text for level in (5, 40, 120, 230)]
    assert said == [phrases.sentence(level) for level in phrases.LIGHT_LEVELS]
    assert ask(cloth([120] * 3), "Is the light on?").status == "unsure"
