"""Has a trained network caption a data set's tuples, in the form that `train.evaluate` scores."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch

from model.captioner.decoder import Memory
from model.captioner.decoding import beam_search
from model.captioner.inputs import Steps
from model.captioner.network import Network
from model.captioner.placed import moved, stepper
from model.captioner.tokens import Token
from model.captioner.vocabulary import COPIED, END, MARKS, PASS, START, UNKNOWN
from train.data.prepared.batches import CaptionBatcher, Pairs
from train.data.prepared.dataset import Shard
from train.data.prepared.shuffling import paired

BATCH = 50


class BatchCaptioner:
    def __init__(self, network: Network, batcher: CaptionBatcher) -> None:
        self._network, self._batcher, self._vocabulary = network, batcher, batcher.vocabulary
        self._device = next(network.parameters()).device

    def captions(self, shard: Shard, most: int | None = None) -> Iterator[dict[str, Any]]:
        """Greedy, from the automatic initial captions, as in the paper."""
        pairs = paired(shard, shard.tuples()[:most], self._batcher.see)
        said = self._all_greedy(pairs)
        for image, group in groupby(pairs, lambda pair: pair[0].image):
            same = list(group)
            others = [] if self._network.config.questions else self._beams(same)
            for number, (row, (tokens, _)) in enumerate(same):
                choices = next(said)
                result: dict[str, Any] = {
                    "id": f"{image} {number + 1}",
                    "image": image,
                    "kind": row.kind,
                    "caption": " ".join(self._words(choices, tokens)),
                    "references": [row.caption],
                }
                if others:  # with no questions to tell them apart, beams give the diversity
                    yield result | {"variant": " ".join(self._words(others[number], tokens))}
                else:
                    copied = self._words([x for x in choices if x >= len(self._vocabulary)], tokens)
                    asked = {"questions": row.questions, "answers": row.answers}
                    yield result | asked | {"copied": copied}

    def per_picture(self, shard: Shard) -> Iterator[dict[str, Any]]:
        """As TextCaps itself is scored: one caption a picture, against all of its references."""
        groups = [list(rows) for _, rows in groupby(shard.rows(), lambda row: row.image)]
        pairs = paired(shard, [rows[0] for rows in groups], self._batcher.see)
        for rows, (_, seen), choices in zip(groups, pairs, self._all_greedy(pairs), strict=True):
            caption = " ".join(self._words(choices, seen.tokens))
            yield {"id": rows[0].image, "caption": caption, "references": [x.caption for x in rows]}

    def _all_greedy(self, pairs: Pairs) -> Iterator[list[int]]:
        for start in range(0, len(pairs), BATCH):
            yield from self._greedy(pairs[start : start + BATCH])

    def _words(self, choices: Sequence[int], tokens: Sequence[Token]) -> list[str]:
        words = []
        for choice in choices:
            if choice >= len(self._vocabulary):
                words += [tokens[n].text for n in self._vocabulary.copied(choice, tokens)]
            elif choice >= len(MARKS):
                words.append(self._vocabulary.words[choice])
        return words

    def _put(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self._device)

    def _memory(self, pairs: Pairs) -> Memory:
        perceived, prompt = self._batcher.inputs(pairs)
        return self._network.eval().encode(moved(perceived, self._put), moved(prompt, self._put))

    @torch.no_grad()
    def _greedy(self, pairs: Pairs) -> list[list[int]]:
        memory, said = self._memory(pairs), [[START] for _ in pairs]
        for position in range(self._network.config.max_steps):
            given = [
                [(*self._vocabulary.fed_back(choices[-1], seen.tokens), 1, 1, position)]
                for choices, (_, seen) in zip(said, pairs, strict=True)
            ]
            steps = Steps(*self._put(torch.tensor(given)).unbind(-1))
            scores, memory = self._network.decoder(memory, steps)
            scores[..., [START, PASS, UNKNOWN, COPIED]] = -torch.inf
            for choices, choice in zip(said, scores[:, 0].argmax(-1).tolist(), strict=True):
                choices.append(END if choices[-1] == END else choice)
            if all(choices[-1] == END for choices in said):
                break
        return said

    @torch.no_grad()
    def _beams(self, same: Pairs) -> list[list[int]]:
        """As many of one picture's likeliest captions as it has tuples."""
        memory, tokens, count = self._memory(same[:1]), same[0][1].tokens, len(same)
        step = stepper(self._network.decoder, memory, self._put)
        paths = beam_search(step, self._network.config, tokens, self._vocabulary, 1, count, count)
        return [[choice for choice, _ in paths[n % len(paths)].done[0]] for n in range(count)]
