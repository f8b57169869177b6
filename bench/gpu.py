"""Runs every GPU path, compares its result with the CPU's, and times it: python -m bench.gpu

Nothing is downloaded. The captioner and OCR have their shipped weights, and the other networks
have random ones of the real shapes. It needs about 16 GB of memory and 5 GB of scratch disk.
"""

import argparse
import gc
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from assistant.hearing.whisper_networks import StockNetwork
from model.captioner.captioner import Captioner
from model.captioner.checkpoint import load_checkpoint
from model.captioner.cues import Cues
from model.captioner.inputs import Steps, Turn, prompt_of, scene_inputs
from model.captioner.language import Language
from model.captioner.placed import moved, stack
from model.captioner.tokens import tokenise
from model.core import phrases
from model.core.catalogue import ModelChoice
from model.core.errors import InputError, first_line, never_cancelled
from model.core.scene import Box
from model.perception import blueprints
from model.perception.concepts import ConceptRanker
from model.perception.depth import DepthEstimator
from model.perception.objects import LONGEST, SHORTEST, Appearance
from model.perception.ocr.engines import RapidEngine
from model.perception.seeing import as_input, fitted_size
from model.runtime import hub
from model.runtime.device_choice import choose_device
from model.runtime.encoders import Encoder
from model.runtime.tracing import Placed
from model.vlm.local import load_runner
from model.vlm.messages import Message
from tests.support import pictures, random_models
from tests.support.scenes import typed

TOLERANCE, AIM_SECONDS = 0.05, 0.3
PROMPT_TOKENS, REPLY_TOKENS = 200, 8
IMAGE = np.asarray(pictures.label(pictures.MEDICINE))
SCENE = replace(
    typed("Velmarin 200 mg", "Take 2 tablets daily", ("Expiry", "11/2028"), ("Lot", "B4471")),
    image=IMAGE,
)
QUESTIONS = ["When does it expire?", "How many do I take?"]


class NotRunError(Exception):
    pass


def fell_back(news):
    raise RuntimeError(news)


def watched(module, work):
    """For random weights, whose final choices are ties: the first scores that `module` gives."""

    def run():
        outputs = []
        with module.register_forward_hook(lambda _, __, output: outputs.append(output)):
            work()
        return outputs[0].float().cpu()

    return run


def text_reading(_, device):
    cuda = device == "cuda"
    import onnxruntime  # after `model`, which turns its telemetry off

    if cuda and "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        raise NotRunError("it needs onnxruntime-gpu")
    engine, widths = RapidEngine(cuda=cuda), iter(range(500, 900, 4))
    if cuda and "CUDA" not in engine._ocr.text_det.session.session.get_providers()[0]:
        fell_back("ONNX Runtime could not start CUDA")

    def run():
        line = engine.recognise(IMAGE[40:130, : next(widths)])  # a new shape each time
        return [*engine.detect(IMAGE).chances.ravel(), line.confidence]

    return run


def detector(folder, device):
    plan = blueprints.detector(folder)
    run, size = Placed(plan, device, fell_back), fitted_size(IMAGE, SHORTEST, LONGEST)
    scores = plan.network.class_labels_classifier
    return watched(scores, lambda: run("detect", as_input(run, IMAGE, size)))


def appearance(folder, device, notify=fell_back):
    part, boxes = Appearance(folder, device, notify), [Box(0, 0, 0.5, 0.5), Box(0.2, 0.3, 1, 1)]
    return lambda: [x(IMAGE, boxes, never_cancelled) for x in (part.features, part.pooled)]


def full_gpu(folder, device):
    """The card really runs out of memory, and the network must come back to the CPU whole."""
    said = []
    run = appearance(folder, device, said.append)
    if device == "cuda":
        torch.cuda.empty_cache()
        torch.cuda.set_per_process_memory_fraction(1e-6)
        try:
            run()
        finally:
            torch.cuda.set_per_process_memory_fraction(1.0)
        assert said == [phrases.GPU_FULL], "it did not say that the card was full"
    return run


def depth(folder, device):
    part = DepthEstimator(folder, device, fell_back)
    return lambda: part.estimate(IMAGE.copy(), never_cancelled)


def concepts(folder, device):
    part = ConceptRanker(folder, device, fell_back)
    return lambda: [one[1] for one in part.rank(IMAGE, 15, never_cancelled)]


def whisper(folder, device):
    network = StockNetwork(folder, device, fell_back)
    sound = np.random.default_rng(0).normal(0, 0.1, 8 * 16000).astype(np.float32)

    def run():
        step = network.hear(sound, never_cancelled)
        return [step([1, 2, 3, 4]), *(step([token]) for token in range(5, 15))]

    return run


def captioner(folder, device):
    trained = load_checkpoint(ModelChoice().captioner_folder)
    part = Captioner.in_pytorch(trained, Language(Encoder(folder)), device, fell_back)

    def run():
        clauses = part.caption(SCENE, QUESTIONS).clauses
        assert device != "cuda" or part.network.graphed._graph, "the CUDA graph was not recorded"
        return [x for one in clauses for x in (one.confidence, *np.cos([*one.text.encode()]))]

    return run


