"""`qc-assistant download`: fetches every model that these settings use on this computer."""

from contextlib import suppress

from tqdm import tqdm

from assistant.app.needed_models import NeededModel, needed_models, suffices
from assistant.commands.arguments import Invocation
from assistant.core import console
from assistant.hearing.recognisers import load_recogniser
from model.answering.models import Models
from model.core.errors import ModelError
from model.runtime.device_choice import choose_device


def _fetch(model: NeededModel) -> None:
    size, fetched = model.sizes()
    with tqdm(
        total=size, initial=fetched, unit="B", unit_scale=True, mininterval=2, disable=not size
    ) as bar:
        model.fetch(bar.update)


def run(call: Invocation) -> int:
    """Fails only if the assistant would be left unable to hear or to answer."""
    settings = call.settings
    covered, device = set(), choose_device(settings.device)
    for model in needed_models(settings, device):
        console.note(f"Fetching the {model.job} model, {model.name}.")
        try:
            _fetch(model)
        except ModelError as error:
            console.result(f"Missing: the {model.job} model. {error}")
        else:
            console.result(f"Ready: the {model.job} model, {model.name}.")
            covered.add(model.job)
    if suffices(settings, covered):
        console.note("Preparing the models for this computer.")
        models = Models(settings, console.note)
        _ = models.language, models.utterances, models.ranker, models.extractor
        if settings.int8 and device == "cpu":
            _ = models.vlm
        if settings.int8 and device != "cuda":
            with suppress(ModelError):  # only Vosk is here
                load_recogniser("whisper", settings, device, console.note)
        console.result("The assistant can now run offline.")
        return 0
    console.note(
        "A model that the assistant needs is missing. Check the connection, and run this again."
    )
    return 1
