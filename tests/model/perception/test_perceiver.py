from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from model import answering
from model.answering.models import Models
from model.core import phrases
from model.core.scene import Box, Orientation, Quality, Scene, SceneObject
from model.core.words import word_list
from model.perception import blueprints
from model.perception.depth import DepthEstimator, depth_of, to_depth_map
from model.perception.layout import layout_of
from model.perception.ocr.crops import closer_crops, crop_of
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion, lay_out
from model.perception.ocr.surroundings import with_surroundings
from model.perception.ocr.ticks import with_ticks
from model.perception.perceiver import complete_scene, read_scene
from model.perception.seeing import as_input, opened
from model.runtime import hub
from model.runtime.exported import Exported
from model.runtime.tracing import Placed
from tests.support import random_models
from tests.support.pictures import SOUP, label, save
from tests.support.running import run

SOUP_TEXT = "Harlow Farm\nTomato Soup\nContains milk and celery.\nNet weight 400 g"


@pytest.fixture(scope="module")
def stop_sign():
    picture = Image.new("RGB", (900, 600), (150, 190, 235))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 480, 900, 600), fill=(80, 125, 60))
    draw.rectangle((172, 300, 188, 560), fill="grey")
    draw.regular_polygon((180, 270, 130), 8, fill=(200, 20, 30), outline="white", width=7)
    draw.text((180, 270), "STOP", "white", ImageFont.load_default(76), "mm", stroke_width=2)
    return np.asarray(picture)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_text_is_read_in_order_whichever_way_it_lies(models, turns, mirrored):
    scene = read_scene(models, Orientation(turns, mirrored).apply(label(SOUP)))
    assert scene.text == SOUP_TEXT
    assert np.array_equal(scene.upright, label(SOUP))
    for word in scene.words:  # boxes are in the picture as it was taken
        assert word.box.cut(scene.image).min() < 60


@pytest.mark.parametrize("tilt", [-14, 0, 9])
def test_a_label_and_its_distant_value_share_a_row_on_a_tilted_page(models, tilt):
    page = Image.new("RGB", (900, 700), "white")
    rows = [("Brown bread", "2.40"), ("Green apples", "3.15"), ("Total to pay", "5.55")]
    for number, (name, price) in enumerate(rows):
        for x, text in ((150, name), (650, price)):
            ImageDraw.Draw(page).text(
                (x, 250 + 55 * number), text, "black", ImageFont.load_default(34)
            )
    tilted = page.rotate(tilt, Image.Resampling.BICUBIC, fillcolor="white")
    assert read_scene(models, np.asarray(tilted)).text.splitlines() == list(map(" ".join, rows))


def test_a_date_printed_up_the_side_is_read(models):
    picture = label(SOUP).copy()
    side = label(["Best before 14/06/2028"], size=(520, 70), left=50, top=10, ground="white")
    picture[100:620, 800:870] = np.rot90(side)
    assert "Best before 14/06/2028" in read_scene(models, picture).text


@pytest.fixture(scope="module")
def depth_folder(tmp_path_factory):
    return Path(random_models.depth_anything(tmp_path_factory.mktemp("depth")))


@pytest.fixture(scope="module")
def with_depth(models, depth_folder):
    models = copy(models)
    models.depth = DepthEstimator(depth_folder, "cpu", pytest.fail)
    return models


SIDE = st.integers(1, 40) | st.integers(1, 3000)


@settings(max_examples=3)
@given(SIDE, SIDE)
@example(1, 1)
@example(3000, 2)
@example(22, 1920)
def test_a_picture_of_any_size_is_perceived(with_depth, height, width):
    picture = np.full((height, width, 3), 200, np.uint8)
    scene = complete_scene(with_depth, read_scene(with_depth, picture))
    assert scene.lines == () and scene.objects is not None


POINT = st.tuples(st.integers(-20, 340), st.integers(-20, 260))


@given(st.lists(st.tuples(POINT, POINT, POINT, POINT), min_size=1, max_size=3))
def test_a_line_of_any_shape_is_laid_out(quads):
    picture = label(SOUP)[60:300, 80:400]
    found = [TextRegion(np.array(x), Reading("Take 2", (0.9,) * 6)) for x in quads]
    for region in found:
        assert all(
            x.size for x in (crop_of(picture, region.quad), *closer_crops(picture, region.quad))
        )
    lines = lay_out(with_surroundings(picture, with_ticks(picture, found)), picture, Orientation())
    layout = layout_of(Scene(picture, Quality(1, 1, 1), lines))
    assert {line for statement in layout.statements for line in statement.lines} == set(lines)


