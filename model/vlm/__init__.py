"""The vision-language model. Nothing that it says reaches the user unchecked."""

from model.vlm.proposing import Vlm

__all__ = ["Vlm"]
