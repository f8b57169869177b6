"""Converts DINOv2, which describes each patch of a picture."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from model.runtime.int8.graph import Graph, Weights


def convert(weights: Weights, config: dict[str, Any], path: Path, grid: int) -> None:
    """The graph takes a picture of `grid` by `grid` patches. Its first token is no patch."""
    if config["model_type"] != "dinov2" or config["use_swiglu_ffn"]:
        raise ValueError("it is not a small, base or large DINOv2")
    graph, epsilon = Graph(weights), config["layer_norm_eps"]
    x = _patches(graph, config["patch_size"], config["hidden_size"], grid)

    def added(x: str, y: str, scale: str) -> str:
        return graph.op("Add", x, graph.op("Mul", y, graph.tensor(f"{scale}.lambda1")))

    for layer in (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        names = (f"{layer}.attention.attention.{part}" for part in ("query", "key", "value"))
        parts = graph.linears(graph.layer_norm(x, f"{layer}.norm1", epsilon), *names)
        mixed = graph.op("ms.MultiHeadAttention", *parts, num_heads=config["num_attention_heads"])
        attended = graph.linear(mixed, f"{layer}.attention.output.dense")
        x = added(x, attended, f"{layer}.layer_scale1")
        wide = graph.linear(graph.layer_norm(x, f"{layer}.norm2", epsilon), f"{layer}.mlp.fc1")
        narrow = graph.linear(graph.op("ms.Gelu", wide), f"{layer}.mlp.fc2")
        x = added(x, narrow, f"{layer}.layer_scale2")
    graph.save(path, graph.layer_norm(x, "layernorm", epsilon))


def _patches(graph: Graph, side: int, width: int, grid: int) -> str:
    pixels = graph.input("x", [1, 3, side * grid, side * grid])
    layer = "embeddings.patch_embeddings.projection"
    kernel = graph.tensor(f"{layer}.weight"), graph.tensor(f"{layer}.bias")
    maps = graph.op("Conv", pixels, *kernel, strides=[side, side])
    rows = graph.op("Transpose", graph.reshape(maps, 1, width, -1), perm=[0, 2, 1])
    tokens = graph.op("Concat", graph.tensor("embeddings.cls_token"), rows, axis=1)
    (places,) = graph.weights("embeddings.position_embeddings")
    learnt = torch.tensor(places[1:].T).reshape(1, width, round((len(places) - 1) ** 0.5), -1)
    resized = torch.nn.functional.interpolate(learnt, (grid, grid), mode="bicubic")
    places = np.vstack([places[:1], resized.reshape(width, -1).T.numpy()])
    return graph.op("Add", tokens, graph.constant(places))
