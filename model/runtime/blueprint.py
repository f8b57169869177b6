"""A PyTorch network and its uses, ready to be run on a device or converted."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

FACTS = "facts.json"


class Part(NamedTuple):
    """One use of a network."""

    compute: Callable[..., Sequence[Any]]
    """From tensors to tensors."""
    example: Sequence[np.ndarray]
    """Inputs to trace it with. Later ones may have other sizes."""


class Blueprint(NamedTuple):
    network: Any
    parts: dict[str, Part]
    facts: dict[str, Any]
    """What its user must know, such as its labels. They are kept as JSON."""
