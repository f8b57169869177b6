"""A check takes a claim and the view, and agrees, contradicts or stays silent."""

from collections.abc import Callable, Iterable

from model.answering.checks import legible, sentence, shown
from model.answering.claims import Claim, Support
from model.answering.query import Query

Check = Callable[[Query, Claim], Iterable[Support]]
CHECKS: tuple[Check, ...] = (legible.check, shown.check, sentence.check)
