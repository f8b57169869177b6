from itertools import count

import numpy as np
import pytest
import torch

from model.runtime.blueprint import Blueprint, Part
from model.runtime.exported import Exported, runner_for


@pytest.mark.parametrize("faithful", [True, False])
def test_a_graph_is_used_only_if_it_agrees_with_pytorch(faithful, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    calls, given = count(), np.ones(3, np.float32)

    def compute(x):
        return [x * (2 if faithful or next(calls) else 3)]  # the first call is the traced one

    plan = Blueprint(torch.nn.Linear(1, 1), {"double": Part(compute, [given])}, {})
    run = runner_for(tmp_path, lambda: plan, "cpu", pytest.fail)
    assert isinstance(run, Exported) == faithful
    assert run("double", given)[0].tolist() == [2, 2, 2]
