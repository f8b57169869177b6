"""Fitting the utterance model."""

import pytest

from model.answering.understanding.utterances import UtteranceModel
from model.core.catalogue import LANGUAGE_MODEL
from model.runtime import hub
from train.fitting.utterances import fit_utterances


@pytest.mark.slow
def test_a_short_fit_gives_a_model_that_the_app_can_load(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr("train.fitting.utterances.BATCH", 8)
    fit_utterances(path := tmp_path / "utterances.safetensors", ["What is this?"], 20)
    model = UtteranceModel(path, hub.locate(LANGUAGE_MODEL))
    chances = model.meant("When does it expire?")
    assert max(chances, key=chances.get) == "question"
    assert model.unfinished("Can you tell me the") > model.unfinished("What colour is it?")
