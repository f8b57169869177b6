"""Choosing and leaving a GPU. Stand-ins give the faults, and bench/gpu.py runs a real one."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from model import ModelChoice, Reader, answering
from model.answering.models import Models
from model.core import phrases
from model.core.errors import InputError
from model.perception.ocr.engines import RapidEngine
from model.runtime import device_choice, devices
from model.runtime.device_choice import choose_device
from model.runtime.devices import DeviceNetwork, precision
from tests.support.pictures import SOUP

FULL = torch.OutOfMemoryError("CUDA out of memory")
BROKEN = RuntimeError("CUDA error: no kernel image is available for execution on the device")


@pytest.fixture(autouse=True)
def nothing_told(monkeypatch):
    monkeypatch.setattr(devices, "_told", set())


class OnFaultyGpu(torch.nn.Linear):
    """Fails at the given stage. What it sent to CUDA can never be read again."""

    def __init__(self, fails_on=None, error=None):
        super().__init__(1, 1)
        torch.nn.init.constant_(self.weight, 2)
        self.fails_on, self.error, self.moves = fails_on, error, []

    def to(self, device, dtype):
        self.moves.append(device)
        if device == "cuda":
            self.weight.data = torch.full((1, 1), torch.nan)
        self._fail("load")
        return self

    def forward(self):
        self._fail("run")
        return self.weight.item()

    def _fail(self, stage):
        if stage == self.fails_on and self.moves[-1] != "cpu":
            raise self.error


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("stage", ["load", "run"])
@pytest.mark.parametrize(
    ("error", "news"), [(FULL, phrases.GPU_FULL), (BROKEN, phrases.GPU_FAILED)]
)
def test_a_failing_gpu_falls_back_to_the_cpu_and_says_so_once(device, stage, error, news):
    said = []
    for network in (OnFaultyGpu(stage, error), OnFaultyGpu(stage, error)):
        placed = DeviceNetwork(network, device, said.append)
        assert [placed.run(network), placed.run(network)] == [2, 2]
        assert network.moves == [device, "cpu"]
    assert said == [news]


def test_only_one_thread_at_a_time_is_on_mps():
    inside, crowds = [], []

    def work():
        inside.append(1)
        time.sleep(0.02)
        crowds.append(len(inside))
        inside.pop()

    networks = [DeviceNetwork(OnFaultyGpu(), "mps", pytest.fail) for _ in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda placed: placed.run(work), networks))
    assert crowds == [1] * 4


def card(monkeypatch, capability):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: capability >= (8, 0))


@pytest.mark.parametrize(
    ("capability", "published", "used"),
    [
        ((8, 6), torch.bfloat16, torch.bfloat16),
        ((7, 5), torch.bfloat16, torch.float32),
        ((7, 5), torch.float16, torch.float16),
        ((6, 1), torch.float16, torch.float32),
        ((9, 0), torch.float32, torch.float32),
        ((9, 0), None, torch.float32),
    ],
)
def test_precision_suits_both_the_model_and_the_card(monkeypatch, capability, published, used):
    card(monkeypatch, capability)
    assert (precision("cuda", published), precision("cpu", published)) == (used, torch.float32)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
class TestWithNoGpu:
    def test_a_device_that_is_not_there_is_bad_input(self):
        with pytest.raises(InputError, match="cuda is not available"):
            choose_device("cuda")

    @pytest.mark.parametrize("wanted", ["auto", "cuda"])
    def test_one_that_is_found_but_cannot_compute_is_passed_over_aloud(self, monkeypatch, wanted):
        monkeypatch.setattr(device_choice, "_has_cuda", lambda: True)
        said = []
        models = Models(ModelChoice(device=wanted), said.append)
        assert models.device == "cpu" and models.problems["device"]
        Reader(ModelChoice(device="cuda"), said.append)
        assert said == [phrases.GPU_FAILED] * 2


def test_a_device_that_computes_passes_its_trial():
    assert devices.try_out("cpu") is None


@pytest.mark.slow
def test_ocr_on_cuda_does_not_time_every_algorithm(monkeypatch):
    import onnxruntime
    import rapidocr.inference_engine.onnxruntime.main as sessions

    asked = []

    def session(path, sess_options, providers):
        asked.append(dict(providers)["CUDAExecutionProvider"]["cudnn_conv_algo_search"])
        return onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])

    monkeypatch.setattr(sessions, "InferenceSession", session)
    monkeypatch.setattr(sessions.ProviderConfig, "is_cuda_available", lambda _: True)
    RapidEngine(cuda=True)
    assert set(asked) == {"HEURISTIC"}


@pytest.mark.skipif(choose_device() == "cpu", reason="there is no GPU")
def test_models_answer_on_a_gpu(models, see):
    assert "Harlow Farm" in answering.answer(models, see(SOUP), "What brand is this?").text
    assert models.vlm.runner.device != "cpu"
