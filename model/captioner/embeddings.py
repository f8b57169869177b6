"""Objects, OCR tokens and concepts in one space: DEVICE sections 3.2 and 3.4."""

import torch
from torch import Tensor, nn

from model.captioner.config import Config
from model.captioner.defum import Defum
from model.captioner.inputs import Concepts, Regions, SceneInputs
from model.captioner.sgam import Sgam
from model.captioner.token_features import PHOC_SIZE, SHAPE_SIZE, Relation

_NEIGHBOURS = (
    (Relation.JUST_BEFORE, Relation.EARLIER_IN_LINE, Relation.EARLIER_IN_ROW),
    (Relation.JUST_AFTER, Relation.LATER_IN_LINE),
    (Relation.ROW_ABOVE,),
)


def projection(size: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(size, width), nn.LayerNorm(width))


def place(regions: Regions) -> Tensor:
    """(B, n, 6): the box, the depth from 0 to 1, and whether the depth is known."""
    depth = regions.depth[..., None]
    boxes = regions.boxes.clamp(-1, 2).to(depth.dtype)
    return torch.cat([boxes, (depth - 1).clamp(min=0) / 255, (depth > 0).to(depth.dtype)], -1)


class LayoutEmbedding(nn.Module):
    """Ours: a token's shape, and the mean of the print before it, after it and above it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.shape = projection(SHAPE_SIZE, width)
        self.around = projection(len(_NEIGHBOURS) * width, width)

    def forward(self, content: Tensor, perceived: SceneInputs) -> Tensor:
        shape = self.shape(perceived.shapes)
        means = []
        for kinds in _NEIGHBOURS:
            near = (
                torch.stack([perceived.relations == kind for kind in kinds]).any(0).to(shape.dtype)
            )
            means.append(near / near.sum(-1, keepdim=True).clamp(min=1) @ (content + shape / 2))
        return shape + self.around(torch.cat(means, -1))


class Embeddings(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width, look, word = config.width, config.appearance_width, config.word_size
        self.object_look = nn.Linear(config.appearance_size + word, look)
        self.token_look = nn.Linear(config.appearance_size, look)
        self.defum = Defum(config) if config.defum else None
        self.sgam = Sgam(word, look) if config.sgam else None
        self.object_content, self.object_place = projection(look, width), projection(6, width)
        self.token_content = projection(look + word + PHOC_SIZE, width)
        self.token_place = projection(7, width)
        self.layout = LayoutEmbedding(width) if config.layout else None
        self.concept_word, self.concept_score = projection(word, width), projection(1, width)
        # Unit vectors, a layer's output and a histogram, brought to comparable sizes.
        self._scales = (look**-0.5, 6.0, 0.3)

    def forward(self, perceived: SceneInputs) -> Tensor:
        """(B, O + N, D)"""
        objects, tokens = perceived.objects, perceived.tokens
        things = self.object_look(torch.cat([objects.appearance, objects.words], -1))
        look, words = self.token_look(tokens.appearance), tokens.words
        if self.defum:
            depth = torch.cat([objects.depth, tokens.depth], 1)
            look = self.defum(things, look, depth, torch.cat([objects.mask, tokens.mask], 1))
        if self.sgam:
            words = self.sgam(words, tokens.mask, perceived.concepts)
        parts = zip((look, words, perceived.phoc), self._scales, strict=True)
        content = self.token_content(torch.cat([part * scale for part, scale in parts], -1))
        read = content + self.token_place(
            torch.cat([place(tokens), perceived.confidence[..., None]], -1)
        )
        if self.layout:
            read = read + self.layout(content, perceived)
        return torch.cat([self.object_content(things) + self.object_place(place(objects)), read], 1)

    def concepts(self, concepts: Concepts) -> Tensor:
        """(B, C, D)"""
        return self.concept_word(concepts.words) + self.concept_score(concepts.scores[..., None])
