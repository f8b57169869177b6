"""Converts a BERT or RoBERTa text encoder, bare or with its head for answer spans."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from model.runtime.int8.graph import Graph, Weights


def convert(weights: Weights, config: dict[str, Any], folder: Path, tables: Sequence[str]) -> None:
    """The graph takes summed embeddings, (1, tokens, width). Their `tables` are saved beside it.

    A bare one also takes low-rank changes to each layer, so that several models can share it.
    """
    if config["model_type"] not in ("bert", "roberta"):
        raise ValueError(f"it is a {config['model_type']} model, and not BERT or RoBERTa")
    task = config["architectures"][0].partition("For")[2]
    root, epsilon = f"{config['model_type']}." * bool(task), config["layer_norm_eps"]
    graph = Graph(weights)
    x = graph.input("x", [1, "n", config["hidden_size"]])
    x = graph.layer_norm(x, f"{root}embeddings.LayerNorm", epsilon)

    def linears(x: str, *layers: str) -> list[str]:
        return [
            y if task else graph.adapted(x, y, layer, weights(f"{layer}.weight").shape)
            for y, layer in zip(graph.linears(x, *layers), layers, strict=True)
        ]

    def added(x: str, y: str, layer: str) -> str:
        total = graph.op("Add", x, *linears(y, f"{layer}.dense"))
        return graph.layer_norm(total, f"{layer}.LayerNorm", epsilon)

    for layer in (f"{root}encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        names = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        heads = config["num_attention_heads"]
        mixed = graph.op("ms.MultiHeadAttention", *linears(x, *names), num_heads=heads)
        x = added(x, mixed, f"{layer}.attention.output")
        wide = graph.op("ms.Gelu", *linears(x, f"{layer}.intermediate.dense"))
        x = added(x, wide, f"{layer}.output")
    if task == "QuestionAnswering":
        x = graph.op("MatMul", x, graph.constant(weights("qa_outputs.weight").T))
        x = graph.op("Add", x, graph.tensor("qa_outputs.bias"))
    graph.save(folder / "encoder.onnx", x)
    for table in tables:
        rows = weights(f"{root}embeddings.{table}_embeddings.weight")
        np.save(folder / f"{table}.npy", rows.astype(np.float16))
