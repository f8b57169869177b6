"""Fitting the utterance model."""

import pytest

from model.answering.understanding.utterances import UtteranceModel
from model.core.catalogue import LANGUAGE_MODEL, ModelChoice
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.fitting.utterances import fit_utterances


@pytest.mark.slow
def test_a_short_fit_gives_a_model_that_the_app_can_load(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr("train.fitting.utterances.BATCH", 8)
    fit_utterances(path := tmp_path / "utterances.safetensors", ["What is this?"], 20)
    model = UtteranceModel(path, encoder_in(hub.locate(LANGUAGE_MODEL)))
    chances = model.meant("When does it expire?")
    assert max(chances, key=chances.get) == "question"
    assert model.unfinished("Can you tell me the") > model.unfinished("What colour is it?")


@pytest.mark.slow
def test_a_run_that_goes_on_from_the_shipped_model_keeps_what_that_knew(tmp_path, monkeypatch):
    monkeypatch.setattr("train.fitting.utterances.BATCH", 8)
    shipped = ModelChoice().fitted("utterances")
    assert fit_utterances(tmp_path / "utterances.safetensors", [], 20, shipped) > 0.8
