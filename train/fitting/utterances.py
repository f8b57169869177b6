"""Fits the utterance model: python -m train.fitting.utterances OUT [--questions FILE]

The encoder's own weights stay as they are. Each of its linear layers gains a change of low rank.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel, AutoTokenizer

from model.core.catalogue import LANGUAGE_MODEL
from model.core.weights import load_weights, save_weights
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.core.command import Parser, at_least, exit_status, report
from train.data.labelled_rows import rows_with
from train.data.utterances import Example, Utterances
from train.fitting.adapters import adapt
from train.fitting.descent import Schedule, descend
from train.fitting.word_pairs import count_word_pairs

RANK, BATCH, SORTED_BATCHES = 24, 48, 8
RATE, MOST_ENDINGS = 2e-3, 6000


class _Network(nn.Module):
    """Its last output is whether the speaker has more to say."""

    def __init__(self, folder: Path, classes: int) -> None:
        super().__init__()
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self.bert = AutoModel.from_pretrained(folder, local_files_only=True).requires_grad_(False)
        adapt(self.bert.encoder, RANK)
        self.head = nn.Linear(self.bert.config.hidden_size, classes + 1)

    def forward(self, texts: list[str]) -> torch.Tensor:
        inputs = self._tokenizer(texts, padding=True, return_tensors="pt")
        mask = inputs["attention_mask"][..., None]
        return self.head((self.bert(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1))


def _batches(data: Utterances, rng: Random) -> Iterator[list[Example]]:
    """Each has examples of like length, so that little of it is padding."""
    while True:
        drawn = [data.draw(rng) for _ in range(BATCH * SORTED_BATCHES)]
        drawn.sort(key=lambda one: len(one.text.split()))
        for n in rng.sample(range(SORTED_BATCHES), SORTED_BATCHES):
            yield drawn[n * BATCH : (n + 1) * BATCH]


def _loss(logits: torch.Tensor, batch: list[Example], classes: list[str]) -> torch.Tensor:
    meant = torch.tensor([classes.index(one.meant) if one.meant else -100 for one in batch])
    ended = torch.tensor([(bool(x.unfinished), x.unfinished is not None) for x in batch]).float()
    loss = cross_entropy(logits[:, :-1], meant, reduction="sum", label_smoothing=0.03) / len(batch)
    return loss + binary_cross_entropy_with_logits(logits[:, -1], ended[:, 0], ended[:, 1])


def refit_ending(path: Path, data: Utterances, count: int) -> None:
    """Fits the last output again, by itself, on examples whose length does not give them away."""
    encoder = encoder_in(hub.ensure(LANGUAGE_MODEL)).changed(load_weights(path)[0])
    texts, unfinished = zip(*data.endings(Random(0), count), strict=True)
    vectors = {text: encoder(text)[1].mean(axis=0) for text in set(texts)}
    fitted = LogisticRegression(max_iter=500).fit([vectors[text] for text in texts], unfinished)
    arrays, described = load_weights(path)
    arrays["head.weight"][-1], arrays["head.bias"][-1] = fitted.coef_[0], fitted.intercept_[0]
    save_weights(path, arrays, described)


def _resume(learnt: dict[str, nn.Parameter], classes: list[str], start: Path) -> None:
    """Takes an earlier model's weights. A class that it lacks keeps its random ones."""
    arrays, described = load_weights(start)
    known = [*described["classes"], None]
    for name, weights in learnt.items():
        earlier = torch.from_numpy(arrays[name.removeprefix("bert.")].astype(np.float32))
        if not name.startswith("head."):
            weights.data.copy_(earlier)
            continue
        for n, label in enumerate([*classes, None]):
            if label in known:
                weights.data[n] = earlier[known.index(label)]


def fit_utterances(path: Path, real: Sequence[str], steps: int, start: Path | None = None) -> float:
    """Writes the model, and returns how often it is right on the wordings that were kept back."""
    torch.manual_seed(0)
    data = Utterances(real)
    network = _Network(hub.ensure(LANGUAGE_MODEL), len(data.classes)).train()
    learnt = {name: x for name, x in network.named_parameters() if x.requires_grad}
    if start:
        _resume(learnt, data.classes, start)
    batches = _batches(data, Random(0))

    def next_loss(_: Random) -> torch.Tensor:
        batch = next(batches)
        return _loss(network([one.text for one in batch]), batch, data.classes)

    descend(network, next_loss, Schedule(steps, RATE / 2 if start else RATE, 0.05, 1.0), path)
    arrays = {name.removeprefix("bert."): x.detach().half().numpy() for name, x in learnt.items()}
    save_weights(path, arrays, {"classes": data.classes})
    count_word_pairs(path.with_name("word_pairs.safetensors"))
    refit_ending(path, data, min(10 * steps, MOST_ENDINGS))
    with torch.inference_mode():
        chosen = network.eval()([text for text, _ in data.kept_back])[:, :-1].argmax(1)
    pairs = zip(chosen, data.kept_back, strict=True)
    return float(np.mean([data.classes[n] == label for n, (_, label) in pairs]))


def run(arguments: Sequence[str]) -> None:
    parser = Parser("python -m train.fitting.utterances", description="Fits the utterance model.")
    parser.add_argument("out", type=Path, help="a folder, to give as --answering")
    parser.add_argument("--questions", type=Path, help="real ones: JSON lines with `question`")
    parser.add_argument("--steps", type=at_least(20), default=3000)
    parser.add_argument("--start", type=Path, help="a model to go on from, to learn a new command")
    given = parser.parse_args(arguments)
    real = (
        [row["question"] for row in rows_with(given.questions, "question")]
        if given.questions
        else []
    )
    right = fit_utterances(given.out / "utterances.safetensors", real, given.steps, given.start)
    report(f"It is right on {right:.1%} of the wordings that were kept back.")


if __name__ == "__main__":
    sys.exit(exit_status("train.fitting.utterances", lambda: run(sys.argv[1:])))
