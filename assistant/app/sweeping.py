"""The jobs of a sweep, in which a page is shown to the camera a part at a time."""

import time

from assistant.conversation.modes.sweep import Sweep
from assistant.core import phrases
from assistant.sight.watcher import Watcher
from model.answering.models import Models
from model.core.answer import Answer
from model.core.errors import CancelCheck
from model.core.phrases import TOO_SMALL
from model.perception.merging import merged
from model.perception.perceiver import read_scene

UNSTEADY_SECONDS = 8.0


def take_a_part(sweep: Sweep, models: Models, watcher: Watcher, check: CancelCheck) -> None:
    """Only a steady view is taken, as a moving one is blurred."""
    patience = time.monotonic() + UNSTEADY_SECONDS
    while not (watcher.steady and (frames := watcher.recent())):
        check()
        time.sleep(0.05)
        if time.monotonic() > patience:
            sweep.guide(phrases.HINTS["moving"], patience)
            return
    view = merged(frames, check)
    if not sweep.has_begun:
        sweep.begin(read_scene(models, view, check), time.monotonic())
    if sweep.has_begun:
        sweep.step(view, time.monotonic())


def with_offer_to_sweep(answer: Answer) -> Answer:
    offer = f"{TOO_SMALL} {phrases.OFFER_TO_SWEEP}"
    return answer.introduced(lambda text: text.replace(TOO_SMALL, offer, 1))
