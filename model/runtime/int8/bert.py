"""Converts a BERT or RoBERTa text encoder, with its head for ranking or for answer spans."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from model.runtime.int8.graph import Graph, Weights


def convert(weights: Weights, config: dict[str, Any], folder: Path, tables: Sequence[str]) -> None:
    """The graph takes summed embeddings, (1, tokens, width). Their `tables` are saved beside it."""
    if config["model_type"] not in ("bert", "roberta"):
        raise ValueError(f"it is a {config['model_type']} model, and not BERT or RoBERTa")
    task = config["architectures"][0].partition("For")[2]
    root, epsilon = f"{config['model_type']}." * bool(task), config["layer_norm_eps"]
    graph = Graph(weights)
    x = graph.input("x", [1, "n", config["hidden_size"]])
    x = graph.layer_norm(x, f"{root}embeddings.LayerNorm", epsilon)

    def added(x: str, y: str, layer: str) -> str:
        total = graph.op("Add", x, graph.linear(y, f"{layer}.dense"))
        return graph.layer_norm(total, f"{layer}.LayerNorm", epsilon)

    def exact(x: str, layer: str) -> str:
        y = graph.op("MatMul", x, graph.constant(weights(f"{layer}.weight").T))
        return graph.op("Add", y, graph.tensor(f"{layer}.bias"))

    for layer in (f"{root}encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        names = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        heads = config["num_attention_heads"]
        mixed = graph.op("ms.MultiHeadAttention", *graph.linears(x, *names), num_heads=heads)
        x = added(x, mixed, f"{layer}.attention.output")
        wide = graph.op("ms.Gelu", graph.linear(x, f"{layer}.intermediate.dense"))
        x = added(x, wide, f"{layer}.output")
    if task == "QuestionAnswering":
        x = exact(x, "qa_outputs")
    elif task == "SequenceClassification":
        first = graph.op("Gather", x, graph.constant([0], np.int64), axis=1)
        x = exact(graph.op("Tanh", exact(first, f"{root}pooler.dense")), "classifier")
    graph.save(folder / "encoder.onnx", x)
    for table in tables:
        rows = weights(f"{root}embeddings.{table}_embeddings.weight")
        np.save(folder / f"{table}.npy", rows.astype(np.float16))
