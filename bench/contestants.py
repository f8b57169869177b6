"""The product and the stock model. Each answers in its own process, so its memory is its own."""

import re
import sys
import time

import psutil

from model.core import timing
from model.core.catalogue import CPU_VLM, ModelChoice
from model.core.pictures import load_picture
from model.runtime import hub

_DECLINES = re.compile(
    r"(?i)unanswerable|not (?:visible|shown|provided|mentioned)|can.?no?t\b|unknown"
)
STOCK_TOKENS = 40


def peak_gigabytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e9
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def _timed(rows, reply, device):
    replies = []
    for number, row in enumerate(rows, 1):
        print(f"\r{number} of {len(rows)}", end="", file=sys.stderr, flush=True)
        with timing.recording() as stages:
            replies.append({"id": row["id"], **reply(row), "stages": dict(stages)})
    print(file=sys.stderr)
    memory = {"peak memory, GB": peak_gigabytes()}
    if device == "cuda":
        import torch

        memory["peak GPU memory, GB"] = torch.cuda.max_memory_allocated() / 1e9
    return replies, memory


def product(rows, device, answerer):
    """As `qc-assistant batch` answers them."""
    from model import Reader

    hub.quieten_libraries()
    reader = Reader(ModelChoice(device=device, answerer=answerer), print)
    return _timed(rows, lambda row: reader.ask(row["image"], row["question"]).to_json(), device)


def stock(rows, device):
    """SmolVLM2-500M as published, with its own tiling, and with the OCR text in its prompt."""
    hub.quieten_libraries()
    import torch
    from PIL import Image
    from transformers import AutoModelForImageTextToText, AutoProcessor

    from model.answering.models import Models
    from model.perception.perceiver import read_scene
    from model.runtime.devices import precision
    from model.vlm.transformers import published_precision

    folder, models = hub.locate(CPU_VLM), Models(ModelChoice(device=device), print)
    processor = AutoProcessor.from_pretrained(folder)
    dtype = precision(device, published_precision(folder))
    network = AutoModelForImageTextToText.from_pretrained(folder, dtype=dtype).to(device)

    def reply(row):
        image = load_picture(row["image"])
        prompt = f"Text in the picture:\n{read_scene(models, image).text}\n\n{row['question']}"
        content = [{"type": "image"}, {"type": "text", "text": f"{prompt}\nAnswer briefly."}]
        chat = processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        started = time.perf_counter()  # its OCR is not counted against it
        with timing.stage("VLM"), torch.inference_mode():
            inputs = processor(text=[chat], images=[[Image.fromarray(image)]], return_tensors="pt")
            inputs = inputs.to(device, dtype)
            tokens = network.generate(**inputs, max_new_tokens=STOCK_TOKENS, do_sample=False)
        text = processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        status = "declined" if _DECLINES.search(text) else "answered"
        seconds = time.perf_counter() - started
        return {"text": text.strip(), "status": status, "source": "vlm", "seconds": seconds}

    return _timed(rows, reply, device)
