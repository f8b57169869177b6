"""What a letter or a bill is about, in its own words: who from, what it asks, how much, by when."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.selection.passages import is_a_sentence
from model.answering.skills.printed import found_in_print
from model.answering.skills.skill import Skill, asked
from model.answering.text.headline import headline
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import quote, risk_by_form, supported
from model.answering.understanding.requests import request_for
from model.core import phrases
from model.core.answer import Finding, joined_findings
from model.core.layout import Statement
from model.core.scene import joined
from model.core.words import squashed

SUMS_IT_UP = 0.85
"""What this gist is worth, beside other answers."""
IF_NOTHING_BETTER = 0.4
MAX_WORDS, ENOUGH_WORDS = 45, 12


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
    """Its first news, and of the sentences that ask for something, the one with most figures."""

    def figures(sentence: Statement) -> int:
        return sum(x.statement is sentence and x.form in ("date", "amount") for x in page.fields)

    sentences = [
        x for x in page.layout.statements if is_a_sentence(x) and len(x.text.split()) <= MAX_WORDS
    ]
    asking = [x for x in sentences if page.intents.demands(x.text) > LIKELY]
    news = [x for x in sentences if x not in asking][:1]
    return list(page.layout.in_order([*news, *sorted(asking, key=figures, reverse=True)[:1]]))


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


def _fit(query: Query) -> float:
    """Of a page of prose, "what is it for?" and "what's the problem?" ask for much the same."""
    return max(asked("summary")(query), IF_NOTHING_BETTER * (query.request.intent == "purpose"))


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    def ask(question: str) -> Finding:
        request = request_for(query.page.intents, question)
        return found_in_print(models, replace(query, request=request, look=False))

    if found := gist(query.page, ask):
        yield Claim(found, Basis.PRINT, SUMS_IT_UP)


SKILL = Skill(_fit, _propose, Basis.PRINT, stands_in=True)
