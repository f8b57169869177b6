"""DEVICE's semantic-guided alignment module, section 3.5."""

from torch import Tensor, nn
from torch.nn.functional import normalize

from model.captioner.inputs import Concepts
from model.captioner.layers import masked


class Sgam(nn.Module):
    """Each concept is a query over the tokens, and is added to those that it attends to."""

    def __init__(self, word_size: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(word_size, width, bias=False)
        self.key = nn.Linear(word_size, width, bias=False)

    def forward(self, words: Tensor, mask: Tensor, concepts: Concepts) -> Tensor:
        query, key = self.query(concepts.words), self.key(words)
        logits = masked(query @ key.transpose(-2, -1) * key.shape[-1] ** -0.5, mask)  # (B, C, N)
        weights = logits.softmax(-1) * concepts.mask[..., None]
        return normalize(words + weights.transpose(-2, -1) @ concepts.words, dim=-1, eps=1e-4)
