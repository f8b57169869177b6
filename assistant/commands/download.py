"""`qc-assistant download`: fetches every model that these settings use on this computer."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from assistant import console
from assistant.hearing import vosk_models
from assistant.settings import Settings
from model import hub, phrases
from model.catalogue import LANGUAGE_MODEL, OPTIONAL_PARTS
from model.devices import choose_device
from model.errors import ModelError


def _wanted(settings: Settings) -> Iterator[tuple[str, str, Callable[[str], Path]]]:
    """Each model's job, its name and how to fetch it."""
    if settings.recognizer == "vosk":
        yield "speech", settings.vosk, vosk_models.download
    yield "speech", settings.whisper, hub.download
    yield phrases.PARTS["captioner"], LANGUAGE_MODEL, hub.download
    for name in settings.vlms(choose_device(settings.device)):
        yield phrases.PARTS["vlm"], name, hub.download
    for part in OPTIONAL_PARTS:
        if name := getattr(settings, part):
            weights = hub.CLIP_WEIGHTS if part == "concepts" else hub.WEIGHTS
            yield phrases.PARTS[part], name, partial(hub.download, weights=weights)


def run(settings: Settings) -> int:
    """Fails only if the assistant would be left unable to hear or to answer."""
    covered = set()
    for job, name, fetch in _wanted(settings):
        console.note(f"Fetching the {job} model, {name}.")
        try:
            fetch(name)
        except ModelError as error:
            console.result(f"Missing: the {job} model. {error}")
        else:
            console.result(f"Ready: the {job} model, {name}.")
            covered.add(job)
    answerer = "captioner" if settings.answerer == "captioner" else "vlm"
    if covered >= {"speech", phrases.PARTS[answerer]}:
        console.result("The assistant can now run offline.")
        return 0
    console.note(
        "A model that the assistant needs is missing. Check the connection, and run this again."
    )
    return 1
