"""Remembering things by their print and looks."""

import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from model import answering
from model.answering.belongings.store import belongings_file
from model.answering.models import Models
from model.answering.searching import search
from model.core import phrases
from model.core.files import json_rows
from model.core.memory_orders import Order, parse_order
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from tests.support.pictures import SOUP, label, page
from tests.support.running import ROOT


def pack(name="Cardivol", strength="5 mg"):
    return label([(name, 84), (strength, 40), "28 tablets", "Take one tablet daily."])


@pytest.fixture
def say(models):
    def say(image, text=""):
        scene = read_scene(models, image)
        return (
            answering.answer(models, scene, text) if text else answering.describe(models, scene)
        ).text

    return say


def test_a_thing_is_named_again_listed_and_forgotten(say):
    assert (
        say(pack(), "Remember this as my heart tablets.") == "I'll know this as your heart tablets."
    )
    tilted = np.asarray(
        Image.fromarray(pack()).rotate(5, Image.Resampling.BICUBIC, fillcolor="grey")
    )
    assert say(tilted).startswith("It's your heart tablets.")
    assert say(tilted, "Are these my heart tablets?") == "It's your heart tablets."
    assert say(label(SOUP), "What have you remembered?") == "I remember your heart tablets."
    assert json.loads(belongings_file("").read_text())["things"][0]["words"]["cardivol"] == 1
    assert say(tilted, "Forget that") == "I've forgotten your heart tablets."
    assert "heart" not in say(tilted)
    assert say(label(SOUP), "Undo that") == "I remember your heart tablets again."
    assert say(tilted).startswith("It's your heart tablets.")


@pytest.mark.parametrize(
    "other",
    [
        {"strength": "50 mg"},
        {"strength": "2.5 mg"},
        {"name": "Cardival"},
        {"name": "Cardivol XR"},
        {"strength": ""},
    ],
)
def test_a_look_alike_is_never_given_its_name(say, other):
    say(pack(), "Remember this as my heart tablets")
    assert "heart" not in say(pack(**other), "What is this?")
    assert say(pack(**other), "Is this my heart tablets?").startswith("I don't recognise")


def test_one_thing_cannot_have_two_names(say):
    say(pack(), "Remember this as my heart tablets")
    assert "can't tell this from your heart tablets" in say(pack(), "Remember this as my vitamins")


def test_a_crash_or_a_damaged_file_loses_nothing(say, monkeypatch):
    say(pack(), "Remember this as my heart tablets")
    before = (file := belongings_file("")).read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.close(-1))
        assert "left it as it was" in say(label(SOUP), "Remember this as soup")
    assert file.read_bytes() == before
    for content, cause in (
        (before[:40], "damaged"),
        (json.dumps({"version": 3}).encode(), "later"),
    ):
        file.write_bytes(content)
        assert cause in say(pack(), "Remember this as pills") and file.read_bytes() == content


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_file_opens_and_outlasts_a_change(say, version):
    shutil.copy(ROOT / f"tests/stored/belongings-{version}.json", belongings_file(""))
    assert say(label(SOUP), "Remember this as soup") == "I'll know this as soup."
    assert say(pack()).startswith("It's your heart tablets.")
    assert say(label(SOUP), "Forget that") == "I've forgotten your heart tablets."
    assert say(pack(), "Forget that") == phrases.FORGET_WHAT


@pytest.mark.parametrize(
    ("said", "order"),
    [
        ("Please remember this as Mum's inhaler.", Order("remember", "Mum's inhaler")),
        ("Remember this", Order("remember", "")),
        ("What have you remembered?", Order("list", "")),
        ("Which things do you remember?", Order("list", "")),
        ("Forget my blue mug", Order("forget", "my blue mug")),
        ("I can't remember the dose", None),
        ("Forget it", None),
        ("Call this number", None),
        ("Forget the price, what's the date?", None),
    ],
)
def test_orders(said, order):
    assert parse_order(said) == order


