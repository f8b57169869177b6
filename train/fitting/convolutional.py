"""Trains the small convolutional networks of perception, and saves them for ONNX Runtime."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from tqdm import trange

from model.core.files import write_atomically
from train.core.command import Parser, at_least, check_writable, exit_status

Pair = tuple[int, int]
Layer = tuple[int, Pair, Pair, Pair, Pair]
"""Channels, kernel, stride, padding and dilation."""
BATCH = 32
LINE_LAYERS: tuple[Layer, ...] = (
    (16, (3, 3), (2, 2), (1, 1), (1, 1)),
    (32, (3, 3), (2, 2), (1, 1), (1, 1)),
    (48, (3, 3), (1, 1), (1, 1), (1, 1)),
    (64, (3, 3), (2, 1), (1, 1), (1, 1)),
    (128, (5, 3), (1, 1), (0, 1), (1, 1)),
    (128, (1, 5), (1, 1), (0, 2), (1, 1)),
)


def network_of(inputs: int, layers: Sequence[Layer], outputs: int) -> nn.Sequential:
    torch.manual_seed(0)
    parts: list[nn.Module] = []
    for channels, kernel, stride, padding, dilation in layers:
        convolution = nn.Conv2d(inputs, channels, kernel, stride, padding, dilation)
        parts += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
        inputs = channels
    return nn.Sequential(*parts, nn.Conv2d(inputs, outputs, 1)).to(
        memory_format=torch.channels_last
    )


def fit(network: nn.Module, next_loss: Callable[[], torch.Tensor], steps: int) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in (bar := trange(steps, mininterval=20)):
        loss = next_loss()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        bar.set_postfix(loss=loss.item(), refresh=False)


def export(network: Any, path: Path, softmax: bool) -> None:
    *body, last = network.eval()
    fused = [fuse_conv_bn_eval(*body[n : n + 2]) for n in range(0, len(body), 3)]
    nodes, weights, x = [], [], "x"
    for n, conv in enumerate([*fused, last]):
        for name, tensor in conv.named_parameters():
            weights.append(numpy_helper.from_array(tensor.detach().numpy(), f"{name}{n}"))
        shape = {"strides": conv.stride, "pads": conv.padding * 2, "dilations": conv.dilation}
        nodes.append(
            helper.make_node("Conv", [x, f"weight{n}", f"bias{n}"], [x := f"y{n}"], **shape)
        )
        if conv is not last:
            nodes.append(helper.make_node("Relu", [x], [x := f"z{n}"]))
    if softmax:
        nodes.append(helper.make_node("Softmax", [x], [x := "chances"], axis=1))
    size = [1, fused[0].in_channels, "height", "width"]
    given = helper.make_tensor_value_info("x", TensorProto.FLOAT, size)
    taken = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, path.stem, [given], [taken], weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    write_atomically(path, model.SerializeToString())


def line_reader_command(
    name: str,
    version: int,
    alphabet: str,
    line: Callable[[Random], tuple[np.ndarray, str]],
    arguments: Sequence[str],
) -> int:
    """Trains a network to spell out `line`'s crops. The alphabet's first character is the blank."""

    def next_loss() -> torch.Tensor:
        crops, texts = zip(*(line(rng) for _ in range(BATCH)), strict=True)
        logits = network(torch.tensor(np.stack(crops))[:, None])[:, :, 0].permute(2, 0, 1)
        wanted = torch.tensor([alphabet.index(c) for c in "".join(texts)])
        lengths = torch.full((BATCH,), len(logits)), torch.tensor(list(map(len, texts)))
        return nn.functional.ctc_loss(logits.log_softmax(2), wanted, *lengths, zero_infinity=True)

    def run() -> None:
        parser = Parser(f"python -m train.fitting.{name}")
        parser.add_argument("out", type=Path)
        parser.add_argument("--steps", type=at_least(20), default=9000)
        given = parser.parse_args(arguments)
        check_writable(given.out)
        fit(network, next_loss, given.steps)
        export(network, given.out / f"{name}-{version}.onnx", softmax=True)

    rng, network = Random(0), network_of(1, LINE_LAYERS, len(alphabet))
    return exit_status(f"train.fitting.{name}", run)
