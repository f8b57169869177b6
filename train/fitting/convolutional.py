"""Trains the small convolutional networks of perception, and saves them for ONNX Runtime."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from model.core.errors import InputError, first_line
from model.core.files import write_atomically
from train.core.command import Parser, at_least, check_writable
from train.fitting.descent import Schedule, descend

Pair = tuple[int, int]
Layer = tuple[int, Pair, Pair, Pair, Pair]
"""Channels, kernel, stride, padding and dilation."""
BATCH, RATE, RATE_TO_GO_ON = 32, 4e-3, 4e-4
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


def parser_for(name: str, steps: int) -> Parser:
    parser = Parser(f"python -m train.fitting.{name}")
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=at_least(20), default=steps)
    parser.add_argument("--start", type=Path, metavar="FILE", help="a network to go on from")
    return parser


def _start_from(network: nn.Module, path: Path) -> None:
    """Its normalisation is folded into its weights, so ours is left to change nothing."""
    layers = [part for part in network.eval().modules() if isinstance(part, nn.Conv2d)]
    try:
        had = {x.name: numpy_helper.to_array(x) for x in onnx.load(path).graph.initializer}
        for n, layer in enumerate(layers):
            layer.load_state_dict({x: torch.tensor(had[f"{x}{n}"]) for x in ("weight", "bias")})
    except Exception as error:  # a wrong file can fail in any way
        raise InputError(f"{path} is no such network: {first_line(error)}") from error


def fit(
    network: nn.Module, next_loss: Callable[[Random], torch.Tensor], given: Namespace, file: str
) -> None:
    check_writable(given.out)
    if given.start:
        _start_from(network, given.start)
    plan = Schedule(given.steps, RATE_TO_GO_ON if given.start else RATE, 0.02, 5.0)
    descend(network, next_loss, plan, given.out / file)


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


def fit_line_reader(
    given: Namespace, file: str, alphabet: str, line: Callable[[Random], tuple[np.ndarray, str]]
) -> None:
    """Trains a network to spell out `line`'s crops. The alphabet's first character is the blank."""
    network = network_of(1, LINE_LAYERS, len(alphabet))

    def next_loss(rng: Random) -> torch.Tensor:
        crops, texts = zip(*(line(rng) for _ in range(BATCH)), strict=True)
        logits = network(torch.tensor(np.stack(crops))[:, None])[:, :, 0].permute(2, 0, 1)
        wanted = torch.tensor([alphabet.index(c) for c in "".join(texts)])
        lengths = torch.full((BATCH,), len(logits)), torch.tensor(list(map(len, texts)))
        return nn.functional.ctc_loss(logits.log_softmax(2), wanted, *lengths, zero_infinity=True)

    fit(network, next_loss, given, file)
    export(network, given.out / file, softmax=True)
