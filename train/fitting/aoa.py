"""A captioner with attention on attention, after Huang, Wang, Chen and Wei, 2019.

R is regions, T words of a caption, V the vocabulary and D the width.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import glu

from model.captioner.vocabulary import COPIED, END, PASS, START, UNKNOWN

WIDTH, HEADS, LAYERS, DROPOUT = 256, 8, 3, 0.1
MAX_WORDS = 20

State = tuple[Tensor, Tensor, Tensor]
"""The LSTM's output and cell, and the last context: (B, D) each."""


class AttentionOnAttention(nn.Module):
    """Attention always returns something. A gate on it and its query keeps only what bears."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, WIDTH)
        self.key_value = nn.Linear(WIDTH, 2 * WIDTH)
        self.information_and_gate = nn.Linear(2 * WIDTH, 2 * WIDTH)

    def forward(self, query: Tensor, mask: Tensor, keys_values: Tensor | None = None) -> Tensor:
        """`keys_values` is `key_value` of what is attended to, if that is not `query` itself."""
        keys_values = self.key_value(query) if keys_values is None else keys_values
        parts = (self.query(query), *keys_values.chunk(2, -1))
        q, k, v = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
        attended = nn.functional.scaled_dot_product_attention(q, k, v, mask[:, None, None])
        both = torch.cat([attended.transpose(1, 2).flatten(2), query], -1)
        return glu(self.information_and_gate(both))


class AoaNet(nn.Module):
    def __init__(self, region_size: int, words: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(region_size, WIDTH), nn.LayerNorm(WIDTH))
        self.refiners = nn.ModuleList(AttentionOnAttention() for _ in range(LAYERS))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(LAYERS))
        self.word = nn.Embedding(words, WIDTH)
        self.lstm = nn.LSTMCell(2 * WIDTH, WIDTH)
        self.attention = AttentionOnAttention()
        self.dropout = nn.Dropout(DROPOUT)
        self.out = nn.Linear(WIDTH, words)

    def _encode(self, regions: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, State]:
        """The refined regions' keys and values, their mean, and the decoder's first state."""
        x = self.dropout(self.project(regions))
        for refine, norm in zip(self.refiners, self.norms, strict=True):
            x = norm(x + self.dropout(refine(x, mask)))
        mean = (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        zeros = torch.zeros_like(mean)
        return self.attention.key_value(x), mean, (zeros, zeros, zeros)

    def _step(self, word: Tensor, keys: Tensor, mean: Tensor, mask: Tensor, state: State) -> State:
        hidden, cell = self.lstm(torch.cat([self.word(word), mean + state[2]], -1), state[:2])
        return hidden, cell, self.dropout(self.attention(hidden[:, None], mask, keys)[:, 0])

    def forward(self, regions: Tensor, mask: Tensor, given: Tensor) -> Tensor:
        """(B, T, V): the scores of the word after each of those given."""
        (keys, mean, state), contexts = self._encode(regions, mask), []
        for word in given.T:
            state = self._step(word, keys, mean, mask, state)
            contexts.append(state[2])
        return self.out(torch.stack(contexts, 1))

    @torch.no_grad()
    def captions(self, regions: Tensor, mask: Tensor) -> list[list[int]]:
        """Greedy. Each has at least one word."""
        keys, mean, state = self._encode(regions, mask)
        words = [torch.full((len(regions),), START, device=regions.device)]
        for position in range(MAX_WORDS):
            state = self._step(words[-1], keys, mean, mask, state)
            scores = self.out(state[2])
            scores[:, [START, PASS, UNKNOWN, COPIED, *[END] * (position == 0)]] = -torch.inf
            words.append(scores.argmax(-1))
        rows = torch.stack(words[1:], 1).tolist()
        return [row[: row.index(END)] if END in row else row for row in rows]
