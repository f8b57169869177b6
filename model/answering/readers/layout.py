"""Readers that need no model of their own: typed values, and the likeliest statements."""

from model.answering.query import Query
from model.answering.text.page import Field
from model.core.request import LAYOUT, VALUES, Candidate, Request

SHORTLIST, MOST_FIELDS = 10, 12
FITS: dict[str, dict[str, float]] = {
    "date": {"date": 1, "number": 0.3, "code": 0.2},
    "time": {"time": 1, "code": 0.2},
    "duration": {"duration": 1},
    "amount": {"amount": 1, "number": 0.4},
    "phone": {"phone": 1, "number": 0.3, "code": 0.2},
    "web": {"web": 1},
    "code": {"code": 1, "number": 1, "phone": 0.6, "date": 0.2},
    "number": {"number": 1, "code": 0.6, "amount": 0.4, "quantity": 0.4, "time": 0.2},
    "quantity": {"quantity": 1, "number": 0.6, "amount": 0.3, "code": 0.2},
}
"""For each kind of answer, how well each form of value serves."""


def fit(request: Request, form: str) -> float:
    return sum(request.wants(kind) * forms.get(form, 0) for kind, forms in FITS.items())


def agreement(query: Query, label: str) -> float:
    """The chance that a label names the field that was asked for."""
    named = query.page.named(label)
    return sum(chance * named.get(name, 0) for name, chance in query.request.intents.items())


def fitting_fields(query: Query) -> dict[Field, float]:
    """The values of a form that could be the answer, the best first."""
    rank = {statement: n for n, statement in enumerate(query.likeliest)}
    scores = {
        field: fits * (0.5 + agreement(query, field.label) + 1 / (2 + rank[field.statement]))
        for field in query.page.fields
        if (fits := fit(query.request, field.form)) > 0.08
    }
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def read_values(query: Query) -> list[Candidate]:
    best = list(fitting_fields(query).items())[:MOST_FIELDS]
    return [Candidate(VALUES, field.text, score, field.lines) for field, score in best]


def read_statements(query: Query) -> list[Candidate]:
    shortlist = query.likeliest[:SHORTLIST]
    return [Candidate(LAYOUT, one.text, query.likeness[one], one.lines) for one in shortlist]
