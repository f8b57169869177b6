"""Teaches the built-in VLM to answer from our text of a page, or to say that it has no answer.

The changes act only on the reply. So the picture and the prompt are run once, in 8-bit integers,
and learning costs a few tokens for each question, which a CPU can afford.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModelForImageTextToText, AutoTokenizer, DynamicCache

from model.answering.query import Query
from model.answering.readers.seeing import MAX_TOKENS, text_prompt
from model.core.catalogue import CPU_VLM
from model.core.errors import ModelError, never_cancelled
from model.core.weights import save_weights
from model.runtime import hub
from model.vlm.int8 import Int8Runner
from model.vlm.local import load_runner
from model.vlm.messages import Message
from model.vlm.tokens import defused
from train.core.command import report
from train.data.fields.locating import places_of
from train.fitting.adapters import adapt

RANK, LAYERS = 8, ("q_proj", "o_proj", "down_proj")
RATE, WARM_UP, BATCH = 1e-3, 10, 8
HELD = 256
"""Questions at a time. The keys and values of each take about 8 MB."""
NO_ANSWER, IGNORED = "Unanswerable", -100


class _Sample(NamedTuple):
    past: Tensor  # (prompt's length, 2 * layers, heads, width)
    tokens: Tensor  # the prompt's last, and then the reply's


def reply_for(query: Query, answers: Sequence[str]) -> str:
    """As it is printed, if the model is given that print."""
    text = query.excerpt.replace("\n", ", ")
    printed = (text[start:end] for start, end in places_of(answers, text))
    return next(printed, answers[0] if answers else NO_ANSWER)


def _samples(asked: Iterable[tuple[Query, list[str]]], tokenizer: Any) -> Iterator[_Sample]:
    runner = load_runner(CPU_VLM, "cpu", True, report)
    if not isinstance(runner, Int8Runner):
        raise ModelError("the adapter needs the built-in VLM in 8-bit integers")
    for query, answers in (pair for pair in asked if pair[0].page.scene.lines):
        message = Message("user", defused(text_prompt(query)), query.page.scene)
        past, last = runner.past_of(message, never_cancelled)
        reply = tokenizer.encode(f" {defused(reply_for(query, answers))}<end_of_utterance>")
        kept = torch.from_numpy(np.concatenate(past)).permute(2, 0, 1, 3).half()
        yield _Sample(kept, torch.tensor([last, *reply[:MAX_TOKENS]]))


def _loss(text_model: Any, head: Any, batch: Sequence[_Sample]) -> Tensor:
    past = pad_sequence([x.past for x in batch], batch_first=True).permute(2, 0, 3, 1, 4)
    cache = DynamicCache()
    for layer, (keys, values) in enumerate(zip(past[::2], past[1::2], strict=True)):
        cache.update(keys.float(), values.float(), layer)
    tokens = pad_sequence([x.tokens for x in batch], batch_first=True, padding_value=IGNORED)
    given, wanted = tokens[:, :-1].clamp(min=0), tokens[:, 1:]
    lengths = torch.tensor([[len(x.past)] for x in batch])
    seen = torch.cat([torch.arange(past.shape[3]) < lengths, torch.ones_like(given).bool()], 1)
    places = lengths + torch.arange(given.shape[1])
    states = text_model(given, seen, places, cache).last_hidden_state[wanted != IGNORED]
    return cross_entropy(head(states), wanted[wanted != IGNORED], reduction="sum") / len(batch)


def fit_adapter(
    asked: Iterable[tuple[Query, list[str]]], count: int, passes: int, path: Path
) -> None:
    """`asked` has about `count` queries with their answers, those of each picture together."""
    torch.manual_seed(0)
    folder, rng = hub.ensure(CPU_VLM), Random(0)
    tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    whole = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    text_model, head = whole.requires_grad_(False).eval().model.text_model, whole.lm_head
    adapt(text_model, RANK, LAYERS)
    learnt = {name: x for name, x in text_model.named_parameters() if x.requires_grad}
    optimiser = torch.optim.AdamW(learnt.values(), RATE, weight_decay=0.05)
    samples, steps = _samples(asked, tokenizer), count * passes / BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, max(1 - step / steps, 0.05))
    )
    with tqdm(None, "Teaching the VLM", round(steps), mininterval=30) as bar:
        while held := list(islice(samples, HELD)):
            for _ in range(passes):
                held.sort(key=lambda x: len(x.tokens) + 2 * rng.random())  # to save padding
                starts = range(0, len(held), BATCH)
                for start in rng.sample(starts, len(starts)):
                    optimiser.zero_grad()
                    (loss := _loss(text_model, head, held[start : start + BATCH])).backward()
                    torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
                    optimiser.step()
                    schedule.step()
                    bar.set_postfix(loss=loss.item(), refresh=False)
                    bar.update()
            held.clear()
    save_weights(path, {name: x.detach().half().numpy() for name, x in learnt.items()}, {})
