"""Fits the question model, on the model-written wordings in `train/data`."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import nn

from model.answering.text.intents import BUCKETS, WIDTH, embedded, hashed
from model.core.weights import save_weights
from model.core.words import content_words
from model.runtime.encoders import Encoder
from train.data.utterances import QUESTION_FILES, written

Examples = list[tuple[str, str]]
"""Each is a text and its class."""

KEPT_BACK = 8
COMMON_IN = 22
"""A word that this many intents use says nothing of a question's subject."""
CUE_SHARE = 0.12
"""Nor does one that is in this share of one intent's wordings, as "cost" is."""
_BEFORE = "can you tell me|please|sorry|ok so|and|quick|do you know|i need to know|excuse me|hey"
_AFTER = "please|for me|on this|would you|thanks|if you can|here|does it say|on this one"


def _as_spoken(talk: list[str], rng: Random, text: str, label: str) -> str:
    bare = text.rstrip("?.!")
    if label == "talk":
        return bare.lower()
    if rng.random() < 0.3:
        return f"{rng.choice(talk).rstrip('.')}. {text}"
    before, after = (rng.choice(x.split("|")) for x in (_BEFORE, _AFTER))
    return rng.choice((f"{before}, {bare}?", f"{bare}, {after}.", bare.lower()))


def _as_misread(rng: Random, text: str, _: str) -> str:
    """OCR drops a letter or a space, and figures vary."""
    at = rng.randrange(len(text))
    text = text[:at] + text[at + 1 :] if len(text) > 6 else f"{text}:"
    return re.sub(r"\d", lambda _: str(rng.randint(1, 9)), text)


class _Head(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.dense = nn.Parameter(torch.zeros(2 * WIDTH, classes))
        self.sparse = nn.Parameter(torch.zeros(BUCKETS, classes))
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, vectors: torch.Tensor, buckets: list[list[int]]) -> torch.Tensor:
        lengths = torch.tensor([len(one) for one in buckets])
        flat = torch.tensor([n for one in buckets for n in one])
        bags = nn.functional.embedding_bag(
            flat, self.sparse, lengths.cumsum(0) - lengths, mode="sum"
        )
        return vectors @ self.dense + bags / lengths[:, None] ** 0.5 + self.bias


def _fitted(vectors: torch.Tensor, buckets: list[list[int]], y: torch.Tensor, steps: int) -> _Head:
    """Some embeddings are dropped, so that it still works without the language model."""
    torch.manual_seed(0)
    rng, head = Random(0), _Head(int(y.max()) + 1)
    groups: list[dict[str, Any]] = [
        {"params": [head.dense], "lr": 0.08},
        {"params": [head.sparse, head.bias]},
    ]
    optimiser = torch.optim.AdamW(groups, lr=0.03, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        rows = torch.randint(len(y), (256,))
        x = nn.functional.dropout(vectors[rows], 0.2) * (torch.rand(256, 1) > 0.1)
        bags = [[n for n in buckets[row] if rng.random() > 0.35] or [0] for row in rows.tolist()]
        optimiser.zero_grad()
        nn.functional.cross_entropy(head(x, bags), y[rows]).backward()
        optimiser.step()
        schedule.step()
    return head.requires_grad_(False)


def _common(examples: Examples) -> list[str]:
    sizes = Counter(label for _, label in examples)
    uses = Counter((x, label) for text, label in examples for x in set(content_words(text)))
    spread = Counter(word for word, _ in uses)
    cues = {word for (word, label), n in uses.items() if n >= CUE_SHARE * sizes[label] and n > 3}
    return sorted(cues | {word for word, count in spread.items() if count >= COMMON_IN})


def fit_questions(language: Encoder, path: Path, steps: int, every: int = 1) -> dict[str, float]:
    """Writes the model, and returns how often each head is right on wordings kept back."""
    asked = written(*QUESTION_FILES)
    spoken = partial(_as_spoken, [text for text, label in asked if label == "talk"])
    heads: dict[str, tuple[Examples, Callable[[Random, str, str], str]]] = {
        "asked": (asked, spoken),
        "printed": (written("printed"), _as_misread),
        "demands": (written("demands"), _as_misread),
    }
    rng, arrays, classes, scores = Random(0), {}, {}, {}
    for name, (examples, varied) in heads.items():
        classes[name], examples = sorted({label for _, label in examples}), examples[::every]
        texts = [x for text, label in examples for x in (text, varied(rng, text, label))]
        y = torch.tensor([classes[name].index(label) for _, label in examples for _ in range(2)])
        vectors = torch.tensor(np.stack([embedded(language, text).ravel() for text in texts]))
        buckets = list(map(hashed, texts))
        back = torch.arange(len(y)) // 2 % KEPT_BACK == 1
        taught, tested = ([buckets[n] for n in x.nonzero()[:, 0]] for x in (~back, back))
        logits = _fitted(vectors[~back], taught, y[~back], steps)(vectors[back], tested)
        scores[name] = float((logits.argmax(1) == y[back]).float().mean())
        scale = min(
            np.linspace(0.4, 1.6, 25).tolist(),
            key=lambda x: float(nn.functional.cross_entropy(logits * x, y[back])),
        )
        for part, tensor in _fitted(vectors, buckets, y, steps).named_parameters():
            arrays[f"{name}.{part}"] = (tensor.numpy() * scale).astype(np.float16)
    save_weights(path, arrays, {"classes": classes, "common": _common(asked)})
    return scores
