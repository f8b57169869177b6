"""The multimodal transformer with its pointer: GQAM section 4.3, and DEVICE section 3.6.

Nothing but a step attends to a step. So the rest is run once, as `Memory`, and steps can be run
all at once for training, or one at a time with their keys and values kept.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from model.captioner.config import Config
from model.captioner.cues import CUE_SIZE, HINT_SIZE
from model.captioner.inputs import Prompt, SceneInputs, Steps
from model.captioner.layers import Layer, Past, masked
from model.captioner.vocabulary import ECHOES, RECALLS

SCENE = -1
"""In place of a turn's number, for what belongs to every turn."""


class Memory(NamedTuple):
    past: list[Past]
    turn: Tensor  # (B, length): whose each key is, or 0 for padding
    tokens: Tensor  # (B, 1 + N, D): what a copied token feeds back, after a row for none
    pointers: Tensor  # (B, 2N, D)
    allowed: Tensor  # (B, 2N)
    asked: Tensor  # (B, P, D)
    cues: Tensor  # (B, Q, N, mixed cues and hints)
    prompt: Prompt


class Pointer(nn.Module):
    """GQAM's equations 12 to 14. A token's second key copies the rest of its line with it."""

    def __init__(self, config: Config, words: int) -> None:
        super().__init__()
        self.word = nn.Linear(config.width, words)
        if config.scoring == "sigmoid":  # or the first steps only learn that most words are wrong
            nn.init.constant_(self.word.bias, -math.log(words))
        self.query = nn.Linear(config.width, config.width)
        self.key = nn.Linear(config.width, 2 * config.width)
        # Ours: how much to favour the token that follows the last one copied.
        self.carry_on = nn.Linear(config.width, 1) if config.layout else None

    def keys(self, tokens: Tensor) -> Tensor:
        return self.key(tokens).unflatten(-1, (2, -1)).flatten(1, 2)

    def forward(self, state: Tensor, keys: Tensor, allowed: Tensor, last: Tensor) -> Tensor:
        """(B, S, V + 2N). `last` is `Steps.token`."""
        scores = self.query(state) @ keys.transpose(-2, -1) * state.shape[-1] ** -0.5
        if self.carry_on:
            index = torch.arange(keys.shape[1], device=keys.device) // 2
            follows = (index == last[..., None]) & (last[..., None] > 0)
            scores = scores + 4 * self.carry_on(state) * follows
        return torch.cat([self.word(state), masked(scores, allowed)], -1)


class Echo(nn.Module):
    """Ours: a second pointer, at the words of the prompt. It opens the vocabulary to them."""

    def __init__(self, width: int, count: int) -> None:
        super().__init__()
        self.count = count
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, state: Tensor, memory: Memory, own: Tensor) -> Tensor:
        """(B, S, count). `own` is (B, S, P): the pieces that each step may repeat."""
        places = one_hot(memory.prompt.word, 1 + self.count)[..., 1:].to(state.dtype)
        scores = (
            self.query(state) @ self.key(memory.asked).transpose(-2, -1) * state.shape[-1] ** -0.5
        )
        return ((scores * own) @ places).masked_fill(own @ places == 0, -1e4)


