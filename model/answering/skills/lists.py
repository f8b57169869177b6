"""The items under a heading or with a mark, and the cheapest or dearest of them."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked, likeliest
from model.answering.text.matching import share_asked, shared_words
from model.answering.text.prices import priced_items
from model.answering.text.quoting import not_printed
from model.answering.text.values import amount_of
from model.core import phrases
from model.core.layout import Statement, lines_of

MAX_ITEMS = 12
RELATED, AKIN = 0.45, 0.6
COMPARED, LISTED, UNPLACED = 0.97, 0.85, 0.6
"""The chance that each is right. The last is for a comparison among items that were not found."""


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
    marked = [
        x
        for x in statements
        if any(share_asked(note, query.request.said) >= 0.5 for note in x.notes)
    ]
    if under or marked:
        return [one for one in under if one in marked] if under and marked else under or marked
    items = priced_items(page)
    return [one for one in items if shared_words(query.request.subject, one.text)] or None


def _extreme(_: Models, query: Query) -> Iterator[Claim]:
    page, group = query.page, _group(query)
    dearest = query.request.chance("dearest") > query.request.chance("cheapest")
    items = [field for one, field in priced_items(page).items() if group is None or one in group]
    if len(items) < 2:
        yield Claim.of(not_printed(page.scene, "prices"), Basis.PRINT)
        return
    prices = {field: amount_of(field.text) or Decimal() for field in items}
    best = [x for x in items if prices[x] == (max if dearest else min)(prices.values())]
    names = phrases.listed([field.label.strip(" .|-") for field in best])
    wording = phrases.DEAREST if dearest else phrases.CHEAPEST
    clause = wording.format(name=names, price=best[0].text)
    every = lines_of(field.statement for field in items)
    claim = Claim.about(lines_of(field.statement for field in best), clause, names, COMPARED)
    unplaced = group is None and any(not x.endswith("est") for x in query.request.subject)
    draft = claim.draft.hedged(phrases.OF_EVERYTHING) if unplaced else claim.draft
    yield replace(claim, draft=draft, lines=every, chance=UNPLACED if unplaced else COMPARED)


def _listed(_: Models, query: Query) -> Iterator[Claim]:
    priced, group = priced_items(query.page), _group(query)
    if group is None and not query.request.subject:
        group = list(priced)
    items = [one for one in group or () if one in priced] or group
    if not items:
        return
    names = [priced[one].label.strip(" .|-") if one in priced else one.text for one in items]
    names = list(dict.fromkeys(names))
    wording = phrases.LISTS if len(names) <= MAX_ITEMS else phrases.LISTS_MORE
    text = phrases.listed(names[:MAX_ITEMS])
    clause = wording.format(items=text, more=len(names) - MAX_ITEMS)
    for note, akin in _marked_alike(query, items).items():
        more = phrases.listed([priced[x].label.strip(" .|-") for x in akin][:MAX_ITEMS])
        marked = phrases.sentence(phrases.UNDER_MARK.format(note=note, items=more))
        clause = f"{phrases.sentence(clause)} {marked}"
        items = [*items, *akin]
    yield Claim.about(lines_of(items), clause, text, LISTED)


def _marked_alike(query: Query, items: list[Statement]) -> dict[str, list[Statement]]:
    """Other items, under the words of their own mark: the vegan ones, after the vegetarian."""
    vector, shared = query.page.intents.vector, set.intersection(*(set(x.notes) for x in items))
    alike: dict[str, list[Statement]] = {}
    for item in priced_items(query.page) if len({x.heading for x in items}) > 1 else ():
        for note in item.notes if item not in items else ():
            if any(float(vector(note) @ vector(own)) > AKIN for own in shared):
                alike.setdefault(note, []).append(item)
    return alike


EXTREME = Skill(likeliest("cheapest", "dearest"), _extreme, Basis.PRINT, by_code=True)
LIST = Skill(asked("list"), _listed, Basis.PRINT, stands_in=True)
