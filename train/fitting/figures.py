"""`python -m train.fitting.figures OUT`: trains the second reader of figures, on drawn lines.

It draws with every Latin font on this computer, so install many. See docs/training.md.
"""

import string
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw, ImageFont
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from tqdm import trange

from model.core.files import write_atomically
from model.core.words import word_list
from model.perception.ocr.figures import ALPHABET, FRACTIONS, HEIGHT, VERSION, prepared
from train.core.command import Parser, at_least, check_writable, exit_status

WIDTH, BATCH, SIZE, STRIDE = 160, 32, 40, 4
LAYERS = (
    # channels, kernel, stride, padding
    (16, (3, 3), (2, 2), (1, 1)),
    (32, (3, 3), (2, 2), (1, 1)),
    (48, (3, 3), (1, 1), (1, 1)),
    (64, (3, 3), (2, 1), (1, 1)),
    (128, (5, 3), (1, 1), (0, 1)),
    (128, (1, 5), (1, 1), (0, 2)),
)
_UNITS = "tablet tablets mg ml mL mcg g capsule drops hours days times take give puffs to".split()
_NOT_LETTERS = ("Sym", "Siz", "NonUni", "D050000L", "Z003", "cm", "Display", "Last", "Hairline")


@cache
def _fonts() -> list[tuple[ImageFont.FreeTypeFont, str]]:
    """Each with the fractions that it has."""
    found = []
    for path in sorted({entry.fname for entry in font_manager.FontManager().ttflist}):
        known = FT2Font(path).get_charmap()
        latin = all(ord(c) in known for c in string.ascii_letters + string.digits + FRACTIONS[:3])
        if latin and not any(part in Path(path).stem for part in _NOT_LETTERS):
            fractions = "".join(c for c in FRACTIONS if ord(c) in known)
            found.append(
                (ImageFont.truetype(path, SIZE, layout_engine=ImageFont.Layout.BASIC), fractions)
            )
    return found


def _piece(rng: Random, fractions: str) -> str:
    def digits(most: int) -> str:
        return "".join(rng.choices(string.digits, k=rng.randint(1, most)))

    draw = rng.random()
    if draw < 0.2:
        return rng.choice(("", "", digits(1), f"{digits(1)} ")) + rng.choice(fractions)
    if draw < 0.4:
        return digits(rng.choice((1, 2, 4))) + rng.choice(("", "", "", "", "%", "mg", "ml", "."))
    if draw < 0.55:
        return digits(2) + rng.choice("....,//-:") + digits(2)
    word = rng.choice(_UNITS if draw < 0.7 else word_list("things")).split()[0]
    word = rng.choice((str.lower, str.lower, str.upper, str.title))(word)
    return rng.choice(("{}",) * 9 + ("({})", "{}.", "{},", "{}:")).format(word)


def _line(rng: Random) -> tuple[np.ndarray, str]:
    """A crop as the detector might cut it, and what it says."""
    font, fractions = rng.choice(_fonts())
    above, below = rng.uniform(0.72, 1.2) * SIZE, rng.uniform(0.08, 0.5) * SIZE
    squeeze, margin = rng.uniform(0.7, 1.25), rng.uniform(1, 14)
    room = WIDTH / HEIGHT * (above + below) / squeeze
    text = " ".join(_piece(rng, fractions) for _ in range(5))
    while font.getlength(text) > room - margin - 2:
        text = text[:-1]
    strip = Image.new("L", (round(room), round(above + below)))
    ImageDraw.Draw(strip).text((margin, above), text, 255, font, "ls")
    slope, lean = rng.gauss(0, 0.012), rng.gauss(0, 0.06)
    skew = np.array([[1, lean, -lean * above / 2], [slope, 1, -slope * room / 2]])
    ink = cv2.warpAffine(np.asarray(strip), skew, strip.size)
    for edge in (0, -3):  # what is left of the lines above and below
        if rng.random() < 0.2:
            ink[edge : edge + 3 or None] = np.roll(ink[int(above) - 8 : int(above) - 5], 30, 1)
    height = rng.randint(17, 48)
    small = cv2.resize(ink, (height * WIDTH // HEIGHT, height), interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small / np.float32(255), (0, 0), rng.uniform(0.005, 0.032) * height)
    noise = np.random.default_rng(rng.getrandbits(32))
    light = cv2.resize(noise.uniform(0.8, 1.05, (2, 3)), soft.shape[::-1])
    grey = (220 - soft ** rng.uniform(0.5, 1.6) * rng.uniform(70, 210)) * light
    grey = np.clip(grey + noise.normal(0, rng.uniform(0, 7), soft.shape), 0, 255).astype(np.uint8)
    _, saved = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 95)))
    crop = np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE), np.uint8)
    return prepared(crop), "".join(c for c in text.lower() if c in ALPHABET)


def _network() -> nn.Sequential:
    layers: list[nn.Module] = []
    before = 1
    for channels, kernel, stride, padding in LAYERS:
        layers += [
            nn.Conv2d(before, channels, kernel, stride, padding),
            nn.BatchNorm2d(channels),
            nn.ReLU(),
        ]
        before = channels
    return nn.Sequential(*layers, nn.Conv2d(before, len(ALPHABET), 1))


def _exported(network: Any) -> bytes:
    *body, last = network.eval()
    fused = [fuse_conv_bn_eval(*body[n : n + 2]) for n in range(0, len(body), 3)]
    nodes, weights, x = [], [], "x"
    for n, conv in enumerate([*fused, last]):
        for name, tensor in conv.named_parameters():
            weights.append(numpy_helper.from_array(tensor.detach().numpy(), f"{name}{n}"))
        shape = {"strides": conv.stride, "pads": conv.padding * 2}
        nodes.append(helper.make_node("Conv", [x, f"weight{n}", f"bias{n}"], [f"y{n}"], **shape))
        options: dict[str, Any] = {"axis": 1} if conv is last else {}
        kind = "Softmax" if conv is last else "Relu"
        nodes.append(helper.make_node(kind, [f"y{n}"], [x := f"z{n}"], **options))
    given = helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 1, HEIGHT, "width"])
    taken = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "figures", [given], [taken], weights)
    opsets = [helper.make_opsetid("", 20)]
    model: onnx.ModelProto = helper.make_model(graph, opset_imports=opsets, ir_version=9)
    return model.SerializeToString()


def fit(out: Path, steps: int) -> None:
    check_writable(out)
    torch.manual_seed(0)
    rng, network = Random(0), _network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in (bar := trange(steps, mininterval=20)):
        crops, texts = zip(*(_line(rng) for _ in range(BATCH)), strict=True)
        logits = network(torch.tensor(np.stack(crops))[:, None])[:, :, 0].permute(2, 0, 1)
        wanted = torch.tensor([ALPHABET.index(c) for c in "".join(texts)])
        lengths = torch.full((BATCH,), WIDTH // STRIDE), torch.tensor(list(map(len, texts)))
        loss = nn.functional.ctc_loss(logits.log_softmax(2), wanted, *lengths, zero_infinity=True)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
    write_atomically(out / f"figures-{VERSION}.onnx", _exported(network))


def main(arguments: Sequence[str]) -> int:
    def run() -> None:
        parser = Parser("python -m train.fitting.figures")
        parser.add_argument("out", type=Path)
        parser.add_argument("--steps", type=at_least(20), default=9000)
        given = parser.parse_args(arguments)
        fit(given.out, given.steps)

    return exit_status("train.fitting.figures", run)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
