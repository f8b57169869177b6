import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from model import answering
from model.answering.models import Models
from model.core import phrases
from model.core.errors import ModelError
from model.runtime import hub
from model.runtime.encoders import Encoder
from model.runtime.int8.graph import Graph
from model.runtime.int8.store import converted, session
from tests.support.pictures import MEDICINE


def test_a_converted_model_is_made_once_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    matrix = np.random.default_rng(0).normal(size=(32, 128)).astype(np.float32)
    save_file({"layer.weight": matrix}, tmp_path / "model.safetensors")
    made = []

    def convert(weights, folder):
        graph = Graph(weights)
        made.append(folder)
        y = graph.linear(graph.input("x", [1, "n", 128]), "layer", bias=False)
        graph.save(folder / "one.onnx", y)

    def load():
        return converted(tmp_path, convert, lambda folder: session(folder / "one.onnx"))

    x = np.random.default_rng(1).normal(size=(1, 5, 128)).astype(np.float32)
    x[0, 0, 7] = 3000  # one huge activation must not cost the other tokens their precision
    errors = np.linalg.norm(load().run(None, {"x": x})[0] - x @ matrix.T, axis=2)
    assert (errors < 0.03 * np.linalg.norm(x @ matrix.T, axis=2)).all()
    assert load() and len(made) == 1
    next(tmp_path.rglob("one.weights")).write_bytes(b"cut short")
    assert load() and len(made) == 2


def test_a_text_encoder_matches_its_original_even_with_no_cache(models, monkeypatch):
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    def read_only(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("huggingface_hub.cached_assets_path", read_only)
    folder, pair = hub.locate(models.choice.extractor), ("How much salt?", "Salt 0.4 g")
    inputs = AutoTokenizer.from_pretrained(folder)(*pair, return_tensors="pt")
    original = AutoModelForQuestionAnswering.from_pretrained(folder)(**inputs).start_logits
    assert Encoder(folder)(*pair)[1][:, 0] == pytest.approx(original[0].tolist(), abs=0.6)


def test_without_the_text_models_it_says_so_once_and_still_answers(models, see, monkeypatch):
    monkeypatch.setattr("model.answering.models.LANGUAGE_MODEL", "nobody/nothing")
    said, choice = [], replace(models.choice, extractor="nobody/nothing")
    bare = Models(choice, said.append)
    bare.vlm = models.vlm
    for _ in range(2):
        assert "11/2028" in answering.answer(bare, see(MEDICINE), "When does it expire?").text
    assert said == [
        phrases.MODEL_MISSING.format(part=part) for part in ("language", phrases.PARTS["extractor"])
    ]


def test_a_damaged_model_is_named_once_and_done_without(models, see, tmp_path):
    folder = shutil.copytree(hub.locate(models.choice.features), tmp_path / "features")
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:100_000])
    said = []
    damaged = Models(replace(models.choice, features=str(folder)), said.append)
    assert (damaged.features, damaged.features) == (None, None)
    assert said == [phrases.MODEL_MISSING.format(part="appearance")]
    assert "damaged" in damaged.problems["features"]


def test_a_model_that_is_not_on_disk_is_not_fetched():
    with pytest.raises(ModelError, match="not downloaded"):
        hub.locate("nobody/nothing")
    with pytest.raises(ModelError, match="no folder"):
        hub.locate("/no/such/folder")