def training(folder, device):
    """The gradients of one step, in the mixed precision that training chooses."""
    network = load_checkpoint(ModelChoice().captioner_folder).network
    language = Language(Encoder(folder))
    config = network.to(device).config
    tokens = tokenise(SCENE, config.max_tokens, "")
    prompt = prompt_of([Turn(QUESTIONS, "", "")], language, config, Cues(SCENE, tokens, language))
    inputs = [stack([x]) for x in (scene_inputs(SCENE, tokens, language, config), prompt)]
    inputs.append(Steps(*torch.ones(len(Steps._fields), 1, 4, dtype=torch.long)))
    mixed = device == "cuda"
    wide = not mixed or torch.cuda.is_bf16_supported(including_emulation=False)

    def run():
        network.zero_grad()
        with torch.autocast("cuda", torch.bfloat16 if wide else torch.float16, mixed):
            scores = network(*(moved(part, lambda x: x.to(device)) for part in inputs))
        scores.float().logsumexp(-1).sum().backward()
        return torch.cat([x.grad.ravel() for x in network.parameters() if x.grad is not None]).cpu()

    return run


def vlm(folder, device, same_picture=False):
    """A token is a byte here, so the prompt has as many as a label's text and a question."""
    runner = load_runner(str(folder), device, False, fell_back)

    def propose():
        scene = SCENE if same_picture else replace(SCENE, image=IMAGE.copy())
        prompt = f"{SCENE.text}\n".ljust(PROMPT_TOKENS - 20, ".") + f"{next(numbers):20}"
        list(runner.stream([Message("user", prompt, scene)], REPLY_TOKENS, never_cancelled))

    numbers = iter(range(10**19, 10**20, 10**18))
    if same_picture:
        propose()
    return watched(runner.placed.network.lm_head, propose)


PATHS = {
    "OCR": (None, text_reading),
    "detector": (random_models.detr, detector),
    "appearance": (random_models.resnet, appearance),
    "appearance, after the card fills": (random_models.resnet, full_gpu),
    "depth": (random_models.depth_anything, depth),
    "concepts": (random_models.clip, concepts),
    "Whisper": (random_models.whisper, whisper),
    "captioner": (random_models.minilm, captioner),
    "a training step": (random_models.minilm, training),
    "SmolVLM2": (random_models.smolvlm, vlm),
    "SmolVLM2, from its cache": (random_models.smolvlm, partial(vlm, same_picture=True)),
    "Qwen3-VL": (random_models.qwen3_vl, vlm),
}
TO_ANSWER = ("captioner", "Qwen3-VL")


def difference(found, right):
    """The length of the error, as a share of that of the right result."""
    found, right = (np.asarray(x, np.float64).ravel() for x in (found, right))
    if found.shape != right.shape or not np.isfinite(found).all() or not right.any():
        return np.inf
    return np.linalg.norm(found - right) / np.linalg.norm(right)


def measure(name, given):
    """Its difference from the CPU, and its median seconds after the first run."""
    save, load = PATHS[name]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = save and Path(save(Path(scratch, "model"), real=not given.tiny))
        run = load(folder, given.device)
        found, seconds = run(), []
        for _ in range(given.repeats):
            started = time.perf_counter()
            run()
            seconds.append(time.perf_counter() - started)
        del run
        gc.collect()
        return difference(found, load(folder, "cpu")()), statistics.median(seconds)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cuda", "mps", "cpu"), default="cuda")
    parser.add_argument("--only", nargs="+", choices=PATHS, default=list(PATHS), metavar="PATH")
    parser.add_argument("--repeats", type=int, choices=range(1, 51), default=5, metavar="N")
    parser.add_argument("--tiny", action="store_true", help="tiny networks, to check this script")
    given = parser.parse_args(arguments)
    try:
        if choose_device(given.device) != given.device:
            return 1
    except InputError:
        parser.error(f"PyTorch finds no {given.device} device")
    hub.go_offline()
    card = torch.cuda.get_device_name() if given.device == "cuda" else given.device
    print(f"{card}, PyTorch {torch.__version__}{', tiny networks' * given.tiny}.")
    times, failures = {}, 0
    for name in given.only:
        try:
            error, times[name] = measure(name, given)
        except NotRunError as reason:
            print(f"{name}: not run, as {first_line(reason)}.")
        except Exception as reason:
            failures += 1
            print(f"{name}: failed: {first_line(reason)}")
        else:
            failures += error > TOLERANCE
            verdict = "differs" if error > TOLERANCE else "agrees"
            print(f"{name}: {verdict}, error {error:.1e}, {times[name]:.3f} s.", flush=True)
    if all(name in times for name in TO_ANSWER):
        total = sum(times[name] for name in TO_ANSWER)
        print(f"Question to answer, in {' and '.join(TO_ANSWER)}: {total:.2f} s.", end=" ")
        print(f"The aim is {AIM_SECONDS} s.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
