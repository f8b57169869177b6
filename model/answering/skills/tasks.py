"""What do I have to do? The sentences that ask for something are quoted, with their dates."""

import re
from collections.abc import Iterator
from dataclasses import replace

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked
from model.answering.text import cautions
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import refusal
from model.core import phrases
from model.core.layout import Statement, lines_of, quotation
from model.core.words import tokens

FEWEST_WORDS, MOST_SAID = 3, 6
FOUND = 0.85
"""The chance that the sentences are the ones that were wanted."""


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    page = query.page
    asking = [x for x in page.layout.statements if _asks(page, x)]
    if not asking:
        yield Claim.of(refusal(page.scene, phrases.NOTHING_ASKED), Basis.PRINT)
        return
    pick, first = query.request.pick, {"first", "start"} & set(tokens(query.request.question))
    step = pick.number if pick else 0
    if not (wanted := asking[step : step + 1] if pick or first else asking[:MOST_SAID]):
        yield Claim.refusal(phrases.NO_MORE_STEPS, FOUND)
        return
    whole = [x for statement in wanted for x in _with_what_it_needs(page, statement)]
    said = page.layout.in_order([*whole, *_what_is_due(page)])
    text = quotation(said)
    clause = phrases.SAYS.format(text=text)
    if len(asking) > len(wanted) > 1:
        clause = f"{phrases.sentence(clause)} {phrases.MORE_TO_DO}"
    claim = Claim.about(lines_of(said), clause, text, FOUND)
    yield replace(claim, value="", weighed=True)


def _asks(page: Page, statement: Statement) -> bool:
    worded = len(statement.text.split()) >= FEWEST_WORDS and not statement.cells
    worded = worded and page.role(statement, "address", "addressee", "shop") < LIKELY
    parts = re.split(r"(?<=[.;:]) ", statement.text)  # layout takes "drive C." for an initial
    return worded and any(page.intents.demands(x) > 0.5 for x in parts if " " in x)


def _with_what_it_needs(page: Page, statement: Statement) -> tuple[Statement, ...]:
    """A dose has all its directions, a colon its list, and an offer its question."""
    if page.is_dose(statement) or statement.text.endswith(":"):
        return cautions.whole(page, statement)
    before = page.before(statement)
    return (before, statement) if before and before.text.endswith("?") else (statement,)


def _what_is_due(page: Page) -> list[Statement]:
    dates = (field for field in page.fields if field.form == "date")
    due = [x for x in dates if page.named(x.label).get("due", 0) > LIKELY]
    return [x.statement for x in (*due, *page.labelled("total")[-1:] * bool(due))]


SKILL = Skill(asked("task"), _propose, Basis.PRINT, stands_in=True)
