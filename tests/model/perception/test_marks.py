"""Print that a plain reading loses: large, small, dotted, curved, stacked, ticked or foreign."""

import cv2
import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from model import answering
from model.core import phrases
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from tests.support.displays import stamped
from tests.support.pictures import label, save


def drawn(pieces, size=(900, 640), paper="white"):
    """A piece is (left, top, text, type size), in a font that has many scripts."""
    picture = Image.new("RGB", size, paper)
    for left, top, text, height in pieces:
        font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), height)
        ImageDraw.Draw(picture).text((left, top), text, "black", font)
    return np.asarray(picture)


@pytest.fixture
def ask(models):
    return lambda image, question: answering.answer(models, read_scene(models, image), question)


@pytest.mark.parametrize(
    ("size", "height", "columns"), [((1080, 8000), 22, 1), ((3840, 2160), 13, 3)]
)
def test_a_large_screenshot_loses_no_line(models, tmp_path, size, height, columns):
    rows = range(20, size[1] - 40, size[1] // (75 // columns))
    places = [(40 + 1200 * column, top) for column in range(columns) for top in rows]
    lines = [(*at, f"Parcel {1000 + n} left the depot", height) for n, at in enumerate(places)]
    scene = read_scene(models, load_picture(save(drawn(lines, size), tmp_path / "s.png")))
    assert sorted(line.text for line in scene.lines) == [line[2] for line in lines]


@pytest.mark.parametrize("gap", [0, 30])
def test_raised_cents(ask, gap):
    tag = drawn([(90, 60, "Rolled Oats", 56), (180, 200, "$6", 260), (515 + gap, 232, "49", 120)])
    assert "$6.49" in ask(tag, "What is the price?").text


def test_level_figures_get_no_point(models):
    assert (
        "$649"
        in read_scene(models, drawn([(90, 60, "Garden Shed", 56), (120, 200, "$649", 220)])).text
    )


@pytest.mark.parametrize("tick", ["\u2611", "\u2612"])
def test_an_unticked_allergen_is_never_given_as_one(ask, tick):
    items = ["\u2610 Peanuts", f"{tick} Mustard", "\u2610 Celery", f"{tick} Milk"]
    form = drawn(
        [(80, 60, "Allergens", 52), *((80, 170 + 80 * n, x, 44) for n, x in enumerate(items))]
    )
    for question in ("Which allergens does it have?", "Which boxes are ticked?"):
        assert ask(form, question).text == 'It says "Mustard (ticked); Milk (ticked)".'
    assert "Peanuts (not ticked)" in ask(form, "Are there peanuts in it?").text


def test_bullets_and_square_letters_are_no_boxes(models):
    items = [
        "\u25a0 Open daily",
        "\u25a0 Dogs welcome",
        "Do not park",
        "Only on Sundays",
        "Be kind",
    ]
    scene = read_scene(models, drawn([(80, 80 + 90 * n, x, 44) for n, x in enumerate(items)]))
    assert len(scene.lines) == 5 and "ticked" not in scene.text


@pytest.mark.parametrize(("figure", "height"), [("4", 480), ("996", 330), ("12", 420)])
def test_a_large_lone_figure(models, figure, height):
    scene = read_scene(models, drawn([(130, 40, figure, height)]))
    assert scene.text == figure and not scene.lines[0].cut_off


def test_stacked_letters(models):
    sign = drawn([(120, 40 + 110 * n, x, 100) for n, x in enumerate("PHARMACY")], (340, 980))
    assert read_scene(models, sign).text == "PHARMACY"


@pytest.mark.parametrize(("radius", "below"), [(300, False), (520, True)])
def test_print_on_a_curve(models, radius, below):
    strip = drawn([(12, 8, "DAMSON AND PORT JELLY", 54)], (740, 84))
    y, x = np.mgrid[:760, :900].astype(np.float32)
    up = y - (600 - radius) if below else radius + 120 - y
    along, out = np.arctan2(x - 450, up) * radius + 370, np.hypot(x - 450, up) - radius
    lid = cv2.remap(
        strip, along, 42 + (out if below else -out), cv2.INTER_LINEAR, borderValue=(255,) * 3
    )
    assert "DAMSON AND PORT JELLY" in read_scene(models, lid).text


@pytest.mark.parametrize("pitch", [3, 5, 8])
def test_a_date_in_dots(ask, pitch):
    tin = stamped(
        label([("Butter Beans", 60)], paper="silver"),
        ["EXP 18/06/2033", "LOT 4407"],
        (110, 320),
        pitch,
    )
    assert "18/06/2033" in ask(tin, "When does it expire?").text


@pytest.mark.parametrize(
    ("lines", "word", "language"),
    [
        (
            ["Молоко питьевое цельное", "Хранить в холодильнике", "Объём 950 мл"],
            "950 мл",
            "Russian",
        ),
        (
            ["Γάλα φρέσκο πλήρες", "Διατηρείται στο ψυγείο", "Παράγεται στην Ελλάδα"],
            "φρέσκο",
            "Greek",
        ),
        (
            ["Zutaten: Zucker, Haselnüsse,", "Kakaobutter und Vollmilchpulver"],
            "Haselnüsse",
            "German",
        ),
    ],
)
def test_foreign_print_is_read_and_named(models, ask, lines, word, language):
    image = drawn([(60, 90 + 90 * n, text, 44) for n, text in enumerate(lines)])
    assert word in read_scene(models, image).text
    assert language in ask(image, "What language is this in?").text


@pytest.mark.parametrize(
    ("printed", "asked"),
    [
        ("Zutaten: Zucker, Haselnüsse", "nuts"), ("Contient du blé et du sel", "wheat"),
        ("Contiene arachidi e sale", "peanuts"), ("Innehåller mjölk och salt", "milk"),
        ("Zawiera orzechy i sól", "nuts"), ("Contém ovos e açúcar", "egg"),
        ("Bevat ei en zout", "egg"),
    ],
)  # fmt: skip
def test_allergens_in_other_languages(ask, printed, asked):
    assert printed in ask(drawn([(60, 200, printed, 44)]), f"Is there any {asked} in it?").text


def test_a_script_that_cannot_be_read_is_said_to_be_there(models):
    lines = ["Fresh Bread", "ახალი პური და ყველი", "Թարմ հաց և պանիր այսօր"]
    scene = read_scene(models, drawn([(60, 90 + 110 * n, x, 52) for n, x in enumerate(lines)]))
    text = answering.read_all(scene).text
    assert text.startswith("Fresh Bread") and text.endswith(phrases.MORE_UNREAD)


def test_lines_that_bend_round_a_bottle_are_read_whole(models):
    rows = [
        "Shake well before each use and",
        "store away from direct sunlight",
        "in the original box",
    ]
    flat = drawn([(60, 200 + 30 * n, row, 24) for n, row in enumerate(rows)], (520, 520))
    y, x = np.mgrid[:520, :520].astype(np.float32)
    bottle = cv2.remap(flat, x, y + (x - 255) ** 2 / 900, cv2.INTER_LINEAR, borderValue=(255,) * 3)
    assert read_scene(models, bottle).text.splitlines() == rows


def test_print_before_a_bare_wall_keeps_its_place_in_the_frame(models):
    frame = np.full((1080, 1920, 3), 150, np.uint8)
    frame[600:900, 1300:1800] = drawn([(40, 120, "Keep refrigerated", 44)], (500, 300))
    (line,) = read_scene(models, frame).lines
    assert line.text == "Keep refrigerated"
    assert line.box.centre == pytest.approx((1530 / 1920, 746 / 1080), abs=0.015)


def test_a_line_whose_start_gave_no_letters_is_doubted(models):
    crop = drawn([(110, 4, "exceed the dose", 34)], (400, 48)).copy()
    clear = models.ocr.recognise(crop[:, 100:])
    crop[10:40, 6:100] = np.random.default_rng(0).integers(90, 200, (30, 94, 1))
    smudged = models.ocr.recognise(crop)
    assert clear.text.strip() == smudged.text.strip() == "exceed the dose"
    assert min(smudged.confidences) < 0.5 < min(clear.confidences)
