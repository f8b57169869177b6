"""Fits the question model, on the model-written wordings in `train/data` and on real questions."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from model.answering.text.intents import BUCKETS, WIDTH, embedded, hashed
from model.core.weights import save_weights
from model.core.words import content_words
from model.runtime.encoders import Encoder
from train.data.real_questions import Hinted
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


class _Fitted(NamedTuple):
    arrays: dict[str, np.ndarray]
    classes: list[str]
    right: float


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


def _loss(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, -1e4).logsumexp(1)).mean()


def _fitted(vectors: torch.Tensor, buckets: list[list[int]], y: torch.Tensor, steps: int) -> _Head:
    """`y` says which classes each example may be of.

    Some embeddings are dropped, so that it still works without the language model.
    """
    torch.manual_seed(0)
    rng, head = Random(0), _Head(y.shape[1])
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
        _loss(head(x, bags), y[rows]).backward()
        optimiser.step()
        schedule.step()
    return head.requires_grad_(False)


def _common(examples: Examples) -> list[str]:
    sizes = Counter(label for _, label in examples)
    uses = Counter((x, label) for text, label in examples for x in set(content_words(text)))
    spread = Counter(word for word, _ in uses)
    cues = {word for (word, label), n in uses.items() if n >= CUE_SHARE * sizes[label] and n > 3}
    return sorted(cues | {word for word, count in spread.items() if count >= COMMON_IN})


class QuestionFitter:
    def __init__(self, language: Encoder, steps: int, every: int = 1) -> None:
        self._vector = cache(lambda text: embedded(language, text).ravel())
        self._steps, self._every, self._asked = steps, every, written(*QUESTION_FILES)
        self._of_print = {
            name: self._head(written(name), _as_misread, ()) for name in ("printed", "demands")
        }

    def write(self, path: Path, real: Sequence[Hinted]) -> dict[str, float]:
        """Returns how often each head is right on examples that were kept back."""
        spoken = partial(_as_spoken, [text for text, label in self._asked if label == "talk"])
        heads = {"asked": self._head(self._asked, spoken, real), **self._of_print}
        arrays = {f"{name}.{k}": x for name, one in heads.items() for k, x in one.arrays.items()}
        classes = {name: one.classes for name, one in heads.items()}
        save_weights(path, arrays, {"classes": classes, "common": _common(self._asked)})
        return {name: one.right for name, one in heads.items()}

    def _head(
        self, examples: Examples, varied: Callable[[Random, str, str], str], real: Sequence[Hinted]
    ) -> _Fitted:
        rng, classes = Random(0), sorted({label for _, label in examples})
        rows = [
            (x, frozenset([label]))
            for text, label in examples[:: self._every]
            for x in (text, varied(rng, text, label))
        ]
        rows += real
        y = torch.tensor([[name in allowed for name in classes] for _, allowed in rows])
        vectors = torch.tensor(np.stack([self._vector(text) for text, _ in rows]))
        buckets = [hashed(text) for text, _ in rows]
        back = torch.arange(len(y)) // 2 % KEPT_BACK == 1
        taught, tested = ([buckets[n] for n in x.nonzero()[:, 0]] for x in (~back, back))
        logits = _fitted(vectors[~back], taught, y[~back], self._steps)(vectors[back], tested)
        right = float(y[back].gather(1, logits.argmax(1, keepdim=True)).float().mean())
        scales = np.linspace(0.4, 1.6, 25).tolist()
        scale = min(scales, key=lambda x: float(_loss(logits * x, y[back])))
        parts = _fitted(vectors, buckets, y, self._steps).named_parameters()
        return _Fitted(
            {k: (x.numpy() * scale).astype(np.float16) for k, x in parts}, classes, right
        )
