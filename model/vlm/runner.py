"""What every way of running a model offers."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, Protocol

from model.core.errors import CancelCheck, ModelError
from model.vlm.messages import Message, Piece

Reply = Generator[Piece, None, None]
LARGE_SIDE = 1280
"""Pixels. A letter's print is legible, and the picture takes about 1,200 of Qwen3-VL's tokens."""


class Identity(NamedTuple):
    name: str
    fingerprint: str
    """Differs for another server, or for other weights under the same name."""


class RunnerError(ModelError):
    """The model cannot answer. The message is a sentence that gives the cause."""

    def __init__(self, cause: str, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting
        """Trying again would not help."""


class Runner(Protocol):
    keeps_work: bool
    """Work on a picture, and on the start of a prompt, is used again for the next."""
    adaptable: bool
    """It runs the built-in model, and heeds a message's adapter."""

    def identify(self, check: CancelCheck) -> Identity:
        """Called before the first reply, and again after a fault."""

    def stream(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        """The greedy reply. Another may be begun while this one is half read."""
