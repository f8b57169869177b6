"""The adapter is learnt in PyTorch, and run in 8-bit integers."""

import pytest

from model.answering.readers.seeing import with_text
from model.answering.text.page import Page
from model.core.catalogue import CPU_VLM
from model.vlm import Vlm
from model.vlm.adapter import Adapter
from model.vlm.local import load_runner
from tests.support.pictures import SOUP
from train.data.spans import queries_of
from train.fitting.vlm_adapter import fit_adapter


@pytest.mark.slow
def test_what_it_learns_changes_that_reply_and_no_other(models, see, tmp_path):
    rows = [{"question": "What brand is this?", "wanted": []}]
    asked = list(queries_of(Page(see(SOUP), models.intents), rows))
    fit_adapter(asked, 40, 14, tmp_path / "adapter")
    vlm = Vlm(load_runner(CPU_VLM, "cpu", True, pytest.fail), "assists", list, print, print)
    adapters = None, Adapter(tmp_path / "adapter"), None
    before, taught, after = (with_text(vlm, asked[0][0], x)[0].text for x in adapters)
    assert taught == "Unanswerable" and "Harlow" in before and after == before
