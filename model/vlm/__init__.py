"""The vision-language model. Nothing that it says reaches the user unchecked."""

from model.vlm.vlm import Vlm

__all__ = ["Vlm"]
