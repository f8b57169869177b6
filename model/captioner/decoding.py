"""Beam search over one turn. A beam of one is greedy decoding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from model.captioner.decoder import Decoder, Memory
from model.captioner.inputs import Steps, moved
from model.captioner.tokens import Token
from model.captioner.vocabulary import (
    COPIED,
    END,
    PASS,
    PRINT,
    START,
    UNKNOWN,
    WORDING,
    Vocabulary,
)

LEAST_TO_PASS = 0.6


@dataclass(frozen=True)
class Hypothesis:
    """The choices so far, clause by clause, each with its log probability."""

    done: tuple[tuple[tuple[int, float], ...], ...] = ()
    current: tuple[tuple[int, float], ...] = ()
    score: float = 0.0

    def after(self, choice: int, score: float, max_steps: int) -> "Hypothesis":
        """A clause that runs out of steps is ended with a pass: half a sentence may mislead."""
        current, total = (*self.current, (choice, score)), self.score + score
        if choice not in (END, PASS) and len(current) == max_steps:
            choice, current = PASS, (*current, (PASS, 0.0))
        if choice in (END, PASS):
            return Hypothesis((*self.done, current), (), total)
        return Hypothesis(self.done, current, total)


def _equals(tokens: Sequence[Token], vocabulary: Vocabulary, choices: int, loose: bool) -> Tensor:
    """For each choice, the first one that would say the same thing.

    If `loose`, so do all the words of one line, but for its figures.
    """

    def said(choice: int) -> tuple[str, ...]:
        copied = [tokens[n] for n in vocabulary.copied(choice, tokens)]
        if loose and copied:
            figure = any(map(str.isdigit, copied[0].text))
            return (copied[0].text if figure else copied[0].line.text,)
        return tuple(token.text for token in copied)

    first: dict[tuple[str, ...], int] = {}
    texts = map(said, range(choices))
    return torch.tensor([first.setdefault(text, c) if text else c for c, text in enumerate(texts)])


def _pooled(scores: Tensor, equals: Tensor) -> Tensor:
    """A total that is printed twice is not a doubt: its likeliest copy gets the chance of both."""
    chances, index = scores.softmax(-1), equals.expand_as(scores)
    total = torch.zeros_like(chances).scatter_add(1, index, chances).gather(1, index)
    best = torch.zeros_like(chances).scatter_reduce(1, index, chances, "amax").gather(1, index)
    return (total * (chances == best)).clamp(max=1).log()


def _may_follow(path: Hypothesis, vocabulary: Vocabulary, choices: int) -> Tensor:
    """A clause that is reworded passes, or copies and then has words with one place for that."""
    wording, place = vocabulary.word(WORDING), vocabulary.word(PRINT)
    said, copies = [choice for choice, _ in path.current], torch.arange(choices) >= len(vocabulary)
    if wording not in said:
        copies[wording if said else PASS] = True
        return copies
    words = ~copies
    words[[PASS, wording, place if place in said else END]] = False
    return words


def _rows(memory: Memory, rows: list[int]) -> Memory:
    past = [(keys[rows], values[rows]) for keys, values in memory.past]
    return Memory(past, *(moved(part, lambda x: x[rows]) for part in memory[1:]))  # type: ignore[arg-type]


def beam_search(
    decoder: Decoder,
    memory: Memory,
    tokens: Sequence[Token],
    vocabulary: Vocabulary,
    clauses: int,
    beam: int,
    put: Callable[[Tensor], Tensor] = lambda tensor: tensor,
    count: int = 1,
) -> list[Hypothesis]:
    """The `count` likeliest with this many clauses. `memory` is of one scene and turn."""
    config, choices = decoder.config, len(vocabulary) + 2 * len(tokens)
    equals = _equals(tokens, vocabulary, choices, config.fluent)
    live, best = [Hypothesis()], list[Hypothesis]()
    while live:
        last = [path.current[-1][0] if path.current else START for path in live]
        given = [
            [(*vocabulary.fed_back(choice, tokens), 1, len(path.done) + 1, len(path.current))]
            for choice, path in zip(last, live, strict=True)
        ]
        scores, memory = decoder(memory, moved(Steps(*torch.tensor(given).unbind(-1)), put))
        scores = scores[:, 0, :choices].float().cpu()
        scores = _pooled(scores, equals) if config.scoring == "softmax" else logsigmoid(scores)
        scores[:, [START, UNKNOWN, COPIED]] = -torch.inf
        if config.fluent:  # a doubt between several answers is no reason to give none
            scores[:, PASS].masked_fill_(scores[:, PASS] < math.log(LEAST_TO_PASS), -1e4)
        if config.rewords:
            allowed = torch.stack([_may_follow(path, vocabulary, choices) for path in live])
            scores = scores.masked_fill(~allowed, -torch.inf)
        totals = scores + torch.tensor([[path.score] for path in live])
        grown, rows = [], []
        for index in totals.flatten().topk(min(beam, totals.numel())).indices.tolist():
            row, choice = divmod(index, choices)
            path = live[row].after(choice, float(scores[row, choice]), config.max_steps)
            if len(best) == count and path.score <= best[-1].score:  # a score only ever falls
                continue
            if len(path.done) == clauses:
                best = sorted([*best, path], key=lambda one: -one.score)[:count]
            else:
                grown.append(path)
                rows.append(row)
        memory = memory if rows == list(range(len(live))) or not rows else _rows(memory, rows)
        live = grown
    return best or [Hypothesis()]
