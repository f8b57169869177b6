"""How far the scores are from the right choices."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad


def caption_loss(scores: Tensor, targets: Tensor, scoring: str) -> Tensor:
    """The mean over steps that have a target, which padding and unknown words do not.

    `sigmoid` is the papers' masked binary cross-entropy. `softmax` accepts any right choice.
    """
    targets = pad(targets, (0, scores.shape[-1] - targets.shape[-1]))
    taught = targets.any(-1)
    scores, targets = scores[taught].float(), targets[taught]
    if scoring == "sigmoid":
        losses = binary_cross_entropy_with_logits(scores, targets.float(), reduction="none").sum(-1)
    else:
        losses = scores.logsumexp(-1) - scores.masked_fill(~targets, -torch.inf).logsumexp(-1)
    return losses.sum() / max(len(losses), 1)
