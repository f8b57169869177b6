"""Going on from a shipped network, with real crops, and after a stop."""

import json
from random import Random

import pytest
import torch
from PIL import Image

from model.perception.ocr.figures import ALPHABET, chances_of, spelt
from model.perception.perceiver import read_scene
from model.runtime.int8.store import session
from tests.support.displays import display
from tests.support.pictures import label, save
from tests.support.running import ROOT
from train.data.meters import read_meters, view_of
from train.fitting import descent, figures


def test_a_meters_digits_are_placed_from_its_reading_alone(tmp_path, models):
    picture = display([("", "407.5", "")])
    (line,) = read_scene(models, picture).lines
    Image.fromarray(line.box.cut(picture)).resize((200, 31)).save(tmp_path / "meter.png")
    Image.new("RGB", (200, 31), "grey").save(tmp_path / "blank.png")
    rows = [{"image": f"{name}.png", "text": "407.5"} for name in ("meter", "blank")]
    (tmp_path / "meters.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (meter,) = read_meters(tmp_path / "meters.jsonl")
    _, digits = view_of(Random(0), meter, (160, 96))
    placed = [(x.value, x.point) for x in sorted(digits, key=lambda x: x.x)]
    assert placed == [(4, False), (0, False), (7, True), (5, False)]


@pytest.mark.slow
def test_the_second_reader_goes_on_from_the_shipped_one_with_a_photos_lines(tmp_path, see):
    picture = label([("Total 8.10", 60)])
    (line,) = see([("Total 8.10", 60)]).lines
    save(picture, tmp_path / "till.png")
    row = {"image": "till.png", "lines": [{"box": list(line.box), "text": "TOTAL8.10"}]}
    (lines := tmp_path / "lines.jsonl").write_text(json.dumps(row))
    start = ROOT / "assets" / "figures-1.onnx"
    assert figures.main([str(tmp_path), f"--lines={lines}", f"--start={start}", "--steps=20"]) == 0
    chances = chances_of(session(tmp_path / "figures-1.onnx"), line.box.cut(picture))
    assert spelt(chances, ALPHABET).text == "total8.10"
    assert figures.main([str(tmp_path), f"--start={lines}"]) == 2


def test_a_stopped_descent_reaches_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "SAVE_EVERY", 10)

    def weights(calls):
        torch.manual_seed(0)
        network = torch.nn.Linear(1, 1)

        def loss(rng):
            next(calls)
            return (network(torch.tensor([rng.random()])) - 3).square().sum()

        descent.descend(network, loss, descent.Schedule(40, 0.1, 0.0, 1.0), tmp_path / "result")
        return network.state_dict()

    whole = weights(iter(range(40)))
    with pytest.raises(StopIteration):
        weights(iter(range(25)))
    torch.testing.assert_close(weights(iter(range(20))), whole)
    assert not list(tmp_path.iterdir())
