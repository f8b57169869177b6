import numpy as np
import onnx
import pytest

from model.perception.ocr.engines import _bundled
from model.runtime import subnormals
from model.runtime.int8.store import session
from tests.support.pictures import SOUP, label

pytestmark = pytest.mark.slow
PIXELS = {"x": np.float32(label(SOUP)[:320, :640].transpose(2, 0, 1)[None]) / 128 - 1}


def count_in(path):
    weights = (np.abs(onnx.numpy_helper.to_array(x)) for x in onnx.load(path).graph.initializer)
    return sum(np.sum((x > 0) & (x < 1e-38)) for x in weights)


def test_the_detector_loses_its_subnormal_weights_and_finds_just_the_same():
    flushed = subnormals.flushed_session(_bundled("det"))
    assert count_in(_bundled("det")) > 0 == count_in(flushed._model_path)
    (new,), (old,) = flushed.run(None, PIXELS), session(_bundled("det")).run(None, PIXELS)
    assert old.max() > 0.9 and np.abs(new - old).max() < 1e-6


def test_it_still_opens_where_the_cache_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path / "file" / "x")
    assert subnormals.flushed_session(_bundled("det")).run(None, PIXELS)[0].max() > 0.9
