"""GQAM's geometry-informed visual encoder, equations 1 to 7."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from model.captioner.config import Config
from model.captioner.layers import Layer, masked
from model.captioner.token_features import Relation

LEAST_OFFSET, LEAST_WEIGHT = 1e-3, 1e-6


def relative_geometry(boxes: Tensor) -> Tensor:
    """(B, n, n, 4): the four logs of equation 3, for each box i and each other box j."""
    centres = (boxes[..., :2] + boxes[..., 2:]) / 2
    sizes = (boxes[..., 2:] - boxes[..., :2]).clamp(min=1e-5)
    offsets = (centres[:, :, None] - centres[:, None]).abs() / sizes[:, :, None]
    ratios = sizes[:, None] / sizes[:, :, None]
    return torch.cat([offsets.clamp(min=LEAST_OFFSET), ratios], -1).log()


class GeometryLayer(nn.Module):
    """Adding log s^g to the logits gives equation 5."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.weigh = nn.Linear(4, config.heads)
        nn.init.normal_(self.weigh.weight, std=0.05)
        nn.init.ones_(self.weigh.bias)  # a head whose weights start below zero never learns
        # Equation 3 has no sign, so it cannot tell a label on the left from one on the right.
        order = nn.Parameter(torch.randn(len(Relation), config.heads) / 2)
        self.order = order if config.layout else None
        self.layer = Layer(config.width, config.heads, config.feed_forward, config.dropout)

    def bias(self, logs: Tensor, relations: Tensor) -> Tensor:
        """(B, H, n, n)"""
        weights = self.weigh(logs.to(self.weigh.weight.dtype))
        bias = weights.float().clamp(min=LEAST_WEIGHT).log()
        if self.order is not None:
            bias = bias + 4 * embedding(relations, self.order)
        return bias.to(weights.dtype).permute(0, 3, 1, 2)

    def forward(self, x: Tensor, logs: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        return self.layer(x, masked(self.bias(logs, relations), mask))[0]


class GeometryEncoder(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.layers = nn.ModuleList(GeometryLayer(config) for _ in range(config.geometry_layers))

    def forward(self, x: Tensor, boxes: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        """`relations` covers the N tokens, and the rest cover the O + N regions."""
        logs, objects = relative_geometry(boxes), x.shape[1] - relations.shape[1]
        relations = pad(relations, (objects, 0, objects, 0))
        for layer in self.layers:
            x = layer(x, logs, relations, mask)
        return x
