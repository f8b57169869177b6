"""DEVICE's depth-enhanced feature updating module, section 3.3."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from model.captioner.config import Config
from model.captioner.layers import Layer, masked


def depth_bias(depth: Tensor) -> Tensor:
    """-|log((d_j + 1) / (d_i + 1))|, from (B, n) depths plus one. 0 where either is unknown."""
    logs, known = depth.clamp(min=1).log(), depth > 0
    return -(logs[:, None] - logs[..., None]).abs() * (known[:, None] & known[..., None])


class DepthAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(width, 3 * width, bias=False)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, depth: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.query_key_value(x)[:, None].chunk(3, -1)
        bias = masked(depth_bias(depth).to(query.dtype), mask)[:, None]
        return self.norm(x + scaled_dot_product_attention(query, key, value, bias)[:, 0])


class Defum(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.appearance_width
        self.attention = DepthAttention(width)
        self.layers = nn.ModuleList(
            Layer(width, max(width // 64, 1), 2 * width, config.dropout)
            for _ in range(config.defum_layers)
        )

    def forward(self, objects: Tensor, tokens: Tensor, depth: Tensor, mask: Tensor) -> Tensor:
        """The tokens' new appearance. `depth` and `mask` are (B, O + N)."""
        x = self.attention(torch.cat([objects, tokens], 1), depth, mask)
        for layer in self.layers:
            x, _ = layer(x, mask[:, None, None])
        return x[:, objects.shape[1] :]
