"""The transformer layer that every stage is built from."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

Past = tuple[Tensor, Tensor]
"""Keys and values: (B, H, length, D / H) each."""


def masked(bias: Tensor, mask: Tensor) -> Tensor:
    """Shuts out the padding, (B, keys), from a bias of (B, ..., keys)."""
    hidden = ~mask[:, *[None] * (bias.ndim - 2)]
    return bias.masked_fill(hidden, torch.finfo(bias.dtype).min / 2)


class Layer(nn.Module):
    """It normalises before each part, which trains from scratch with little warm-up."""

    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, feed_forward),
            nn.ReLU(),
            nn.Linear(feed_forward, width),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor, past: Past | None = None) -> tuple[Tensor, Past]:
        """`bias` is added to the attention logits, or is a mask of what may be attended to."""
        parts = self.query_key_value(self.norm(x)).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        if past is not None:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        attended = scaled_dot_product_attention(query, key, value, bias)
        x = x + self.dropout(self.out(attended.transpose(1, 2).flatten(2)))
        return x + self.dropout(self.feed_forward(x)), (key, value)
