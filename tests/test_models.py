import shutil
from dataclasses import replace

import pytest
import torch

from model import answering, hub, phrases
from model.catalogue import CPU_VLM, GPU_VLM, ModelChoice
from model.devices import Placed, choose_device
from model.errors import Cancelled, InputError, ModelError, carry_on
from model.grounding.consulting import STRICTEST, Consultant
from model.models import Models
from tests.support import tiny_models
from tests.support.pictures import SOUP


class SmallGpu(torch.nn.Linear):
    """Stands for a network on a GPU that has no room at the given stage."""

    def __init__(self, fails_on):
        super().__init__(1, 1)
        self.fails_on, self.moves = fails_on, []

    def to(self, device, dtype):
        super().to(dtype=dtype)
        self.moves.append((device, self.weight.dtype))
        self._fail("load")
        return self

    def forward(self):
        self._fail("run")
        return "result"

    def _fail(self, stage):
        if stage == self.fails_on and self.moves[-1][0] != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory")


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("stage", ["load", "run"])
def test_a_full_gpu_falls_back_to_the_cpu_and_says_so(device, stage):
    said, network = [], SmallGpu(stage)
    placed = Placed(network, device, said.append)
    assert [placed.run(network), placed.run(network)] == ["result", "result"]
    assert network.moves == [(device, torch.float16), ("cpu", torch.float32)]
    assert said == [phrases.GPU_FULL]


@pytest.mark.skipif(choose_device() == "cpu", reason="there is no GPU")
def test_models_run_in_half_precision_on_a_gpu(models, see):
    assert "Harlow Farm" in answering.answer(models, see(SOUP), "What brand is this?").text
    assert models.vlm._placed.network.dtype == torch.float16


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_device_that_is_not_there_is_bad_input():
    with pytest.raises(InputError, match="cuda is not available"):
        choose_device("cuda")


def test_a_gpu_prefers_the_larger_vlm():
    assert (ModelChoice().vlms("cuda"), ModelChoice().vlms("cpu")) == (
        [GPU_VLM, CPU_VLM],
        [CPU_VLM],
    )


def test_the_prefix_cache_and_a_cancel_change_no_reply(models, see):
    scene = see(SOUP)
    calls = iter(range(40))

    def cancel_midway():
        if next(calls, None) is None:
            raise Cancelled

    fresh = models.vlm.propose(scene, "What soup is it? <image>", 6, carry_on)
    models.vlm.propose(scene, "What colour is the label?", 3, carry_on)
    cached = models.vlm.propose(scene, "What soup is it? <image>", 6, carry_on)
    with pytest.raises(Cancelled):
        models.vlm.propose(scene, "Who makes it?", 6, cancel_midway)
    after = models.vlm.propose(scene, "What soup is it? <image>", 6, carry_on)
    assert fresh.text == cached.text == after.text
    assert cached.probability == pytest.approx(fresh.probability, abs=0.02)


def test_another_family_of_vlm_loads_and_gets_the_strictest_thresholds(models, see, tmp_path):
    other = Models(replace(models.choice, vlm=tiny_models.qwen3_vl(tmp_path)), pytest.fail)
    scene = see(SOUP)
    assert Consultant(other.vlm, scene, carry_on).thresholds == STRICTEST
    assert models.vlm.calibrated
    assert answering.answer(other, scene, "What brand is this?").status == "declined"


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
