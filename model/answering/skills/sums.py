"""Sums, done by code on printed amounts. Each reply gives the amounts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, likeliest
from model.answering.text.matching import has_word, share_asked, shared_words
from model.answering.text.page import Field
from model.answering.text.prices import amounts_moved
from model.answering.text.values import amount_of, values_in
from model.core import phrases
from model.core.layout import Statement, lines_of
from model.core.words import content_words, numbers

WORKED_OUT, UNLESS_PRINTED, AMBIGUOUS = 0.97, 0.82, 0.6
"""The chance that a sum is what was wanted. Change that is printed beats the second."""
_CURRENCY = re.compile(r"[$\u00a2-\u00a5\u20a0-\u20bf]")
_COMPARES = re.compile(r"(?i)\b(?:than|difference)\b")
_EXCLUDES = re.compile(r"(?i)\b(?:without|excluding|minus|not counting)\b")


def _sign(field: Field) -> str:
    return "".join(_CURRENCY.findall(field.text)[:1])


def _change(_: Models, query: Query) -> Iterator[Claim]:
    """From the total, and the cash that is printed or that the user names."""
    page = query.page
    totals, cash = page.labelled("total"), page.labelled("cash")
    named = re.search(r"\d+(?:\.\d\d)?", query.request.said)
    if len({amount_of(x.text) for x in totals}) != 1 or not (named or len(cash) == 1):
        return
    given = named.group() if named else cash[0].text
    change = (amount_of(given) or Decimal()) - (amount_of(totals[0].text) or Decimal())
    if change < 0:
        return
    value = f"{_sign(totals[0])}{change:.2f}"
    paid, total = (x.removesuffix(".00") for x in (given, totals[0].text))
    clause = phrases.CHANGE.format(change=value, cash=paid, total=total)
    lines = lines_of(x.statement for x in (totals[0], *([] if named else cash)))
    yield Claim.about(lines, clause, value, WORKED_OUT if named else UNLESS_PRINTED)


def _rows_named(query: Query, rows: dict[Statement, Field]) -> list[list[Statement]]:
    """For each thing that is named, its rows. "Fish and chips" does not name "Chips" as well."""
    request = query.request
    whole = (x.label for x in rows.values() if share_asked(x.label, request.question) == 1)
    telling = {*request.subject, *content_words(" ".join(whole))}
    words = [word for word in query.words if word.isalpha() and word in telling]
    named: dict[frozenset[str], list[Statement]] = {}
    for row in rows:
        named.setdefault(frozenset(x for x in words if has_word(x, row.text)), []).append(row)
    return [rows for own, rows in named.items() if own and not any(own < other for other in named)]


def _name(field: Field) -> str:
    """Its row's words, less any date and figures."""
    words = [x for x in field.statement.text.split() if re.search(r"^\D*[^\W\d_]\D*$", x)]
    dated = any(x.form == "date" for x in values_in(field.statement.text))
    if field.statement.headings and field.label:
        return field.label
    return field.label.strip(" .|-") if not dated or not words else " ".join(words[1:] or words)


def _signed(field: Field) -> Decimal:
    amount = amount_of(field.text) or Decimal()
    return -amount if re.search(r"^\W{0,2}-|-$|^\(|CR$", field.whole) else amount


def _added(_: Models, query: Query) -> Iterator[Claim]:
    moved = amounts_moved(query.page)
    groups = _rows_named(query, moved)
    fields = [moved[row] for row in query.page.layout.in_order(x for rows in groups for x in rows)]
    if len(fields) < 2:
        return
    compared = _COMPARES.search(query.request.question)
    if query.request.intent == "total" and not (compared or _of_one_payee(fields)):
        return
    measured = (x for x in query.page.fields if x.form == "quantity")
    if compared and (fields[2:] or any(x.statement is fields[0].statement for x in measured)):
        return
    first, *rest = map(_signed, fields)
    total = abs(first - rest[0]) if compared else first + sum(rest)
    value = f"{'-' * (total < 0)}{_sign(fields[0])}{abs(total):.2f}"
    items = phrases.listed([f"{_name(field)} {field.whole}" for field in fields])
    # Two soups may be on the menu, and money may have come back in another column.
    one_thing = all(len({_name(moved[row]) for row in rows}) == 1 for rows in groups)
    alike = len({(field.column, _sign(field)) for field in fields}) == 1
    lines = lines_of(field.statement for field in fields)
    chance = WORKED_OUT if one_thing and alike and not _leaves_out(query, fields) else AMBIGUOUS
    wording = phrases.DIFFERENCE if compared else phrases.SUM
    claim = Claim.about(lines, wording.format(items=items, total=value), value, chance)
    yield replace(claim, value="")


def _of_one_payee(fields: list[Field]) -> bool:
    """A statement has no total of its own for these, so "in total" asks for a sum."""
    return len(set(map(_name, fields))) == 1 and all(field.column for field in fields)


def _total_less(models: Models, query: Query) -> Iterator[Claim]:
    """As for "what's the total without the delivery?"."""
    page, (_, _, named) = query.page, _EXCLUDES.sub("\0", query.request.question).partition("\0")
    totals, words = page.labelled("total"), set(content_words(named))
    amounts = (x for x in page.fields if x.form == "amount" and x not in totals)
    items = [x for x in amounts if words and shared_words(words, x.label) == len(words)]
    if len({amount_of(x.text) for x in totals}) == len(items) == 1:
        (total, *_), (item,) = totals, items
        value = f"{_sign(total)}{_signed(total) - _signed(item):.2f}"
        whole, part = (f"{_name(field)} {field.whole}" for field in (total, item))
        clause = phrases.LESS.format(total=whole, item=part, rest=value)
        lines = lines_of((total.statement, item.statement))
        yield replace(Claim.about(lines, clause, value, WORKED_OUT), value="")


def _leaves_out(query: Query, fields: list[Field]) -> bool:
    """The question counts something, or names a thing that no row has."""
    things = re.split(r",| and | plus | than ", query.request.question)
    printed = " ".join(field.statement.text for field in fields)
    subjects = (query.page.intents.subject(thing) for thing in things)
    unfound = any(words and not shared_words(words, printed) for words in subjects)
    return unfound or bool(set(numbers(query.request.question)) - {"one", *numbers(printed)})


def _of_several(query: Query) -> float:
    request = query.request
    priced = request.intent == "price" and " and " in request.question
    worked = _COMPARES.search(request.question) or " plus " in request.question
    return float(priced or request.intent in ("sum", "total") or bool(worked))


CHANGE = Skill(likeliest("change"), _change, Basis.PRINT, by_code=True)
SUM = Skill(_of_several, _added, Basis.PRINT, by_code=True)
LESS = Skill(
    lambda query: (
        float(bool(_EXCLUDES.search(query.request.question)))
        * (query.request.wants("amount") > 0.5 or query.request.intent == "sum")
    ),
    _total_less,
    Basis.PRINT,
    by_code=True,
)
