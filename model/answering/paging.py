"""Answers from the pages of a document, and names the page."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from model.answering.text import allergens
from model.answering.text.doses import DOSE
from model.answering.text.matching import shared_words
from model.core import phrases
from model.core.answer import RANK, Finding, declined, joined_findings
from model.core.errors import CancelCheck
from model.core.request import KIND_OF, Request
from model.core.scene import Scene
from model.core.words import content_words, squashed
from model.perception.pages import Pages

MAX_SCANNED = 40
"""OCR takes seconds a page, so a question about more than this must name its page."""
MAX_ASKED, MAX_SAID = 6, 3
CLOSE = 0.1
"""Pages whose answers' chances are this close are both given."""


def on_page(page: int, finding: Finding) -> Finding:
    """A refusal names no figure."""
    if finding.status == "declined":
        return finding
    clause = phrases.ON_PAGE.format(page=page + 1, clause=finding.clause)
    return replace(
        finding, clause=clause, evidence=tuple(replace(x, page=page + 1) for x in finding.evidence)
    )


def across_pages(
    request: Request, pages: Pages, find: Callable[[Scene, bool], Finding], check: CancelCheck
) -> Finding:
    """`find` asks one page, with or without the VLM."""
    if KIND_OF[request.intent] in ("seen", "refused") or request.intent in ("read", "summary"):
        return on_page(pages.current, find(pages.scene(pages.current, check), True))
    if sum(pages.known_text(page) is None for page in range(len(pages))) > MAX_SCANNED:
        return declined(phrases.NAME_A_PAGE)
    texts = [pages.known_text(n) or pages.scene(n, check).text for n in range(len(pages))]
    promise = _promise(request, texts)
    likeliest = sorted(promise, key=lambda n: (-promise[n], n != pages.current))[:MAX_ASKED]
    found = {page: find(pages.scene(page, check), False) for page in likeliest}

    def merit(page: int) -> tuple[int, int, float]:
        named = shared_words(request.subject, texts[page])
        return (
            found[page].status == "declined",
            -named,
            RANK[found[page].status] - found[page].chance,
        )

    best, *others = sorted(found, key=merit)
    if found[best].status != "answered" and not request.wants("caution") > 0.5:
        found[best] = find(pages.scene(best, check), True)
    said = {squashed(found[best].value): best}
    for page in (page for page in others if found[page].status != "declined"):
        close = merit(page)[:2] == merit(best)[:2] and merit(page)[2] - merit(best)[2] < CLOSE
        if request.wants("caution") > 0.5 or (close and found[page].status == "answered"):
            said.setdefault(squashed(found[page].value), page)
    finding = joined_findings([on_page(n, found[n]) for n in sorted([*said.values()][:MAX_SAID])])
    return finding.followed_by(phrases.MORE_PAGES) if len(said) > MAX_SAID else finding


def _promise(request: Request, texts: list[str]) -> dict[int, float]:
    """A quick guess for each page, in which a word counts for more the fewer pages have it."""
    asked = content_words(f"{request.question} {phrases.THINGS.get(request.intent, ('',))[0]}")
    stems = [{word[:6] for word in content_words(text)} for text in texts]
    spread = Counter(stem for page in stems for stem in page)
    names = allergens.named_in(request.said) if request.intent == "allergen" else []

    def promise(page: int) -> float:
        shared = stems[page].intersection(word[:6] for word in asked)
        caution = request.intent == "dose" and bool(DOSE.search(texts[page]))
        caution = caution or any(allergens.mentions(texts[page], name) for name in names)
        return sum(math.log(1 + len(texts) / spread[x]) for x in shared) + 10 * bool(caution)

    return {page: promise(page) for page in range(len(texts))}
