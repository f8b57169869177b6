"""Converts SmolVLM: a SigLIP picture encoder, and a Llama that reads its output."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from model.runtime.int8.graph import Graph, Weights
from model.runtime.int8.store import MAX_TOKENS

LAYERS_A_STAGE = 2
"""The encoder is cut into stages, so that it can be cancelled, and resumed, between any two."""
_VISION, _TEXT = "model.vision_model", "model.text_model"


def convert(weights: Weights, config: Any, folder: Path) -> None:
    vision, text = config.vision_config, config.text_config
    for first in range(0, vision.num_hidden_layers, LAYERS_A_STAGE):
        graph = Graph(weights)
        x = (
            _patches(graph, vision)
            if first == 0
            else graph.input("x", [1, "n", vision.hidden_size])
        )
        last = min(first + LAYERS_A_STAGE, vision.num_hidden_layers)
        for number in range(first, last):
            x = _vision_layer(graph, x, f"{_VISION}.encoder.layers.{number}", vision)
        if last == vision.num_hidden_layers:
            x = _connector(graph, x, vision, config.scale_factor)
        graph.save(folder / f"vision{first:02}.onnx", x)
    _language(Graph(weights), text, folder / "text.onnx")
    np.save(folder / "words.npy", weights(f"{_TEXT}.embed_tokens.weight").astype(np.float16))


def _patches(graph: Graph, vision: Any) -> str:
    pixels = graph.input("x", [1, 3, vision.image_size, vision.image_size])
    kernel = (graph.tensor(f"{_VISION}.embeddings.patch_embedding.{x}") for x in ("weight", "bias"))
    maps = graph.op("Conv", pixels, *kernel, strides=[vision.patch_size] * 2)
    rows = graph.op("Transpose", graph.reshape(maps, 1, vision.hidden_size, -1), perm=[0, 2, 1])
    return graph.op("Add", rows, graph.tensor(f"{_VISION}.embeddings.position_embedding.weight"))


def _vision_layer(graph: Graph, x: str, layer: str, vision: Any) -> str:
    normed = graph.layer_norm(x, f"{layer}.layer_norm1", vision.layer_norm_eps)
    parts = graph.linears(normed, *(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
    mixed = graph.op("ms.MultiHeadAttention", *parts, num_heads=vision.num_attention_heads)
    x = graph.op("Add", x, graph.linear(mixed, f"{layer}.self_attn.out_proj"))
    normed = graph.layer_norm(x, f"{layer}.layer_norm2", vision.layer_norm_eps)
    wide = graph.op("ms.FastGelu", graph.linear(normed, f"{layer}.mlp.fc1"))
    return graph.op("Add", x, graph.linear(wide, f"{layer}.mlp.fc2"))


def _connector(graph: Graph, x: str, vision: Any, scale: int) -> str:
    """Each square of scale by scale patches becomes one token."""
    side, width = vision.image_size // vision.patch_size // scale, vision.hidden_size * scale
    x = graph.layer_norm(x, f"{_VISION}.post_layernorm", vision.layer_norm_eps)
    squares = graph.op("Transpose", graph.reshape(x, side, scale, side, width), perm=[0, 2, 1, 3])
    tokens = graph.reshape(squares, 1, side * side, width * scale)
    return graph.linear(tokens, "model.connector.modality_projection.proj", bias=False)


def _language(graph: Graph, text: Any, path: Path) -> None:
    """From new tokens and each layer's keys and values, to the next word's logits and those."""
    x = graph.input("x", [1, "n", text.hidden_size])
    lengths = (
        graph.input("last", [1], TensorProto.INT32),
        graph.input("total", [], TensorProto.INT32),
    )
    speeds = text.rope_parameters["rope_theta"] ** -np.arange(0, 1, 2 / text.head_dim)
    angles = np.outer(np.arange(MAX_TOKENS), speeds)
    rotation = graph.constant(np.cos(angles)), graph.constant(np.sin(angles))
    heads = {"num_heads": text.num_attention_heads, "kv_num_heads": text.num_key_value_heads}
    shape, kept = [1, text.num_key_value_heads, "past", text.head_dim], []

    def adaptable(given: str, name: str) -> str:
        plain = graph.linear(given, f"{_TEXT}.{name}", bias=False)
        return graph.adapted(given, plain, name, graph.weights(f"{_TEXT}.{name}.weight").shape)

    for number in range(text.num_hidden_layers):
        layer = f"{_TEXT}.layers.{number}"
        past = [graph.input(f"past{2 * number + n}", shape) for n in (0, 1)]
        kept += [f"present{2 * number + n}" for n in (0, 1)]
        normed = graph.rms_norm(x, f"{layer}.input_layernorm", text.rms_norm_eps)
        parts = graph.linears(normed, *(f"{layer}.self_attn.{p}_proj" for p in "qkv"), bias=False)
        square = [text.hidden_size] * 2
        parts[0] = graph.adapted(normed, parts[0], f"layers.{number}.self_attn.q_proj", square)
        inputs = *parts, *past, *lengths, *rotation
        mixed = graph.op("ms.GroupQueryAttention", *inputs, also=kept[-2:], do_rotary=1, **heads)
        x = graph.op("Add", x, adaptable(mixed, f"layers.{number}.self_attn.o_proj"))
        normed = graph.rms_norm(x, f"{layer}.post_attention_layernorm", text.rms_norm_eps)
        gate, up = graph.linears(
            normed, f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj", bias=False
        )
        wide = graph.op("Mul", graph.op("ms.QuickGelu", gate, alpha=1.0), up)
        x = graph.op("Add", x, adaptable(wide, f"layers.{number}.mlp.down_proj"))
    final = graph.op("Gather", x, graph.constant([-1], np.int64), axis=1)
    normed = graph.rms_norm(final, f"{_TEXT}.norm", text.rms_norm_eps)
    graph.save(path, graph.linear(normed, "lm_head", bias=False), *kept)
