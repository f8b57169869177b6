"""A table's cell, where the question names its row and its column. It is said with its headings."""

from collections.abc import Iterator
from dataclasses import replace

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.readers.layout import agreement
from model.answering.skills.skill import Skill
from model.answering.text.matching import has_word, shared_words
from model.answering.text.packs import has_name
from model.answering.text.page import LIKELY
from model.answering.text.tables import DAYS, blank_under, is_a_body_row, spelt_out, with_times
from model.answering.understanding.requests import NOT_PRINT
from model.core import phrases
from model.core.layout import Cell, Statement
from model.core.words import content_words

FOUND = 0.95
"""The chance that the cell is the answer."""
MOST_ROWS = 3


def _fit(query: Query) -> float:
    tabled = any(map(is_a_body_row, query.page.layout.statements))
    return tabled * max(1 - query.request.wants(*NOT_PRINT), 0.5)


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    body = list(filter(is_a_body_row, query.page.layout.statements))
    named = {row: _words_naming(query, row) for row in body}
    merits = {row: (len(x & set(query.request.subject)), len(x)) for row, x in named.items()}
    best = max(merits.values(), default=(0, 0))
    rows, most = [row for row in body if merits[row] == best], best[1]
    if not most and query.request.intent == "balance":  # a statement may run either way in time
        rows = list(dict.fromkeys((rows[0], rows[-1])))
    elif not most or len(rows) > MOST_ROWS:
        return
    columns = [_columns_asked(query, row, named[row]) for row in rows]
    said = [_cells(query, row, asked, named[row]) for row, asked in zip(rows, columns, strict=True)]
    text = "; ".join(map(spelt_out, said))
    headings = (row.headings[n] for row, asked in zip(rows, columns, strict=True) for n in asked)
    covered = " ".join(map(with_times, (text, *headings)))
    if not all(columns) or not all(has_word(word, covered) for word in _telling(query, rows[0])):
        return
    clause = phrases.SAYS.format(text=text)
    if blank := not rows[1:] and blank_under(rows[0], query.request.question):
        nothing = phrases.NOTHING_UNDER.format(heading=phrases.listed(blank))
        clause = f"{phrases.sentence(clause)} {nothing}"
    lines = tuple(dict.fromkeys(x for row in said for cell in row.cells for x in cell.lines))
    claim = Claim.about(lines, clause, said[-1].cells[-1].text, FOUND)
    yield replace(claim, value="", weighed=True, labelled=True)


def _telling(query: Query, row: Statement) -> list[str]:
    """The question's names, figures and days, and its words that are somewhere in this table."""
    page = query.page
    table = " ".join(one.text for one in page.layout.paragraph_of(row))
    names = (x for x in query.request.subject if page.intents.is_rare(x) or has_word(x, table))
    return [*names, *(word for word in query.words if word in DAYS or not word.isalpha())]


def _words_naming(query: Query, row: Statement) -> set[str]:
    is_in = has_name if query.risk == "medicine" else has_word
    heading = content_words(" ".join(map(with_times, row.headings)))
    own = (word for word in query.words if word not in heading)
    return {word for word in own if is_in(word, with_times(row.text))}


def _found_by(row: Statement, naming: set[str]) -> list[Cell]:
    return [x for x in row.cells if any(has_word(word, with_times(x.text)) for word in naming)]


def _columns_asked(query: Query, row: Statement, naming: set[str]) -> list[int]:
    """By their headings' words, or by what they mean. Not those that the row was found by."""
    known = _found_by(row, naming)
    fits = {
        number: shared_words(query.words, with_times(heading))
        + (agreement(query, heading) > LIKELY)
        for number, heading in enumerate(row.headings)
        if not any(number in cell.span for cell in known)
    }
    best = max(fits.values(), default=0)
    return [number for number in fits if fits[number] == best] if best else []


def _cells(query: Query, row: Statement, columns: list[int], naming: set[str]) -> Statement:
    """With those that show which row it is. A dose, or a row whose cell is blank, is said whole.

    So is one with several amounts, if no word of the question picks a heading.
    """
    asked = [cell for cell in row.cells if any(number in cell.span for number in columns)]
    if not asked or any(query.page.is_dose(replace(row, text=cell.text)) for cell in asked):
        return row
    worded = any(shared_words(query.words, with_times(row.headings[n])) for n in columns)
    amounts = [x for x in query.page.fields if x.statement is row and x.form == "amount"]
    if amounts[1:] and query.request.intent == "price" and not worded:
        return row
    label = [] if row.cells[0].column and naming else [row.cells[0]]
    return replace(row, cells=tuple(dict.fromkeys((*label, *_found_by(row, naming), *asked))))


SKILL = Skill(_fit, _propose, Basis.PRINT)