def test_paddleocr_reads_the_same(tmp_path, side_install):
    picture = save(Orientation(1, True).apply(label(SOUP)), tmp_path / "p.png")
    env = {"PYTHONPATH": str(side_install("paddleocr")), "PADDLE_PDX_CACHE_HOME": str(tmp_path)}
    done = run("read", picture, "--ocr", "paddleocr", env=env)
    assert (done.stdout.strip(), done.stderr) == (SOUP_TEXT, "")


def test_objects_have_features_and_missing_depth_is_absent(models, stop_sign):
    without = Models(replace(models.choice, depth="", concepts=""), print)
    scene = complete_scene(without, read_scene(models, stop_sign))
    sign = scene.objects[0]
    assert sign.label == "stop sign"
    assert sign.box.centre == pytest.approx((0.2, 0.45), abs=0.05)
    assert sign.features.shape == (512,) and sign.features.std() > 0
    assert sign.depth is None and scene.lines[0].depth is None
    assert scene.concepts[0].label == "stop sign" and len(scene.concepts) == 5
    assert answering.answer(without, scene, "What is closest?").text == phrases.NO_DEPTH
    assert "on the left" in answering.answer(without, scene, "Where is the stop sign?").text
    assert answering.answer(without, scene, "Where is the cup?").status == "declined"


def test_depth_and_concept_models_load_from_folders(models, stop_sign, tmp_path):
    depth, clip = random_models.depth_anything(tmp_path / "d"), random_models.clip(tmp_path / "c")
    full = Models(replace(models.choice, depth=depth, concepts=clip), pytest.fail)
    scene = complete_scene(full, read_scene(models, stop_sign))
    assert all(0 <= box.depth <= 255 for box in (*scene.objects, *scene.lines, *scene.words))
    assert len({concept.label for concept in scene.concepts} & set(word_list("things"))) == 5


def test_the_most_inverse_depth_is_the_nearest(with_depth, stop_sign):
    run = with_depth.depth._run
    depths = with_depth.depth.estimate(stop_sign, lambda: None)
    (inverse,) = run("estimate", as_input(run, stop_sign, depths.shape[::-1]))
    assert (depths.flat[inverse.argmax()], depths.flat[inverse.argmin()]) == (0, 255)


@pytest.mark.parametrize("kind", ["detector", "appearance", "depth", "concepts"])
def test_onnx_runtime_sees_what_pytorch_does(models, stop_sign, depth_folder, kind, tmp_path):
    folder = {
        "detector": lambda: hub.locate(models.choice.detector),
        "appearance": lambda: hub.locate(models.choice.features),
        "depth": lambda: depth_folder,
        "concepts": lambda: Path(random_models.clip(tmp_path / "clip")),
    }[kind]()
    plan, quick = getattr(blueprints, kind)(folder), opened(kind, folder, "cpu", pytest.fail)
    assert isinstance(quick, Exported)
    size = {"concepts": (32, 32), "depth": (56, 56)}.get(kind, (420, 280))
    pixels, boxes = as_input(quick, stop_sign, size), np.float32([[0.1, 0.2, 0.5, 0.9]] * 3)
    for name, part in plan.parts.items():
        inputs = (pixels, boxes)[: len(part.example)]
        theirs = Placed(plan, "cpu", pytest.fail)(name, *inputs)
        for one, other in zip(quick(name, *inputs), theirs, strict=True):
            assert one.size and one == pytest.approx(other, abs=2e-3, rel=2e-3)


def test_the_depth_of_a_box_is_its_commonest_value():
    inverse = np.array([[9.0, 9, 1, 1], [9, 5, 1, 1]])
    depths = to_depth_map(inverse, inverse=True)
    assert (depth_of(Box(0, 0, 0.5, 1), depths), depth_of(Box(0.5, 0, 1, 1), depths)) == (0, 255)
    assert to_depth_map(inverse, inverse=False)[0, 0] == 255


def test_closest_and_where_use_depth_and_boxes(models, see):
    cup = SceneObject("cup", Box(0.7, 0.4, 0.9, 0.6), 0.98, depth=30)
    chair = SceneObject("chair", Box(0.0, 0.0, 0.3, 0.3), 0.97, depth=200)
    scene = replace(see(SOUP), objects=(chair, cup))

    def ask(question):
        return answering.answer(models, scene, question)

    assert "the cup, on the right" in ask("What is closest?").text
    assert "the chair, at the top left" in ask("what's farthest away").text
    assert ask("Where is my mug?").text == (
        "The cup is on the right of the camera's view, nearer than the chair."
    )
    assert ask("How far away is the cup?").status == "declined"


def test_a_page_past_the_limit_is_refused_and_not_read_in_part(models, monkeypatch):
    monkeypatch.setattr("model.perception.ocr.recognition.MAX_LINES", 3)
    answer = answering.read_all(read_scene(models, label(["One", "Two", "Three", "Four"])))
    assert (answer.status, answer.text) == ("declined", phrases.FLAWS["crowded"])
