"""Answers questions about still pictures: the entry point for commands and for other programs."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from model import answering
from model.answering.models import Models
from model.answering.pages.document import bound, read_page
from model.core import phrases
from model.core.answer import Answer
from model.core.catalogue import ANSWERERS, ModelChoice
from model.core.documents import open_document
from model.core.errors import InputError, ModelError, never_cancelled
from model.core.files import sha256
from model.core.history import History
from model.core.scene import Pixels
from model.perception.pages import Pages
from model.perception.perceiver import read_scene

Picture = str | os.PathLike[str] | Pixels


class Reader:
    """Models load on first use. Consecutive calls about the same picture share its Scene.
    They are one talk about it, which can be followed up and summed up.

    A picture is a file, which may have pages, or an RGB array.
    `notify` is told when a model is missing or replaced.
    A captioner that is asked for by name loads at once, so that a bad one is an error.
    """

    def __init__(
        self, choice: ModelChoice | None = None, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        choice = choice or ModelChoice()
        if choice.answerer not in ANSWERERS:
            raise InputError(f"the answerer must be one of {', '.join(ANSWERERS)}")
        self._models = Models(choice, notify)
        self._last: tuple[str, Pages] | None = None
        self._history = History()
        insisted = choice.checkpoint or choice.answerer == "captioner"
        if insisted or choice.device != "auto":
            _ = self._models.device
        self._models.notify = lambda _: None  # a captioner that will not load is raised instead
        if insisted and choice.answerer != "vlm" and self._models.captioner is None:
            raise (InputError if choice.checkpoint else ModelError)(
                self._models.problems["captioner"]
            )
        if choice.answering and not any(Path(choice.answering).expanduser().glob("*.safetensors")):
            raise InputError(f"{choice.answering} holds no question model or selector")
        self._models.notify = notify

    def ask(self, picture: Picture, question: str = "") -> Answer:
        """With no question, the opening description."""
        timed = self._stopwatch()
        pages = self._pages_of(picture)
        scene = pages.scene(0, never_cancelled)
        if question.strip():
            view = answering.View(scene, pages=pages)
            answer = answering.answer(self._models, view, question, self._history)
            self._history = self._history.asking(question).answered(question, answer.text)
            return timed(answer)
        answer = answering.describe(self._models, scene)
        described = answer.text if answer.status == "answered" else ""
        self._history = replace(self._history, description=described)
        count = phrases.FIRST_OF.format(pages=len(pages)) if len(pages) > 1 else ""
        return timed(answer.introduced(lambda text: count + text))

    def read(self, picture: Picture) -> Answer:
        """All the text, in reading order."""
        return bound(self.read_pages(picture))

    def read_pages(self, picture: Picture) -> Iterator[Answer]:
        """The same, a page at a time. No page is read before it is wanted."""
        timed = self._stopwatch()
        pages = self._pages_of(picture)
        for number in range(len(pages)):
            yield timed(read_page(pages, number, never_cancelled))
            timed = self._stopwatch()

    def _stopwatch(self) -> Callable[[Answer], Answer]:
        def now() -> float:
            return time.perf_counter() - self._models.loading_seconds

        started = now()
        return lambda answer: replace(answer, seconds=now() - started)

    def _pages_of(self, picture: Picture) -> Pages:
        if isinstance(picture, np.ndarray):
            if (
                picture.dtype != np.uint8
                or picture.ndim != 3
                or picture.shape[2] != 3
                or not picture.size
            ):
                raise InputError("a picture array must be RGB bytes, shaped (height, width, 3)")
            identity = f"{picture.shape} {hashlib.sha256(picture.tobytes()).hexdigest()}"
        else:
            document = open_document(picture)
            identity = sha256(document.path)
        if self._last is None or self._last[0] != identity:
            if isinstance(picture, np.ndarray):
                pages = Pages(self._models)
                pages.add(read_scene(self._models, picture.copy()))
            else:
                pages = Pages(self._models, document)
                pages.scene(0, never_cancelled)
            self._last, self._history = (identity, pages), History()
        return self._last[1]
