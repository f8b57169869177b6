"""Gets the models that read training pictures."""

from model.answering.models import Models
from model.core.catalogue import OPTIONAL_PARTS, ModelChoice
from model.core.errors import ModelError
from model.runtime import hub
from train.core.command import Report


def perception_models(choice: ModelChoice, report: Report, whole: bool = True) -> Models:
    """Downloads only what is not there. `whole` adds objects, depth and concepts, if to be had."""
    for part in OPTIONAL_PARTS if whole else ("features",):
        try:
            hub.ensure(
                getattr(choice, part), hub.CLIP_WEIGHTS if part == "concepts" else hub.WEIGHTS
            )
        except ModelError as error:
            if part == "features":
                raise
            report(f"Going on without it: {error}")
    return Models(choice, report)
