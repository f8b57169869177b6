"""What belongs to a dose or a warning.

Print next to a caution is in its quotation unless it is clearly something else.
"""

import re
from itertools import groupby, takewhile

from model.answering.text.bands import band_printed
from model.answering.text.doses import FORBIDS, HOW_OFTEN, QUANTITY
from model.answering.text.packs import names_a_medicine, packs_of
from model.answering.text.page import LIKELY, Page
from model.core.layout import Statement, Statements
from model.core.words import pattern

CAUTIONS = ("dose", "warning", "allergen")
UNLIKELY = 0.15
TITLE = 1.3
"""Type this many times larger is a title."""
ITEM_WORDS = 3
"""So few words, with no full stop, are an item of a list, and mean nothing without its heading."""
_RECORDS = ("expiry", "made", "batch", "count", "reference", "size", "phone", "serial")
_SECTIONS = ("storage", "ingredients", "nutrient")
_PRICED = re.compile(r"\d[.,]\d\d$")
"""Such a line is an item of its own, such as the next dish."""
_STORED = pattern(r"\b(?:reach|sight)\b")


def _is_record(page: Page, one: Statement) -> bool:
    """A label and its value, such as a batch number."""
    fields = [field for field in page.fields if field.statement is one]
    named = (sum(page.named(field.label).get(x, 0) for x in _RECORDS) for field in fields)
    return (
        bool(fields) and len(one.text.split()) <= 6 and min(named) > 0.8 and not page.is_dose(one)
    )


def _is_apart(page: Page, one: Statement) -> bool:
    """Clearly no part of a caution."""
    if page.is_dose(one) or (band_printed(one.text) and not _STORED.search(one.text)):
        return False
    return _is_record(page, one) or page.role(one, *CAUTIONS) < UNLIKELY


def _leads_in(page: Page, one: Statement, first: Statement) -> bool:
    if one is first.heading and one.text.endswith(":"):
        return True
    title = one.lines[0].page.height > TITLE * first.lines[0].page.height
    near = one.paragraph == first.paragraph and not title
    named = page.role(one, "medicine", "shop", "address", "addressee") > LIKELY
    return not (_is_record(page, one) or named) if near else not _is_apart(page, one)


def directions(page: Page, among: Statements) -> Statements:
    """Every dose, with the rest of its paragraph and each later one that may bear on it.

    From anywhere else on the label comes whatever says how often, or who must not take it.
    """
    found = [one for one in among if _bears_from_afar(page, one)]
    for whole_panel in page.layout.panels:
        panel = [one for one in whole_panel if one in among]
        first = next(filter(page.is_dose, panel), None)
        if first is None:
            continue
        start = panel.index(first)
        lead = takewhile(lambda x: _leads_in(page, x, first), panel[:start][::-1])  # noqa: B023
        found += [x for x in lead if x.paragraph == first.paragraph or len(x.text.split()) < 12]
        for _, group in groupby(panel[start:], lambda one: one.paragraph):
            paragraph = [one for one in group if not _is_record(page, one)]
            bearing = [x for x in paragraph if not _is_apart(page, x) and not is_about_storage(x)]
            if any(map(page.is_dose, paragraph)):
                found += [x for x in paragraph if page.role(x, *_SECTIONS) < 0.9 or x in bearing]
            elif bearing:
                found += paragraph
    notes = {note for one in found for note in one.notes}
    found += [
        x for x in page.layout.statements if x.is_footnote and any(n in x.text for n in notes)
    ]
    return page.layout.in_order(found)


def _bears_from_afar(page: Page, one: Statement) -> bool:
    if is_about_storage(one):
        return False
    banded = band_printed(one.text) and (FORBIDS.search(one.text) or QUANTITY.search(one.text))
    timed = HOW_OFTEN.search(one.text) and page.role(one, "dose") > UNLIKELY
    return bool(banded or timed)


def is_about_storage(one: Statement) -> bool:
    """As "Keep out of the reach of children" is. It names children, but not their dose."""
    return bool(_STORED.search(one.text)) and not QUANTITY.search(one.text)


def whole(page: Page, statement: Statement, doses: bool = True) -> Statements:
    """With its heading, and its paragraph as far as a full stop or print of another kind.

    With `doses`, a dose brings all the directions of its medicine, and that medicine's name.
    """
    if doses and page.is_dose(statement):
        pack = next(x for x in packs_of(page, names_a_medicine) if statement in x.statements)
        return page.layout.in_order([*pack.title, *directions(page, pack.statements)])
    if (statement.cells or _PRICED.search(statement.text)) and not doses:
        return (statement,)
    paragraph = page.layout.paragraph_of(statement)
    at, heading = paragraph.index(statement), statement.heading

    def joins(one: Statement) -> bool:
        title = one.lines[0].page.height > TITLE * statement.lines[0].page.height
        field = (
            one.cells
            or re.match(r"[\w ]+:", one.text)
            or _PRICED.search(one.text)
            or _is_record(page, one)
        )
        return not (title or field or page.role(one, *_SECTIONS, "medicine") > LIKELY)

    def is_open(one: Statement) -> bool:
        return not one.text.endswith((".", "!"))

    item = len(statement.text.split()) <= ITEM_WORDS and is_open(statement)
    above = takewhile(
        lambda x: is_open(x) and joins(x) and (item or not _is_apart(page, x)), paragraph[:at][::-1]
    )
    pairs = zip(paragraph[at:], paragraph[at + 1 :], strict=False)
    below = [b for _, b in takewhile(lambda pair: is_open(pair[0]) and joins(pair[1]), pairs)]
    short = heading and len(heading.text.split()) <= 3 and page.role(heading, *CAUTIONS) > LIKELY
    headed = short or (heading and heading.text.endswith(":"))
    under = page.layout.under(statement) if statement.text.endswith(":") else ()
    around = [*above, statement, *below, *under, *([heading] if heading and headed else [])]
    return page.layout.in_order(around)
