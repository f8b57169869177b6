"""Does the print bear out a leading model's sentence? Each figure and name is tested."""

from collections.abc import Iterator

from model.answering.checks.figures import figures_checked
from model.answering.checks.names import names_checked
from model.answering.checks.sense import lost_denial, sense_checked
from model.answering.claims import Claim, Support
from model.answering.policy import Basis
from model.answering.query import Query


def check(query: Query, claim: Claim) -> Iterator[Support]:
    if claim.basis is not Basis.OWN_WORDS:
        return
    text = claim.draft.clause
    if denial := lost_denial(query, text):
        yield denial
        return
    figures = figures_checked(query, text)
    values = [*figures, *names_checked(query, text, [x.span for x in figures if x.span])]
    yield from values
    yield from sense_checked(query, text, has_values=bool(values))
