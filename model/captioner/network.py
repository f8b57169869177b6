"""The stages, joined."""

import torch
from torch import Tensor, nn

from model.captioner.config import Config
from model.captioner.decoder import Decoder, Memory
from model.captioner.embeddings import Embeddings
from model.captioner.geometry import GeometryEncoder
from model.captioner.inputs import Prompt, SceneInputs, Steps
from model.captioner.questions import PromptEncoder


class Network(nn.Module):
    def __init__(self, config: Config, words: int) -> None:
        super().__init__()
        self.config = config
        self.embeddings = Embeddings(config)
        self.geometry = GeometryEncoder(config) if config.geometry else None
        self.norm = nn.LayerNorm(config.width)
        self.prompt = PromptEncoder(config) if config.questions else None
        self.decoder = Decoder(config, words)

    def encode(self, perceived: SceneInputs, prompt: Prompt) -> Memory:
        mask = torch.cat([perceived.objects.mask, perceived.tokens.mask], 1)
        regions = self.embeddings(perceived) / 2
        if self.geometry:
            boxes = torch.cat([perceived.objects.boxes, perceived.tokens.boxes], 1)
            regions = self.geometry(regions, boxes, perceived.relations, mask)
        regions = self.norm(regions)
        if self.prompt:
            asked = self.prompt(prompt, regions, mask)
        else:
            prompt, asked = Prompt(*(part[:, :0] for part in prompt)), regions[:, :0]
        concepts = self.embeddings.concepts(perceived.concepts)
        return self.decoder.remember(regions, concepts, asked, perceived, prompt)

    def forward(self, perceived: SceneInputs, prompt: Prompt, steps: Steps) -> Tensor:
        """(B, S, V + 2N): the score of every choice at every step, given the true steps before."""
        return self.decoder(self.encode(perceived, prompt), steps)[0]
