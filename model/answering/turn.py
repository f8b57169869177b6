"""From a Scene and what the user said to one reply: its requests, pages and sides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from model.answering.models import Models
from model.answering.pages.document import bound, read_all, read_page
from model.answering.pages.paging import across_pages, on_page, pages_to_give
from model.answering.pages.sides import across_sides
from model.answering.picking import another
from model.answering.pipeline import finding_for
from model.answering.policy import POLICY, Basis
from model.answering.query import CAUTIONS, Query
from model.answering.skills import codes, language, leader
from model.answering.summing import together
from model.answering.text.page import Page
from model.answering.text.quoting import is_broken
from model.answering.understanding.requests import (
    CLEAR,
    MAX_PARTS,
    as_one,
    in_view_of,
    understand,
)
from model.answering.understanding.summing_up import asked_again, asks_to_sum_up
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
from model.core.history import History
from model.core.memory_orders import parse_order
from model.core.page_names import page_named_in
from model.core.request import STAMPED, Request
from model.core.scene import Scene
from model.perception.aiming import unusable
from model.perception.pages import Pages
from model.perception.perceiver import inputs_of, looked_closer, may_hold_more

MAX_QUESTION_LENGTH = 1000
CLEARLY_READ = 0.98
PAGE_HEADING = 16
"""Characters, for the words that say which page some print is from."""
_NO_TALK = History()
_WHAT_IS_IT = Request("What is this?", {"identify": 1.0}, said="Say in a few words what this is.")
_APART = (*CAUTIONS, *"expired time_left barcode change sum cheapest dearest".split())
"""Code answers these, so they are not put to a leading model together with another question."""


class View(NamedTuple):
    """All that a question can be about."""

    scene: Scene
    sides: Sequence[Scene] = ()
    """Other sides of the same object, which were seen before."""
    pages: Pages | None = None
    """The Scene is the current one of these."""


def answer(
    models: Models,
    view: View | Scene,
    question: str,
    history: History = _NO_TALK,
    check: CancelCheck = never_cancelled,
    tell: Callable[[Answer], None] = lambda _: None,
) -> Answer:
    """`tell` is given the reply so far, whenever a sentence is ready and more is coming."""
    view = View(view) if isinstance(view, Scene) else view
    reply = _Turn(models, view, history, check, tell).reply(question)
    return replace(reply, inputs=inputs_of(models, view.scene))


def describe(models: Models, scene: Scene, check: CancelCheck = never_cancelled) -> Answer:
    models.memory.last_named = ""
    if code := codes.only_a_code(scene):
        return as_answer(code)
    if problem := unusable(scene):
        return as_answer(declined(phrases.FLAWS[problem], "quality"))
    query = Query(Page(scene, models.intents), _WHAT_IS_IT, check, lead=models.leads)
    finding = language.with_foreign_print_named(scene, finding_for(models, query))
    reply = as_answer(codes.with_code_named(scene, _with_its_name(models, query, finding)))
    return replace(reply, inputs=inputs_of(models, scene))


class _Turn:
    def __init__(
        self,
        models: Models,
        view: View,
        history: History,
        check: CancelCheck,
        tell: Callable[[Answer], None],
    ) -> None:
        self._models, self._view, self._history, self._check = models, view, history, check
        self._tell = lambda finding: tell(as_answer(finding))
        self._pages = view.pages if view.pages and len(view.pages) > 1 else None
        self._page_of = cache(lambda scene: Page(scene, models.intents))

    def reply(self, said: str) -> Answer:
        if len(said) > MAX_QUESTION_LENGTH:
            return compose([(said, declined(phrases.TOO_MANY_QUESTIONS))])
        if remembered := self._from_memory(said):
            return compose([(said, remembered)])
        if self._history.exchanges and asks_to_sum_up(said):
            return self._summed_up(said)
        pages = self._pages
        named, asked = page_named_in(said) if pages else (None, said)
        index = pages.index_of(named) if pages and named is not None else None
        if named is not None and index is None:
            return compose([(said, declined(phrases.NO_SUCH_PAGE))])
        asked = asked if re.search(r"\w", asked) else "Read it"
        earlier = [x[:MAX_QUESTION_LENGTH] for x in self._history.questions]
        requests = understand(self._models.intents, asked, earlier)
        if len(requests) > MAX_PARTS:
            return compose([(said, declined(phrases.TOO_MANY_QUESTIONS))])
        wants_all = requests[0].chance("everything", *["read"] * (index is not None)) > CLEAR
        if wants_all and len(requests) == 1:
            return self._read(index)
        apart = [x for x in requests if not self._is_for_the_leader(x)]
        led = self._led(asked, [x for x in requests if x not in apart], index, alone=not apart)
        found = [(x, self._anywhere(x, index)) for x in (apart if led else requests)]
        return together(self._models, self._query(requests[0]), [*led, *found])

    def _from_memory(self, said: str) -> Finding | None:
        memory, page = self._models.memory, self._page_of(self._view.scene)
        if order := parse_order(said):
            return memory.obey(order, page, self._check)
        memory.last_named = ""
        return memory.name_of(page, self._check, said) if memory.is_asked_about(said) else None

    def _read(self, index: int | None) -> Answer:
        if not (pages := self._pages):
            return read_all(self._view.scene)
        indexes = range(len(pages)) if index is None else [index]
        return bound(read_page(pages, n, self._check) for n in indexes)

    def _summed_up(self, said: str) -> Answer:
        requests = asked_again(self._models.intents, self._history)
        self._history = replace(self._history, exchanges=())
        found = [(x, self._anywhere(x, None, lead=self._models.leads)) for x in requests]
        if found := [pair for pair in found if pair[1].status != "declined"]:
            return together(self._models, self._query(requests[0]), found)
        return compose([(said, declined(phrases.NOTHING_TO_SUM_UP))])

    def _query(self, request: Request, scene: Scene | None = None) -> Query:
        """Only the side in view has been described."""
        here = scene is None or scene is self._view.scene
        history = self._history if here else replace(self._history, description="")
        page = self._page_of(scene or self._view.scene)
        return Query(page, request, self._check, history, one_of_many=bool(self._pages))

    def _is_for_the_leader(self, request: Request) -> bool:
        if not self._models.leads or request.intent in _APART:
            return False
        query = self._query(in_view_of(self._page_of(self._view.scene), request))
        return Basis.OWN_WORDS in POLICY[query.risk].heard

    def _led(
        self, said: str, requests: list[Request], index: int | None, alone: bool
    ) -> list[tuple[Request, Finding]]:
        """The model hears these as one, in the user's words. Empty if they must be asked apart."""
        if not requests:
            return []
        request, pages = as_one(requests), self._pages
        query = replace(self._query(request), lead=True, utterance=said if alone else "")
        named = _asks_what_it_is(request) and self._models.memory.name_of(query.page, self._check)
        if alone and not (self._view.sides or named):  # or other words would have to come first
            query = replace(query, tell=self._tell)
        given = self._pages_given(request, pages, index) if pages else {}
        page = next(iter(given.values()), query.page)
        finding = self._finding(replace(query, page=page, pages=dict(sorted(given.items()))))
        if (pages or requests[1:]) and (finding.source != "vlm" or not self._models.leads):
            return []
        if pages and index is None and len(given) < len(pages):
            if finding.status == "declined":
                return []
            read = phrases.listed([str(n + 1) for n in sorted(given)])
            finding = finding.followed_by(phrases.ONLY_PAGES.format(pages=read))
        return [
            (request, across_sides(request, finding, self._view.sides, partial(self._on, request)))
        ]

    def _pages_given(self, request: Request, pages: Pages, index: int | None) -> dict[int, Page]:
        """The likeliest first, and as many as fit whole."""
        given, room = dict[int, Page](), leader.MAX_PRINT
        for n in pages_to_give(request, pages, index, self._check):
            page = self._page_of(pages.scene(n, self._check))
            if (room := room - len(leader.laid_out(page)) - PAGE_HEADING) < 0 and given:
                break
            given[n] = page
        return given

    def _anywhere(self, request: Request, index: int | None, lead: bool = False) -> Finding:
        on, pages = partial(self._on, request), self._pages
        if pages is None:
            lead = lead or (self._models.leads and request.intent in _APART)
            here = self._finding(replace(self._query(request), lead=lead))
            return across_sides(request, here, self._view.sides, on)
        if index is None:
            return across_pages(request, pages, on, self._check)
        return on_page(index, on(pages.scene(index, self._check)))

    def _on(self, request: Request, scene: Scene, look: bool = True) -> Finding:
        return self._finding(replace(self._query(request, scene), look=look))

    def _finding(self, query: Query) -> Finding:
        models, request, scene = self._models, query.request, query.page.scene
        finding = finding_for(models, query)
        led = query.lead and finding.source == "vlm"
        if query.look and not led and _is_worth_a_closer_look(request, scene, finding):
            closer = looked_closer(models, scene, self._check)
            again = replace(query, page=self._page_of(closer), look=False, lead=False)
            both = [finding, *([finding_for(models, again)] if closer is not scene else [])]
            finding = min(both, key=lambda one: (RANK[one.status], -one.chance))
        if scene.in_full and (finding.status == "declined" or query.risk in ("caution", "grave")):
            finding = finding.followed_by(phrases.SOME_STRUCK_OUT)
        if (
            finding.evidence
            and _may_void(scene.watermark)
            and scene.watermark not in finding.clause
        ):
            finding = finding.followed_by(phrases.STAMPED.format(text=scene.watermark))
        if request.pick and not led and request.intent != "task":
            seen = replace(query, request=in_view_of(query.page, request))
            return another(models, seen, request.pick, finding)
        return _with_its_name(models, query, finding) if _asks_what_it_is(request) else finding


def _may_void(watermark: str) -> bool:
    """A stamp of a word or two, such as "CANCELLED" or "PAID", bears on all of the page."""
    return 0 < len(watermark.split()) <= 2


def _asks_what_it_is(request: Request) -> bool:
    return request.chance("identify", "product", "medicine") > CLEAR and not request.subject


def _is_worth_a_closer_look(request: Request, scene: Scene, finding: Finding) -> bool:
    """Dates and batches are stamped in dots, which a first look can miss or read in part.

    It can also miss a figure that the VLM has seen, such as one on a display.
    """
    stamped = request.chance(*STAMPED) > 0.5
    clear = [x.confidence > CLEARLY_READ and not is_broken(x.text) for x in finding.evidence]
    settled = finding.status == "answered" or (bool(clear) and all(clear))
    only_seen = finding.source == "vlm" and not finding.evidence and re.search(r"\d", finding.value)
    return bool(stamped or only_seen) and not settled and may_hold_more(scene)


def _with_its_name(models: Models, query: Query, finding: Finding) -> Finding:
    known = models.memory.name_of(query.page, query.check)
    return (
        joined_findings([known, *[finding] * (finding.status != "declined")]) if known else finding
    )
