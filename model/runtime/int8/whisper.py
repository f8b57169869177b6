"""Converts Whisper: an encoder of any length of sound, and a decoder that keeps its past."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from model.runtime.int8.graph import Graph, Weights

EPSILON = 1e-5
_ENCODER, _DECODER = "model.encoder", "model.decoder"


def convert(weights: Weights, config: dict[str, Any], folder: Path) -> None:
    _encoder(Graph(weights), config, folder / "encoder.onnx")
    _decoder(Graph(weights), config, folder / "decoder.onnx")
    np.save(folder / "words.npy", weights(f"{_DECODER}.embed_tokens.weight").astype(np.float16))
    np.save(folder / "places.npy", weights(f"{_DECODER}.embed_positions.weight"))


def _projected(graph: Graph, x: str, attention: str, parts: str) -> list[str]:
    """Queries, keys or values. Keys have no bias."""
    plain = graph.linears(x, *(f"{attention}.{part}_proj" for part in parts), bias=False)
    return [
        y if part == "k" else graph.op("Add", y, graph.tensor(f"{attention}.{part}_proj.bias"))
        for part, y in zip(parts, plain, strict=True)
    ]


def _fed_forward(graph: Graph, x: str, layer: str) -> str:
    normed = graph.layer_norm(x, f"{layer}.final_layer_norm", EPSILON)
    wide = graph.op("ms.Gelu", graph.linear(normed, f"{layer}.fc1"))
    return graph.op("Add", x, graph.linear(wide, f"{layer}.fc2"))


def _encoder(graph: Graph, config: dict[str, Any], path: Path) -> None:
    """From (1, mels, frames) to the keys and values that each layer of the decoder attends to."""
    x = graph.input("x", [1, config["num_mel_bins"], "frames"])
    for stride in (1, 2):
        kernel = (graph.tensor(f"{_ENCODER}.conv{stride}.{part}") for part in ("weight", "bias"))
        x = graph.op("ms.Gelu", graph.op("Conv", x, *kernel, strides=[stride], pads=[1, 1]))
    places = graph.tensor(f"{_ENCODER}.embed_positions.weight")
    places = graph.op("Slice", places, graph.constant([0], np.int64), graph.op("Shape", x, start=2))
    x = graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), places)
    for layer in (f"{_ENCODER}.layers.{n}" for n in range(config["encoder_layers"])):
        normed = graph.layer_norm(x, f"{layer}.self_attn_layer_norm", EPSILON)
        parts = _projected(graph, normed, f"{layer}.self_attn", "qkv")
        heads = config["encoder_attention_heads"]
        mixed = graph.op("ms.MultiHeadAttention", *parts, num_heads=heads)
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.self_attn.out_proj"))
        x = _fed_forward(graph, x, layer)
    x, heads = (
        graph.layer_norm(x, f"{_ENCODER}.layer_norm", EPSILON),
        config["decoder_attention_heads"],
    )
    heard = [
        graph.reshape(part, 1, -1, heads, config["d_model"] // heads)
        for n in range(config["decoder_layers"])
        for part in _projected(graph, x, f"{_DECODER}.layers.{n}.encoder_attn", "kv")
    ]
    graph.save(path, *(graph.op("Transpose", part, perm=[0, 2, 1, 3]) for part in heard))


def _decoder(graph: Graph, config: dict[str, Any], path: Path) -> None:
    """From new tokens and each layer's keys and values, to the next word's logits and those."""
    x = graph.input("x", [1, "n", config["d_model"]])
    lengths = (
        graph.input("last", [1], TensorProto.INT32),
        graph.input("total", [], TensorProto.INT32),
    )
    heads, kept = config["decoder_attention_heads"], []
    for number in range(config["decoder_layers"]):
        layer = f"{_DECODER}.layers.{number}"
        past, heard = (
            [
                graph.input(f"{name}{2 * number + n}", [1, heads, name, config["d_model"] // heads])
                for n in (0, 1)
            ]
            for name in ("past", "heard")
        )
        kept += [f"present{2 * number + n}" for n in (0, 1)]
        normed = graph.layer_norm(x, f"{layer}.self_attn_layer_norm", EPSILON)
        inputs = *_projected(graph, normed, f"{layer}.self_attn", "qkv"), *past, *lengths
        mixed = graph.op(
            "ms.GroupQueryAttention", *inputs, also=kept[-2:], num_heads=heads, kv_num_heads=heads
        )
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.self_attn.out_proj"))
        normed = graph.layer_norm(x, f"{layer}.encoder_attn_layer_norm", EPSILON)
        query = graph.linear(normed, f"{layer}.encoder_attn.q_proj")
        mixed = graph.op("ms.MultiHeadAttention", query, *heard, num_heads=heads)
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.encoder_attn.out_proj"))
        x = _fed_forward(graph, x, layer)
    final = graph.op("Gather", x, graph.constant([-1], np.int64), axis=1)
    normed = graph.layer_norm(final, f"{_DECODER}.layer_norm", EPSILON)
    graph.save(path, graph.linear(normed, f"{_DECODER}.embed_tokens", bias=False), *kept)