class Cueing(nn.Module):
    """Ours: each step weighs the tokens' cues for its own question, and adds to the pointer."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        size = 3 * CUE_SIZE + HINT_SIZE * config.hints
        self.mix = nn.Sequential(nn.Linear(CUE_SIZE, 2 * CUE_SIZE), nn.ReLU())
        self.best, self.weigh = nn.Linear(size, config.width), nn.Linear(config.width, size)
        nn.init.zeros_(self.weigh.weight)

    def mixed(self, cues: Tensor, mask: Tensor) -> Tensor:
        cues, hints = cues[..., :CUE_SIZE], cues[..., CUE_SIZE:]
        return torch.cat([cues, self.mix(cues), hints], -1) * mask[:, None, :, None]

    def forward(self, state: Tensor, cues: Tensor, own: Tensor) -> Tensor:
        """(B, S, 2N). `own` is (B, S, Q)."""
        weights = (own[..., None] * self.weigh(state)[:, :, None]).flatten(2)
        # Given dim=-1 here, the ONNX exporter changes every other -1 in the graph as well.
        return (weights @ cues.transpose(-2, -1).flatten(1, 2)).repeat_interleave(2, dim=2)


class Decoder(nn.Module):
    def __init__(self, config: Config, words: int) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.word = nn.Embedding(words, width)
        self.position = nn.Embedding(config.max_steps, width)
        self.slot = nn.Embedding(config.max_questions + 1 + config.fluent, width)
        for table in (self.position, self.slot):
            nn.init.normal_(table.weight, std=0.3)
        self.asked = nn.Linear(width, width) if config.clauses else None
        self.layers = nn.ModuleList(
            Layer(width, config.heads, config.feed_forward, config.dropout)
            for _ in range(config.decoder_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.pointer = Pointer(config, words)
        repeating = len(ECHOES) + len(RECALLS) * config.rewords
        self.echo = Echo(width, repeating) if config.fluent else None
        self.cueing = Cueing(config) if config.cues else None

    def remember(
        self,
        regions: Tensor,
        concepts: Tensor,
        asked: Tensor,
        perceived: SceneInputs,
        prompt: Prompt,
    ) -> Memory:
        seen = torch.cat(
            [perceived.objects.mask, perceived.tokens.mask, perceived.concepts.mask], 1
        )
        turn = torch.cat([seen * SCENE, prompt.turn], 1)
        visible = (turn[:, None] == SCENE) | (turn[:, None] == turn[..., None])
        if not self.config.shared_scene:
            visible = visible | (turn[:, None] != 0)
        x, past = torch.cat([regions, concepts, asked + self.slot(prompt.slot)], 1), []
        for layer in self.layers:
            x, keys = layer(x, visible[:, None])
            past.append(keys)
        tokens = slice(perceived.objects.mask.shape[1], regions.shape[1])
        runs_on = perceived.runs_on if self.config.lines else torch.zeros_like(perceived.runs_on)
        allowed = torch.stack([perceived.tokens.mask, runs_on], -1).flatten(1)
        pointers = self.pointer.keys(self.norm(x[:, tokens]))
        fed_back = pad(regions[:, tokens], (0, 0, 1, 0))
        cues = self.cueing.mixed(prompt.cues, perceived.tokens.mask) if self.cueing else prompt.cues
        return Memory(past, turn, fed_back, pointers, allowed, asked, cues, prompt)

    def forward(self, memory: Memory, steps: Steps) -> tuple[Tensor, Memory]:
        """The scores of every choice at each step, and the memory with these steps added."""
        x = self.word(steps.word) + self.position(steps.position) + self.slot(steps.slot)
        x = x + memory.tokens.gather(1, steps.token[..., None].expand_as(x))
        prompt, words = memory.prompt, self.word.num_embeddings
        own = _same_clause(steps, prompt.turn, prompt.slot).to(x.dtype)
        cued = _same_clause(steps, *prompt.cued.unbind(-1)).to(x.dtype)
        if self.asked:  # each clause starts from the mean of its own question
            x = x + self.asked(own / own.sum(-1, keepdim=True).clamp(min=1) @ memory.asked)
        if self.echo:
            own = own + _same_clause(steps._replace(slot=0 * steps.slot), prompt.turn, prompt.slot)
            number = steps.word[..., None] - (words - self.echo.count - 1)
            x = x + (own * (number == prompt.word[:, None]) * (number > 0)) @ memory.asked
        if self.cueing:
            x = x + self.cueing.best(cued @ memory.cues.amax(2))
        turn = torch.cat([memory.turn, steps.turn], 1)
        visible = (turn[:, None] == SCENE) | (turn[:, None] == steps.turn[..., None])
        visible, past = visible.tril(memory.turn.shape[1]), []
        for layer, before in zip(self.layers, memory.past, strict=True):
            x, keys = layer(x, visible[:, None], before)
            past.append(keys)
        x = self.norm(x)
        scores = self.pointer(x, memory.pointers, memory.allowed, steps.token)
        if self.echo:
            room = words - self.echo.count, scores.shape[-1] - words
            scores = scores + pad(self.echo(x, memory, own), room)
        if self.cueing:
            scores = scores + pad(self.cueing(x, memory.cues, cued), (words, 0))
        return scores, memory._replace(past=past, turn=turn)


def _same_clause(steps: Steps, turn: Tensor, slot: Tensor) -> Tensor:
    return (steps.turn[..., None] == turn[:, None]) & (steps.slot[..., None] == slot[:, None])
