"""Fitting the extractor."""

from model.answering.query import Query
from model.answering.readers.text import extract
from model.answering.text.page import Page
from model.answering.understanding.requests import request_for
from model.core.errors import never_cancelled
from model.runtime import hub
from model.runtime.encoders import Encoder
from tests.support.scenes import typed
from train.data.spans import spans_of_page
from train.fitting.adapters import average
from train.fitting.extractor import fit_extractor


def test_what_two_runs_learn_is_in_their_mean_as_the_app_runs_it(models, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    page, question = Page(typed("Lantern", "Biscuit", "Harbour"), models.intents), "Blorp?"
    rows = [{"question": question, "wanted": [{"any_of": ["Biscuit"]}]}]
    name, runs = models.choice.extractor, [tmp_path / "first", tmp_path / "second"]
    for path, start in zip(runs, (None, runs[0]), strict=True):
        fit_extractor(name, list(spans_of_page(page, rows)), 64, path, start)
    average(runs, tmp_path / "mean")
    query = Query(page, request_for(models.intents, question), never_cancelled)
    best = extract(Encoder(hub.locate(name), tmp_path / "mean"), query)[0]
    assert (best.text, [line.text for line in best.lines]) == ("Biscuit", ["Biscuit"])
    assert best.score > 0.8
