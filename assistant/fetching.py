"""Which models the settings need. Run as a helper process, it fetches them and reports progress."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from assistant.child import Parent, serve
from assistant.hearing import vosk_models
from assistant.settings import Settings
from model.core import phrases
from model.core.catalogue import LANGUAGE_MODEL, OPTIONAL_PARTS, TEXT_PARTS
from model.core.errors import ModelError
from model.runtime import hub
from model.runtime.resuming import missing_weights


class Wanted(NamedTuple):
    job: str
    name: str
    weights: list[str] | None = hub.WEIGHTS
    """None for a Vosk model, which is not on the hub."""

    def is_here(self) -> bool:
        try:
            (hub.locate if self.weights else vosk_models.locate)(self.name)
        except ModelError:
            return False
        return True

    def sizes(self) -> tuple[int, int]:
        """The bytes of its missing weights, and how many of them an earlier run fetched."""
        try:
            files = missing_weights(self.name, self.weights) if self.weights else []
        except Exception:  # fetching it will say what is wrong
            return 0, 0
        return sum(file.size for file in files), sum(file.fetched for file in files)

    def fetch(self, progress: Callable[[int], None]) -> Path:
        if self.weights is None:
            return vosk_models.download(self.name)
        return hub.download(self.name, self.weights, progress)


def wanted(settings: Settings, device: str) -> Iterator[Wanted]:
    """A needed one comes last, so that a download which was cut short is always resumed."""
    for part in (*OPTIONAL_PARTS, *TEXT_PARTS):
        if name := getattr(settings, part):
            weights = hub.CLIP_WEIGHTS if part == "concepts" else hub.WEIGHTS
            yield Wanted(phrases.PARTS[part], name, weights)
    if settings.recognizer == "vosk":
        yield Wanted("speech", settings.vosk, None)
    yield Wanted("speech", settings.whisper)
    yield Wanted(phrases.PARTS["captioner"], LANGUAGE_MODEL)
    for name in settings.vlms(device):
        yield Wanted(phrases.PARTS["vlm"], name)


def suffices(settings: Settings, jobs: set[str]) -> bool:
    """Whether models for these jobs let the assistant hear and answer."""
    answerer = "captioner" if settings.answerer == "captioner" else "vlm"
    return jobs >= {"speech", phrases.PARTS[answerer]}


def _fetch(parent: Parent) -> None:
    os.environ["HF_HUB_OFFLINE"] = "0"
    models = [Wanted(*one) for one in parent.inbox.get()[1]]
    sizes = [model.sizes() for model in models]
    parent.send("size", sum(size for size, _ in sizes), sum(fetched for _, fetched in sizes))
    for model in models:
        try:
            model.fetch(lambda count: parent.send("fetched", count))
        except ModelError as error:
            parent.send("missing", str(error))
    parent.send("finished")


if __name__ == "__main__":
    serve(_fetch)
