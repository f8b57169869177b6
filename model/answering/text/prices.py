"""The items of a menu, a receipt or a statement, with their prices."""

from model.answering.text.page import LIKELY, Field, Page
from model.core.layout import Statement
from model.core.request import KINDS

_SUMS = [name for name in KINDS["amount"].split() if name != "price"]


def priced_items(page: Page) -> dict[Statement, Field]:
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


def amounts_moved(page: Page) -> dict[Statement, Field]:
    """The same, for rows that may end in a running balance. That is not what the row cost."""
    moved = priced_items(page)
    for statement in page.layout.statements:
        amounts = [x for x in page.fields if x.statement is statement and x.form == "amount"]
        own = [x for x in amounts if page.named(x.column).get("balance", 0) < LIKELY]
        if len(own) < len(amounts):
            moved.pop(statement, None)
            moved |= {statement: own[-1]} if own else {}
    return moved
