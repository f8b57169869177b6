"""What a letter or a bill is about, in its own words: who from, what it asks, how much, by when."""

from collections.abc import Callable

from model.answering.rules.description import headline
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import quote, risk_by_form, supported
from model.core import phrases
from model.core.answer import Finding, joined_findings
from model.core.layout import Statement
from model.core.scene import joined
from model.core.words import squashed

_DEMANDS = (
    "Please pay the amount due by this date.",
    "Please attend your appointment.",
    "You must complete and return the form.",
    "Please call us to confirm or arrange this.",
    "You are invited to come.",
    "We are writing to tell you that this is changing.",
    "You need to renew this before it ends.",
)
"""A letter's point is the statement that is most like one of these."""
LIKE, MAX_WORDS, ENOUGH_WORDS = 0.3, 35, 12


def gist(page: Page, ask: Callable[[str], Finding]) -> Finding | None:
    """`ask` puts a question to the readers. None if the print is no letter."""
    scene = page.scene
    if len(scene.words) < ENOUGH_WORDS or page.is_medicine:
        return None
    point = _point(page)
    parts = [quote(scene, [x], risk_by_form(scene, x.lines)) for x in point]
    owed = page.labelled("total") or page.labelled("balance")
    due = [
        x for x in page.fields if x.form == "date" and page.named(x.label).get("due", 0) > LIKELY
    ]
    for fields, question in (
        (owed, "What is the total amount due?"),
        (due, "What is the due date?"),
    ):
        if fields and not _is_said(fields, parts) and (found := ask(question)).evidence:
            parts.append(found)
    if not parts:
        return None
    if lines := headline(scene) if not _is_a_title(page, point) else ():
        name = joined(lines)
        parts.insert(0, supported(scene, phrases.HEADED.format(name=name), lines, name, "ordinary"))
    elif (sender := ask("Who is this letter from?")).evidence:
        parts.insert(0, sender)
    return joined_findings(parts)


def _point(page: Page) -> list[Statement]:
    vector = page.intents.vector

    def demand(one: Statement) -> float:
        fields = sum(x.statement is one and x.form in ("date", "amount") for x in page.fields)
        return max(float(vector(one.text) @ vector(x)) for x in _DEMANDS) + 0.08 * min(fields, 2)

    sentences = [
        x for x in page.layout.statements if 4 <= len(x.text.split()) <= MAX_WORDS and not x.cells
    ]
    best = max(sentences, key=demand, default=None)
    return [best] if best and demand(best) > LIKE else []


def _is_said(fields: list[Field], parts: list[Finding]) -> bool:
    return all(any(squashed(field.text) in squashed(x.clause) for x in parts) for field in fields)


def _is_a_title(page: Page, point: list[Statement]) -> bool:
    """The largest print is not a name, but a sentence or the reader's own name."""
    lines = headline(page.scene)
    holding = page.layout.holding(lines)
    return (
        not lines
        or bool(set(holding) & set(point))
        or len(joined(lines).split()) > 7
        or _is_addressed(page, lines[0].text)
    )


def _is_addressed(page: Page, text: str) -> bool:
    return page.intents.printed(text)["addressee"] > LIKELY
