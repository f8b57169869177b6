"""From a Scene and what the user said to one reply."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from model.answering import routing
from model.answering.captioning import Known
from model.answering.document import bound, read_all, read_page
from model.answering.models import Models
from model.answering.paging import across_pages, on_page
from model.answering.picking import another
from model.answering.readers import Query
from model.answering.routing import finding_for
from model.answering.rules import codes
from model.answering.sides import across_sides
from model.answering.summing import asked_again, asks_to_sum_up, together
from model.answering.text.page import Page
from model.answering.text.quoting import is_broken
from model.answering.understanding.requests import CLEAR, MAX_PARTS, in_view_of, understand
from model.core import phrases
from model.core.answer import (
    RANK,
    Answer,
    Finding,
    as_answer,
    compose,
    declined,
    joined_findings,
)
from model.core.errors import CancelCheck, never_cancelled
from model.core.memory_orders import parse_order
from model.core.page_names import page_named_in
from model.core.request import Request
from model.core.scene import Scene
from model.perception.aiming import unusable
from model.perception.pages import Pages
from model.perception.perceiver import inputs_of, looked_closer

MAX_QUESTION_LENGTH = 1000
MANY_LINES, CLEARLY_READ = 60, 0.98


def answer(
    models: Models,
    scene: Scene,
    question: str,
    earlier: str = "",
    check: CancelCheck = never_cancelled,
    described: str = "",
    sides: Sequence[Scene] = (),
    pages: Pages | None = None,
    asked: Sequence[str] = (),
) -> Answer:
    """`earlier` is the last question about the same picture, and `described` its description.

    `sides` are other sides of the same object, which were seen before. With `pages`, the Scene is
    the current one of them. `asked` are the questions so far about this thing, to be summed up.
    """
    known = Known(Page(scene, models.intents), check, described, asked)
    reply = _answer(models, known, question, earlier, sides, pages)
    return replace(reply, inputs=inputs_of(models, scene))


def _answer(
    models: Models,
    known: Known,
    question: str,
    earlier: str,
    sides: Sequence[Scene],
    pages: Pages | None,
) -> Answer:
    scene, check = known.page.scene, known.check
    if len(question) > MAX_QUESTION_LENGTH:
        return compose([(question, declined(phrases.TOO_MANY_QUESTIONS))])
    intents, memory = models.intents, models.memory
    page_of = cache(lambda side: known.page if side is scene else Page(side, intents))
    if order := parse_order(question):
        return compose([(question, memory.obey(order, page_of(scene), check))])
    memory.last_named = ""
    if memory.is_asked_about(question) and (
        name := memory.name_of(page_of(scene), check, question)
    ):
        return compose([(question, name)])
    pages = pages if pages and len(pages) > 1 else None
    named, asked = page_named_in(question) if pages else (None, question)
    number = pages.index_of(named) if pages and named is not None else None
    if named is not None and number is None:
        return compose([(question, declined(phrases.NO_SUCH_PAGE))])
    asked = asked if re.search(r"\w", asked) else "Read it"
    summing = bool(known.asked) and asks_to_sum_up(asked)
    requests = understand(intents, asked, earlier[:MAX_QUESTION_LENGTH])
    if len(requests) > MAX_PARTS:
        return compose([(question, declined(phrases.TOO_MANY_QUESTIONS))])
    wants = requests[0].chance("everything", *["read"] * (number is not None))
    if len(requests) == 1 and wants > CLEAR and not summing:
        numbers = range(len(pages or ())) if number is None else [number]
        return bound(read_page(pages, n, check) for n in numbers) if pages else read_all(scene)

    before = () if summing else known.asked

    def on(request: Request, side: Scene, look: bool = True) -> Finding:
        described = known.described if side is scene else ""
        query = Query(page_of(side), request, check, described, before, pages is not None)
        finding = finding_for(models, query, look)
        if (
            look
            and _is_worth_a_closer_look(request, side, finding)
            and (closer := looked_closer(models, side, check)) is not side
        ):
            again = finding_for(models, replace(query, page=page_of(closer)), False)
            finding = min(finding, again, key=lambda one: (RANK[one.status], -one.chance))
        if request.pick:
            seen = replace(query, request=in_view_of(query.page, request))
            return another(models, seen, request.pick, finding)
        if request.chance("identify", "product", "medicine") > CLEAR and not request.subject:
            return _with_its_name(models, query.page, finding, check)
        return finding

    def anywhere(request: Request) -> Finding:
        if pages is None:
            return across_sides(request, on(request, scene), sides, partial(on, request))
        if number is None:
            return across_pages(request, pages, partial(on, request), check)
        return on_page(number, on(request, pages.scene(number, check)))

    if not summing:
        return together(models, known, [(one, anywhere(one)) for one in requests])
    found = [(one, anywhere(one)) for one in asked_again(intents, known.asked)]
    if found := [pair for pair in found if pair[1].status != "declined"]:
        return together(models, known._replace(asked=()), found)
    return compose([(question, declined(phrases.NOTHING_TO_SUM_UP))])


def _is_worth_a_closer_look(request: Request, scene: Scene, finding: Finding) -> bool:
    """Dates and batches are stamped in dots, which a first look can miss or read in part."""
    stamped = request.chance("expiry", "made", "expired", "time_left", "batch") > 0.5
    clear = [x.confidence > CLEARLY_READ and not is_broken(x.text) for x in finding.evidence]
    settled = finding.status == "answered" or (bool(clear) and all(clear))
    hopeless = scene.exact or scene.quality.flaw in ("dark", "blank", "crowded")
    return stamped and len(scene.lines) < MANY_LINES and not (settled or hopeless)


def _with_its_name(models: Models, page: Page, finding: Finding, check: CancelCheck) -> Finding:
    known = models.memory.name_of(page, check)
    return (
        joined_findings([known, *[finding] * (finding.status != "declined")]) if known else finding
    )


def describe(models: Models, scene: Scene, check: CancelCheck = never_cancelled) -> Answer:
    models.memory.last_named = ""
    if code := codes.only_a_code(scene):
        return as_answer(code)
    if problem := unusable(scene):
        return as_answer(declined(phrases.FLAWS[problem], "quality"))
    page = Page(scene, models.intents)
    finding = _with_its_name(models, page, routing.described(models, page, check), check)
    reply = as_answer(codes.with_code_named(scene, finding))
    return replace(reply, inputs=inputs_of(models, scene))