def test_cartons_of_one_maker_are_not_confused(say, shared):
    folder = shared / "photos" / "train"
    rows = [row for _, row in json_rows(folder / "labels.jsonl") if row.get("brand") == "Bravo"]
    photos = {}
    for row in rows:
        photos.setdefault(row["product"], []).append(load_picture(folder / row["image"]))
    (_, own), (_, other) = photos.items()
    say(own[0], "Remember this as my breakfast juice")
    known = ["t's your breakfast" in say(x, "Is this my breakfast juice?") for x in own[1:9]]
    assert sum(known) >= 3
    for photo in other[:8]:
        assert say(photo, "Is this my breakfast juice?").startswith("I don't recognise")


def key(colour="goldenrod", tag="crimson"):
    picture = Image.new("RGBA", (400, 400))
    draw = ImageDraw.Draw(picture)
    draw.circle((110, 150), 62, outline=colour, width=34)
    draw.rectangle((165, 135, 380, 168), colour)
    for x, depth in ((290, 40), (322, 22), (354, 46)):
        draw.rectangle((x, 165, x + 20, 168 + depth), colour)
    draw.rounded_rectangle((60, 215, 160, 370), 30, tag)
    return picture


def lying(thing, ground, at=(280, 160), size=400, turn=0):
    picture = Image.new("RGB", (960, 720), ground) if isinstance(ground, str) else ground
    thing = thing.rotate(turn, Image.Resampling.BICUBIC).resize((size, size))
    picture.paste(thing, at, thing)
    return np.asarray(picture)


def test_a_thing_with_no_print_is_found_elsewhere_and_its_like_is_not(models, say):
    assert "only by its looks" in say(lying(key(), "lightgrey"), "Remember this as my house keys")

    def found(thing, target="my house keys"):
        image = lying(thing, "whitesmoke", (640, 400), 260, turn=20)
        return search(models, read_scene(models, image), target, list)

    for target in ("my house keys", "my keys"):
        finding = found(key(), target)
        assert (finding.status, finding.value) == ("unsure", "my house keys")
        assert finding.evidence[0].box.centre == pytest.approx((0.8, 0.73), abs=0.12)
    assert found(key("steelblue", "green")) is None
    assert found(Image.new("RGBA", (9, 9), "goldenrod")) is None


def test_the_print_behind_a_thing_is_no_part_of_it(say):
    def before(*words):
        wall = Image.fromarray(page([(20, 20, words[:1]), (760, 660, words[1:])], (960, 720)))
        tin = Image.fromarray(label(SOUP, paper="gold", ground="gold")).convert("RGBA")
        return lying(tin, wall, size=420)

    say(before("Garden tools", "Calendar"), "Remember this as my lunch")
    assert "t's your lunch" in say(before("Postcards", "Umbrellas"), "Is this my lunch?")


def test_without_the_matcher_a_thing_is_still_known_by_its_print(models):
    plain = Models(replace(models.choice, matcher=""), print)
    scene = read_scene(models, pack())
    answering.answer(plain, scene, "Remember this as my heart tablets")
    for either in (plain, models):
        assert answering.answer(either, scene, "Are these my heart tablets?").status == "answered"


def test_a_pack_is_known_in_another_room_and_what_differs_on_its_twin_is_said(say):
    def shown(ground, *more):
        tin = Image.fromarray(label([*SOUP, *more], ground="darkred")).convert("RGBA")
        return lying(tin, ground, size=460)

    say(shown("peru"), "Remember this as my lunch")
    assert say(shown("steelblue"), "Is this my lunch?") == "It's your lunch."
    twin = say(shown("peru", "Extra spicy"), "Is this my lunch?")
    assert twin.startswith("I think it's your lunch") and '"Extra spicy"' in twin
    say(pack(), "Remember this as my heart tablets")
    assert '"7.5 mg"' in say(pack(strength="7.5 mg"), "Are these my heart tablets?")
