"""What goes into a vision-language model, and what comes out, wherever it runs."""

from typing import Literal, NamedTuple

from model.core.errors import ModelError
from model.core.scene import Scene
from model.vlm.adapter import Adapter


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str
    scene: Scene | None = None
    """Its picture is shown upright, before the text. Only one message of a talk has one."""
    adapter: Adapter | None = None
    """For the reply to it, if the runner is `adaptable`."""


class Piece(NamedTuple):
    """The next few characters of a reply."""

    text: str
    probability: float | None = None
    """None from a server that gives none."""
    cut_short: bool = False
    """The reply reached its limit here, and so may end in mid-sentence."""


class VlmError(ModelError):
    """The model failed during a reply. The user has been told, and another model stands in."""
