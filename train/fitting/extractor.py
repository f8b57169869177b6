"""Teaches the extractor, which knows prose, to find an answer in labels, tables and signs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from model.core.weights import load_weights, save_weights
from model.runtime import hub
from model.runtime.encoders import MAX_PIECES
from train.data.spans import Span
from train.fitting.adapters import adapt

RANK, LAYERS = 16, 4
"""Only the last layers are changed, which saves a third of the time."""
RATE, BATCH, SORTED_BATCHES = 8e-4, 8, 16


def _batches(spans: Sequence[Span], passes: int) -> Iterator[Sequence[Span]]:
    """Each has texts of like length, so that little of it is padding."""
    rng, size = Random(0), BATCH * SORTED_BATCHES
    order = [one for _ in range(passes) for one in rng.sample(spans, len(spans))]
    for start in range(0, len(order), size):
        group = sorted(order[start : start + size], key=lambda one: len(one.text))
        batches = [group[n : n + BATCH] for n in range(0, len(group), BATCH)]
        yield from rng.sample(batches, len(batches))


def _loss(network: Any, tokenizer: Any, batch: Sequence[Span]) -> Tensor:
    """Any of a span's places is right. The first piece stands for no answer."""
    questions, texts, _ = zip(*batch, strict=True)
    pieces = tokenizer(
        questions, texts, padding=True, truncation=True, max_length=MAX_PIECES, return_tensors="pt"
    )
    said, losses = network(**pieces), []
    for n, one in enumerate(batch):
        allowed = torch.tensor([part == 1 for part in pieces.sequence_ids(n)])
        allowed[0] = True
        starts, ends = (
            logits[n].masked_fill(~allowed, -1e4).log_softmax(0)
            for logits in (said.start_logits, said.end_logits)
        )
        pairs = [[pieces.char_to_token(n, x, 1) for x in (a, b - 1)] for a, b in one.places]
        pairs = [pair for pair in pairs if None not in pair] or [[0, 0]]
        losses.append(-torch.stack([starts[a] + ends[b] for a, b in pairs]).logsumexp(0))
    return torch.stack(losses).mean()


def fit_extractor(
    name: str, spans: Sequence[Span], passes: int, path: Path, start: Path | None = None
) -> None:
    """Writes the changes to the model of this `name`. They go on from those in `start`."""
    torch.manual_seed(0)
    folder = hub.ensure(name)
    tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    network = AutoModelForQuestionAnswering.from_pretrained(folder, local_files_only=True)
    network.requires_grad_(False).eval()  # dropout would take a third of the time
    adapt(network.base_model.encoder.layer[-LAYERS:], RANK)
    learnt = {name: x for name, x in network.named_parameters() if x.requires_grad}
    for key, earlier in (load_weights(start)[0] if start else {}).items():
        learnt[key].data.copy_(torch.from_numpy(earlier))
    batches = list(_batches(spans, passes))
    optimiser = torch.optim.AdamW(learnt.values(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, len(batches) + 20, pct_start=0.1
    )
    for batch in tqdm(batches, "Teaching the extractor", mininterval=30):
        optimiser.zero_grad()
        _loss(network, tokenizer, batch).backward()
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
        optimiser.step()
        schedule.step()
    arrays = {key: x.detach().half().numpy() for key, x in learnt.items()}
    save_weights(path, arrays, {"model": name})
