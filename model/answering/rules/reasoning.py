"""Sums and comparisons, done by code on printed values. Each reply gives the values."""

import re
from dataclasses import replace
from decimal import Decimal

from model.answering.readers import Query
from model.answering.text.matching import share_asked, shared_words
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import not_printed, supported
from model.answering.text.values import amount_of
from model.core import phrases
from model.core.answer import Finding
from model.core.layout import Statement, lines_of
from model.core.request import KINDS

MAX_ITEMS = 12
RELATED = 0.45
_SUMS = [name for name in KINDS["amount"].split() if name != "price"]


def change_due(query: Query) -> Finding | None:
    """From the total, and the cash that is printed or that the user names."""
    page = query.page
    totals, cash = page.labelled("total"), page.labelled("cash")
    named = re.search(r"\d+(?:\.\d\d)?", query.request.said)
    if len({amount_of(x.text) for x in totals}) != 1 or not (named or len(cash) == 1):
        return None
    given = named.group() if named else cash[0].text
    change = (amount_of(given) or Decimal()) - (amount_of(totals[0].text) or Decimal())
    if change < 0:
        return None
    value = f"{re.sub(r'[^$£€₹]', '', totals[0].text)}{change:.2f}"
    paid, total = (x.removesuffix(".00") for x in (given, totals[0].text))
    clause = phrases.CHANGE.format(change=value, cash=paid, total=total)
    lines = lines_of(x.statement for x in (totals[0], *([] if named else cash)))
    return supported(page.scene, clause, lines, value, "ordinary")


def _priced(page: Page) -> dict[Statement, Field]:
    """Each item with its price, which ends its line. Totals are not items."""
    last = {x.statement: x for x in page.fields if x.form in ("amount", "number") and x.label}
    form = "amount" if sum(x.form == "amount" for x in last.values()) > 1 else "number"
    return {
        one: field
        for one, field in last.items()
        if field.form == form
        and len(one.text) - one.text.rfind(field.text) - len(field.text) <= 2
        and sum(page.named(field.label).get(name, 0) for name in _SUMS) < LIKELY
    }


def _group(query: Query) -> list[Statement] | None:
    """The statements under the heading, or with the mark or word, that the question names."""
    page, statements = query.page, query.page.layout.statements
    vector, question = page.intents.vector, query.request.question
    headings = [one for one in statements if page.layout.under(one)]
    named = [one for one in headings if share_asked(one.text, question) >= 0.5]
    if not named and (subject := " ".join(query.request.subject)):
        alike = {one: float(vector(one.text.casefold()) @ vector(subject)) for one in headings}
        named = [one for one in headings if alike[one] == max(alike.values()) > RELATED]
    under = [one for one in statements if one.heading in named]
    marked = [x for x in statements if any(share_asked(note, question) >= 0.5 for note in x.notes)]
    if under or marked:
        return [one for one in under if one in marked] if under and marked else under or marked
    items = _priced(page)
    return [one for one in items if shared_words(query.request.subject, one.text)] or None


def answer_extreme(query: Query, dearest: bool) -> Finding:
    page, group = query.page, _group(query)
    items = [field for one, field in _priced(page).items() if group is None or one in group]
    if len(items) < 2:
        return not_printed(page.scene, "prices")
    prices = {field: amount_of(field.text) or Decimal() for field in items}
    best = [x for x in items if prices[x] == (max if dearest else min)(prices.values())]
    names = phrases.listed([field.label.strip(" .|-") for field in best])
    wording = phrases.DEAREST if dearest else phrases.CHEAPEST
    clause = wording.format(name=names, price=best[0].text)
    every = lines_of(field.statement for field in items)
    finding = supported(page.scene, clause, every, names, "ordinary")
    own = {line.box for line in lines_of(field.statement for field in best)}
    finding = replace(finding, evidence=tuple(x for x in finding.evidence if x.box in own))
    unplaced = group is None and any(not x.endswith("est") for x in query.request.subject)
    return finding.hedged(phrases.OF_EVERYTHING) if unplaced else finding


def answer_list(query: Query) -> Finding | None:
    page, priced, group = query.page, _priced(query.page), _group(query)
    if group is None and not query.request.subject:
        group = list(priced)
    items = [one for one in group or () if one in priced] or group
    if not items:
        return None
    names = [priced[one].label.strip(" .|-") if one in priced else one.text for one in items]
    names = list(dict.fromkeys(names))
    wording = phrases.LISTS if len(names) <= MAX_ITEMS else phrases.LISTS_MORE
    text = phrases.listed(names[:MAX_ITEMS])
    clause = wording.format(items=text, more=len(names) - MAX_ITEMS)
    return supported(page.scene, clause, lines_of(items), text, "ordinary")
