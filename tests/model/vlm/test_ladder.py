"""Which model a GPU gets, and what follows when it fails. The cards are simulated."""

import pytest
import torch

from assistant.app.needed_models import needed_models
from assistant.core.settings import Settings
from model.answering.models import Models
from model.core import phrases
from model.core.catalogue import CPU_VLM, GPU_VLMS
from model.core.errors import never_cancelled
from model.runtime import devices
from model.vlm.exam import TASKS
from model.vlm.local import load_runner
from model.vlm.messages import Message, VlmError
from model.vlm.runner import Identity
from model.vlm.vlm import Vlm
from tests.model.vlm.conftest import BuiltIn
from tests.support import random_models

LARGE, MIDDLE, SMALL = GPU_VLMS


def simulate(monkeypatch, gibibytes, free=None, bfloat16=True):
    memory = devices.GpuMemory((free or gibibytes) * 2**30, gibibytes * 2**30)
    monkeypatch.setattr(devices, "gpu_memory", lambda _: memory)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: bfloat16)
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *_: bfloat16)


def downloaded(settings, device):
    return [x.name for x in needed_models(settings, device) if x.job == phrases.PARTS["vlm"]]


@pytest.mark.parametrize(
    ("device", "gibibytes", "bfloat16", "chosen"),
    [
        ("cpu", 99, True, []),
        ("mps", 8 * 2 / 3, True, []),
        ("mps", 16 * 2 / 3, True, [SMALL]),
        ("mps", 24 * 2 / 3, True, [MIDDLE]),
        ("mps", 32 * 2 / 3, True, [LARGE]),
        ("cuda", 6, True, []),
        ("cuda", 7.7, True, [SMALL]),
        ("cuda", 7.7, False, []),
        ("cuda", 11.7, True, [MIDDLE]),
        ("cuda", 11.7, False, [SMALL]),
        ("cuda", 23.6, True, [LARGE]),
    ],
)
def test_only_the_largest_that_fits_is_downloaded(monkeypatch, device, gibibytes, bfloat16, chosen):
    simulate(monkeypatch, gibibytes, bfloat16=bfloat16)
    assert downloaded(Settings(), device) == [*chosen, CPU_VLM]
    assert downloaded(Settings(vlm="http://localhost:1"), device) == [CPU_VLM]


@pytest.mark.parametrize(("free", "used"), [(23, LARGE), (7, SMALL), (3, CPU_VLM)])
def test_a_card_that_other_programs_fill_gets_a_smaller_one(monkeypatch, said, free, used):
    def named(name, *_):
        runner = BuiltIn()
        runner.name, runner.identify = name, lambda _: Identity(name, "")
        return runner

    simulate(monkeypatch, 24, free)
    monkeypatch.setattr("model.vlm.loading.load_runner", named)
    models = Models(Settings(), said.append)
    models.device = "cuda"
    assert (models.vlm.runner.name, models.vlm.leads) == (used, used != CPU_VLM)
    assert len(said) == (used != LARGE)


@pytest.mark.slow
def test_a_large_model_is_let_go_when_the_gpu_fails(tmp_path, said, monkeypatch):
    def full(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    runner = load_runner(random_models.qwen3_vl(tmp_path), "cpu", True, pytest.fail)
    vlm, scene = Vlm(runner, "leads", BuiltIn, said.append, pytest.fail), TASKS[0].scene()
    asked = [Message("user", "What?", scene)]
    assert list(vlm.stream(asked, 3, never_cancelled))[-1].cut_short and vlm.leads
    runner.placed.device = "cuda"
    monkeypatch.setattr("model.vlm.transformers.uploaded", full)
    with pytest.raises(VlmError):
        list(vlm.stream(asked, 3, never_cancelled))
    assert not vlm.leads and vlm.propose(scene, "What?", 3, never_cancelled).text == "Built in."
    assert said == [phrases.STANDING_IN.format(cause=phrases.LARGE_MODEL_FULL)]
    assert all(weights.is_meta for weights in runner.placed.network.parameters())
