"""What every skill declares, and the usual ways to say which questions it speaks to."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query

if TYPE_CHECKING:
    from model.vlm import Vlm

Fit = Callable[[Query], float]
LEAST_FOR_THE_LIKELIEST = 0.5
"""The fit of a skill whose intent is the likeliest, however many others share the rest."""


class Skill(NamedTuple):
    fit: Fit
    """The chance that the question is one for it. This must be quick."""
    propose: Callable[[Models, Query], Iterable[Claim]]
    basis: Basis
    by_code: bool = False
    """It decodes, measures or works out its answer, and so is trusted over any reader."""
    stands_in: bool = False
    """It does roughly what a leading model does well, and beside one is only a last resort."""


def asked(*intents: str) -> Fit:
    """As likely as the question model finds these intents."""

    def fit(query: Query) -> float:
        least = LEAST_FOR_THE_LIKELIEST if query.request.intent in intents else 0.0
        return max(query.request.chance(*intents), least)

    return fit


def likeliest(*intents: str) -> Fit:
    """All or nothing: whether the likeliest intent is one of these."""
    return lambda query: float(query.request.intent in intents)


def cautioned(intent: str) -> Fit:
    """The same, for what must be quoted. A question of physical danger is not one of those."""
    return lambda query: float(query.request.intent == intent and not query.is_of_a_hazard)


def assistant(models: Models, query: Query) -> "Vlm | None":
    """The VLM, if a skill may put short questions to it."""
    return models.assistant if query.look else None
