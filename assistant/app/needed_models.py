"""Which models the settings need. Run as a helper process, it fetches them and reports progress."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from assistant.core.settings import Settings
from assistant.devices import piper
from assistant.devices.processes import Parent, serve
from assistant.hearing import vosk_models
from model.core import phrases
from model.core.catalogue import CPU_VLM, LANGUAGE_MODEL, OPTIONAL_PARTS, SMALL_PARTS
from model.core.errors import ModelError
from model.runtime import hub
from model.runtime.downloading import Progress, fetched_of
from model.vlm.ladder import local_vlms

VOICE = "voice"


class NeededModel(NamedTuple):
    job: str
    name: str
    weights: list[str] | None = hub.WEIGHTS
    """None for a Vosk model, which is not on the hub."""

    def is_here(self) -> bool:
        if self.job == VOICE:
            return piper.locate(self.name) is not None
        try:
            (hub.locate if self.weights else vosk_models.locate)(self.name)
        except ModelError:
            return False
        return True

    def sizes(self) -> tuple[int, int]:
        """The bytes of its missing weights, and how many of them an earlier run fetched."""
        try:
            files = hub.weights_on_hub(self._repository, self.weights) if self.weights else ()
            missing = [file for file in files if not file.is_cached]
        except Exception:  # fetching it will say what is wrong
            return 0, 0
        return sum(x.size for x in missing), sum(fetched_of(x.path) for x in missing)

    def fetch(self, progress: Progress) -> Path:
        if self.weights is None:
            return vosk_models.download(self.name)
        if self.job == VOICE:
            rest = [f"{self.weights[0]}.json"]
            hub.download_files(self._repository, self.weights, rest, progress)
            if path := piper.locate(self.name):
                return path
            raise ModelError(f"Piper has no voice {self.name}")
        return hub.download(self.name, self.weights, progress)

    @property
    def _repository(self) -> str:
        return piper.REPOSITORY if self.job == VOICE else self.name


def needed_models(settings: Settings, device: str) -> Iterator[NeededModel]:
    """A needed one comes last, so that a download which was cut short is always resumed."""
    for part in (*OPTIONAL_PARTS, *SMALL_PARTS):
        if name := getattr(settings, part):
            weights = hub.CLIP_WEIGHTS if part == "concepts" else hub.WEIGHTS
            yield NeededModel(phrases.PARTS[part], name, weights)
    for name in dict.fromkeys((piper.VOICES[0], settings.voice)):
        if file := piper.file_on_hub(name):
            yield NeededModel(VOICE, name, [file])
    if settings.recognizer == "vosk":
        yield NeededModel("speech", settings.vosk, None)
    yield NeededModel("speech", settings.whisper)
    yield NeededModel(phrases.PARTS["captioner"], LANGUAGE_MODEL)
    for name in dict.fromkeys((local_vlms(settings, device)[0], CPU_VLM)):
        yield NeededModel(phrases.PARTS["vlm"], name)


def suffices(settings: Settings, jobs: set[str]) -> bool:
    """Whether models for these jobs let the assistant hear and answer."""
    answerer = "captioner" if settings.answerer == "captioner" else "vlm"
    return jobs >= {"speech", phrases.PARTS[answerer]}


def _fetch(parent: Parent) -> None:
    os.environ["HF_HUB_OFFLINE"] = "0"
    models = [NeededModel(*one) for one in parent.inbox.get()[1]]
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
