"""Starts a network from an earlier one's weights, so that a short run can teach it more."""

import torch

from model.captioner.checkpoint import Checkpoint
from model.core.errors import InputError

_BY_WORD = ("decoder.word.weight", "decoder.pointer.word.weight", "decoder.pointer.word.bias")
_SIZES = ("width", "heads", "feed_forward", "appearance_width")
NEW_WORD_BIAS = -3.0


@torch.no_grad()
def inherit(new: Checkpoint, earlier: Checkpoint) -> None:
    """Words and cues that the earlier one lacked are left to be learnt."""
    configs = new.network.config, earlier.network.config
    if differing := [x for x in _SIZES if len({getattr(config, x) for config in configs}) > 1]:
        raise InputError(f"the checkpoint to start from differs in {', '.join(differing)}")
    weights, had = new.network.state_dict(), earlier.network.state_dict()
    words = [word for word in earlier.vocabulary.words if word in new.vocabulary.words]
    rows, old_rows = ([one.vocabulary.word(word) for word in words] for one in (new, earlier))
    weights[_BY_WORD[-1]].fill_(NEW_WORD_BIAS)
    for name in weights.keys() & had.keys():
        if name in _BY_WORD:
            weights[name][rows] = had[name][old_rows]
        else:
            shared = tuple(map(slice, map(min, weights[name].shape, had[name].shape)))
            weights[name].zero_()[shared] = had[name][shared]
