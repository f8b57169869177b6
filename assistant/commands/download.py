"""`qc-assistant download`: fetches every model that these settings use on this computer."""

from contextlib import suppress

from tqdm import tqdm

from assistant.app.first_run import spoken_size
from assistant.app.needed_models import NeededModel, needed_models, suffices
from assistant.commands.arguments import Invocation
from assistant.core import console
from assistant.hearing.recognisers import load_recogniser
from model.answering.models import Models
from model.core.errors import ModelError
from model.runtime.device_choice import choose_device


def _fetch(model: NeededModel, size: int, fetched: int) -> None:
    amount = f": {spoken_size(size - fetched)}" if size else ""
    console.note(f"Fetching the {model.job} model, {model.name}{amount}.")
    with tqdm(
        total=size, initial=fetched, unit="B", unit_scale=True, mininterval=2, disable=not size
    ) as bar:
        model.fetch(bar.update)


def run(call: Invocation) -> int:
    """Fails only if the assistant would be left unable to hear or to answer."""
    settings = call.settings
    covered, device = set(), choose_device(settings.device)
    needed = [(model, *model.sizes()) for model in needed_models(settings, device)]
    if total := sum(size - fetched for _, size, fetched in needed):
        console.note(f"The download is {spoken_size(total)} in all.")
    for model, size, fetched in needed:
        try:
            _fetch(model, size, fetched)
        except ModelError as error:
            console.result(f"Missing: the {model.job} model. {error}")
        else:
            console.result(f"Ready: the {model.job} model, {model.name}.")
            covered.add(model.job)
    if suffices(settings, covered):
        console.note("Preparing the models for this computer.")
        models = Models(settings, console.note)
        _ = models.utterances, models.extractor, models.matcher, models.captioner
        if device == "cpu":
            models.absent()  # these have been named already
            _ = models.detector, models.features, models.depth, models.concepts
        if settings.int8 and settings.answerer != "captioner":
            models.load_stand_in()
        if settings.int8 and device != "cuda":
            with suppress(ModelError):  # only Vosk is here
                load_recogniser("whisper", settings, device, console.note)
        but = ", but for its model server" if settings.server else ""
        console.result(f"The assistant can now run offline{but}.")
        return 0
    console.note(
        "A model that the assistant needs is missing. Check the connection, and run this again."
    )
    return 1
