"""`python -m train.fitting.segments OUT`: trains the reader of seven-segment displays."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.nn import functional

from model.core.pictures import load_picture, shrink
from model.core.scene import Pixels
from model.perception.ocr import segments
from model.perception.ocr.segments import DIGITS, MINUS, PLACE, POINT, STRIDE, THERE, USUAL_HEIGHT
from train.core.command import exit_status
from train.data.meters import read_meters, view_of
from train.data.rendered.displays import Digit, display
from train.fitting.convolutional import Layer, export, fit, network_of, parser_for

SIZE, BATCH = (160, 96), 24
HEIGHTS = 20, 60
"""In pixels. The app tries the picture at several sizes."""
LAYERS: tuple[Layer, ...] = (
    (16, (3, 3), (2, 2), (1, 1), (1, 1)),
    (32, (3, 3), (2, 2), (1, 1), (1, 1)),
    (32, (3, 3), (1, 1), (1, 1), (1, 1)),
    (64, (3, 3), (2, 2), (1, 1), (1, 1)),
    (64, (3, 3), (1, 1), (1, 1), (1, 1)),
    (64, (3, 3), (1, 1), (2, 2), (2, 2)),
    (64, (3, 3), (1, 1), (1, 3), (1, 3)),
    (96, (1, 3), (1, 1), (0, 2), (1, 2)),
)
IGNORED = -1
REAL = 0.25
"""The share of pictures that are of real displays, if there are any."""


def _targets(digits: Sequence[Digit]) -> np.ndarray:
    """As the network's outputs, but with the digit's value in one channel."""
    y, x = np.mgrid[: SIZE[1] : STRIDE, : SIZE[0] : STRIDE]
    wanted = np.zeros((DIGITS.start + 1, *x.shape), np.float32)
    digits = [one for one in digits if one.height < 1.3 * HEIGHTS[1]]
    for one in digits:
        around = (abs(x - one.x) < 0.2 * one.height + 3) & (abs(y - one.y) < 0.3 * one.height + 2)
        wanted[THERE, around] = IGNORED
    for one in digits:
        room = min(2 * min(one.x, SIZE[0] - one.x), one.y, SIZE[1] - one.y)
        if HEIGHTS[0] <= one.height <= HEIGHTS[1] and room > 0.42 * one.height:
            near = (abs(x - one.x) <= max(0.12 * one.height, 4.5)) & (
                abs(y - one.y) < 0.2 * one.height + 1
            )
            wanted[: PLACE.start, near] = np.array([1, one.point, one.colon, one.minus])[:, None]
            wanted[PLACE.start, near] = (one.x - x[near]) / STRIDE
            wanted[PLACE.start + 1, near] = (one.y - y[near]) / STRIDE
            wanted[PLACE.stop - 1, near] = np.log2(one.height / USUAL_HEIGHT) * 2
            wanted[DIGITS.start, near] = one.value
            if one.x < 1.3 * one.height:  # its minus may be out of view
                wanted[MINUS, near] = IGNORED
    return wanted


def _loss(said: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    """Both are (cells, channels)."""

    def flags(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        known = truth != IGNORED
        return functional.binary_cross_entropy_with_logits(
            logits[known], truth[known], reduction="sum"
        )

    total, there = flags(said[:, THERE] + segments.PRIOR, wanted[:, THERE]), wanted[:, THERE] == 1
    said, wanted = said[there], wanted[there]
    total += 2 * flags(said[:, POINT : PLACE.start], wanted[:, POINT : PLACE.start])
    total += functional.smooth_l1_loss(said[:, PLACE], wanted[:, PLACE], reduction="sum", beta=0.2)
    total += 2 * functional.cross_entropy(said[:, DIGITS], wanted[:, -1].long(), reduction="sum")
    return total / max(len(said), 1)


def run(arguments: Sequence[str]) -> None:
    parser = parser_for("segments", 8000)
    parser.add_argument("photos", type=Path, nargs="*", help="backgrounds, with no display in them")
    parser.add_argument("--meters", type=Path, metavar="FILE", help="crops of real displays")
    given = parser.parse_args(arguments)
    photos = [shrink(load_picture(path), 640) for path in given.photos]
    network, file = network_of(3, LAYERS, DIGITS.stop), f"segments-{segments.VERSION}.onnx"
    meters = list(read_meters(given.meters)) if given.meters else []

    def example(rng: Random) -> tuple[Pixels, list[Digit]]:
        if meters and rng.random() < REAL:
            return view_of(rng, rng.choice(meters), SIZE)
        return display(rng, photos, SIZE)

    def next_loss(rng: Random) -> torch.Tensor:
        pictures, digits = zip(*(example(rng) for _ in range(BATCH)), strict=True)
        said = network(torch.tensor(np.stack(list(map(segments.prepared, pictures)))))
        wanted = torch.tensor(np.stack(list(map(_targets, digits))))
        return _loss(*(x.permute(0, 2, 3, 1).flatten(0, 2) for x in (said, wanted)))

    fit(network, next_loss, given, file)
    export(network, given.out / file, softmax=False)


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.fitting.segments", lambda: run(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
