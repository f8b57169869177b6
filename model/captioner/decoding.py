"""Beam search over one turn. A beam of one is greedy decoding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from model.captioner.config import Config
from model.captioner.inputs import Steps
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
Stepper = Callable[[list[int], Steps], np.ndarray]
"""Takes one more step on these rows of its last call, and gives the scores of every choice."""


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


def _equals(
    tokens: Sequence[Token], vocabulary: Vocabulary, choices: int, loose: bool
) -> np.ndarray:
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
    return np.array([first.setdefault(text, c) if text else c for c, text in enumerate(texts)])


def _pooled(scores: np.ndarray, equals: np.ndarray) -> np.ndarray:
    """A total that is printed twice is not a doubt: its likeliest copy gets the chance of both."""
    chances = np.exp(scores - np.logaddexp.reduce(scores))
    best = np.zeros_like(chances)
    np.maximum.at(best, equals, chances)
    total = np.bincount(equals, chances)[equals] * (chances == best[equals])
    with np.errstate(divide="ignore"):
        return np.log(total.clip(max=1))


def _may_follow(path: Hypothesis, vocabulary: Vocabulary, choices: int) -> np.ndarray:
    """A clause that is reworded passes, or copies and then has words with one place for that."""
    wording, place = vocabulary.word(WORDING), vocabulary.word(PRINT)
    said, copies = [choice for choice, _ in path.current], np.arange(choices) >= len(vocabulary)
    if wording not in said:
        copies[wording if said else PASS] = True
        return copies
    words = ~copies
    words[[PASS, wording, place if place in said else END]] = False
    return words


def beam_search(
    step: Stepper,
    config: Config,
    tokens: Sequence[Token],
    vocabulary: Vocabulary,
    clauses: int,
    beam: int,
    count: int = 1,
) -> list[Hypothesis]:
    """The `count` likeliest with this many clauses, for one scene and turn."""
    choices = len(vocabulary) + 2 * len(tokens)
    equals = _equals(tokens, vocabulary, choices, config.fluent)
    live, best, rows = [Hypothesis()], list[Hypothesis](), [0]
    while live:
        last = [path.current[-1][0] if path.current else START for path in live]
        given = [
            (*vocabulary.fed_back(choice, tokens), 1, len(path.done) + 1, len(path.current))
            for choice, path in zip(last, live, strict=True)
        ]
        logits = step(rows, Steps(*np.array(given, np.int64).T[..., None]))[:, 0, :choices]
        if config.scoring == "softmax":
            scores = np.stack([_pooled(row, equals) for row in logits])
        else:
            scores = -np.logaddexp(0, -logits)
        scores[:, [START, UNKNOWN, COPIED]] = -np.inf
        if config.fluent:  # a doubt between several answers is no reason to give none
            scores[scores[:, PASS] < math.log(LEAST_TO_PASS), PASS] = -1e4
        if config.rewords:
            scores[~np.stack([_may_follow(path, vocabulary, choices) for path in live])] = -np.inf
        totals = scores + [[path.score] for path in live]
        grown, rows = [], []
        for index in np.argsort(-totals, None, "stable")[:beam].tolist():
            row, choice = divmod(index, choices)
            path = live[row].after(choice, float(scores[row, choice]), config.max_steps)
            if len(best) == count and path.score <= best[-1].score:  # a score only ever falls
                continue
            if len(path.done) == clauses:
                best = sorted([*best, path], key=lambda one: -one.score)[:count]
            else:
                grown.append(path)
                rows.append(row)
        live = grown
    return best or [Hypothesis()]
