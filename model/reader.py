"""Answers questions about still pictures: the entry point for commands and for other programs."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from model import answering
from model.answering.models import Models
from model.core.answer import Answer
from model.core.catalogue import ANSWERERS, ModelChoice
from model.core.errors import InputError, ModelError
from model.core.pictures import load_picture
from model.core.scene import Pixels, Scene
from model.perception.perceiver import read_scene

Picture = str | os.PathLike[str] | Pixels


class Reader:
    """Models load on first use. Consecutive calls about the same picture share its Scene.

    A picture is a path or an RGB array. `notify` is told when a model is missing or replaced.
    A captioner that is asked for by name loads at once, so that a bad one is an error.
    """

    def __init__(
        self, choice: ModelChoice | None = None, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        choice = choice or ModelChoice()
        if choice.answerer not in ANSWERERS:
            raise InputError(f"the answerer must be one of {', '.join(ANSWERERS)}")
        self._models = Models(choice, lambda _: None)
        self._scene: Scene | None = None
        if choice.device != "auto":
            _ = self._models.device
        insisted = choice.checkpoint or choice.answerer == "captioner"
        if insisted and choice.answerer != "vlm" and self._models.captioner is None:
            raise (InputError if choice.checkpoint else ModelError)(
                self._models.problems["captioner"]
            )
        if choice.answering and not any(Path(choice.answering).expanduser().glob("*.safetensors")):
            raise InputError(f"{choice.answering} holds no question model or selector")
        self._models.notify = notify

    def ask(self, picture: Picture, question: str = "") -> Answer:
        """With no question, the opening description."""
        if not question.strip():
            return self._timed(picture, lambda scene: answering.describe(self._models, scene))
        return self._timed(picture, lambda scene: answering.answer(self._models, scene, question))

    def read(self, picture: Picture) -> Answer:
        """All the text, in reading order."""
        return self._timed(picture, answering.read_all)

    def _timed(self, picture: Picture, reply: Callable[[Scene], Answer]) -> Answer:
        started = time.perf_counter() - self._models.loading_seconds
        image = picture if isinstance(picture, np.ndarray) else load_picture(picture)
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
            raise InputError("a picture array must be RGB bytes, shaped (height, width, 3)")
        if self._scene is None or not np.array_equal(self._scene.image, image):
            self._scene = read_scene(self._models, image.copy())
        answer = reply(self._scene)
        return replace(answer, seconds=time.perf_counter() - self._models.loading_seconds - started)
