"""Answers from the pages of a document, and names the page."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from model.answering.query import CAUTIONS
from model.answering.skills.dose import none_is_named
from model.answering.text.allergens import is_filler, is_for_all, named_in
from model.answering.text.matching import shared_words
from model.answering.text.packs import has_name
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
    clause = phrases.ON_PAGE.format(page=page + 1, clause=phrases.continued(finding.clause))
    return replace(
        finding, clause=clause, evidence=tuple(replace(x, page=page + 1) for x in finding.evidence)
    )


def across_pages(
    request: Request, pages: Pages, find: Callable[[Scene, bool], Finding], check: CancelCheck
) -> Finding:
    """`find` asks one page, with or without the VLM."""
    if KIND_OF[request.intent] in ("seen", "refused") or request.intent in ("read", "summary"):
        return on_page(pages.current, find(pages.scene(pages.current, check), True))
    if _is_too_long(pages):
        return declined(phrases.NAME_A_PAGE)
    texts = _texts(pages, check)
    if request.wants("caution") > 0.5 or request.intent in (*CAUTIONS, "task", "sum"):
        return _on_every_page(request, texts, lambda n: find(pages.scene(n, check), False))
    found = {n: find(pages.scene(n, check), False) for n in _likeliest(request, pages, texts)}

    def merit(page: int) -> tuple[int, int, float]:
        named = shared_words(request.subject, texts[page])
        return (
            found[page].status == "declined",
            -named,
            RANK[found[page].status] - found[page].chance,
        )

    best, *others = sorted(found, key=merit)
    if found[best].status != "answered":
        found[best] = find(pages.scene(best, check), True)
    said = {squashed(found[best].value): best}
    for page in (page for page in others if found[page].status != "declined"):
        close = merit(page)[:2] == merit(best)[:2] and merit(page)[2] - merit(best)[2] < CLOSE
        if close and found[page].status == "answered":
            said.setdefault(squashed(found[page].value), page)
    finding = joined_findings([on_page(n, found[n]) for n in sorted([*said.values()][:MAX_SAID])])
    return finding.followed_by(phrases.MORE_PAGES) if len(said) > MAX_SAID else finding


def pages_to_give(
    request: Request, pages: Pages, named: int | None, check: CancelCheck
) -> list[int]:
    """Those whose print a leading model gets. It sees the first of them too."""
    if named is not None or KIND_OF[request.intent] in ("seen", "refused"):
        return [pages.current if named is None else named]
    if request.intent in ("summary", "task") or _is_too_long(pages):
        start = 0 if len(pages) <= MAX_ASKED else pages.current
        return list(range(start, len(pages)))[:MAX_ASKED]
    return _likeliest(request, pages, _texts(pages, check))


def _is_too_long(pages: Pages) -> bool:
    return sum(pages.known_text(page) is None for page in range(len(pages))) > MAX_SCANNED


def _texts(pages: Pages, check: CancelCheck) -> list[str]:
    return [pages.known_text(n) or pages.scene(n, check).text for n in range(len(pages))]


def _likeliest(request: Request, pages: Pages, texts: list[str]) -> list[int]:
    promise = _promise(request, texts)
    return sorted(promise, key=lambda n: (-promise[n], n != pages.current))[:MAX_ASKED]


def _on_every_page(request: Request, texts: list[str], find: Callable[[int], Finding]) -> Finding:
    """Page 1's "no nuts" must not hide page 7's peanuts. The pages that warn come first."""
    found = {page: find(page) for page in range(len(texts))}
    given = {page: one for page, one in found.items() if one.status != "declined"}
    if not given:
        return found[0]
    given = _about_the_thing(request, given, texts)
    if others := none_is_named([on_page(*pair) for pair in given.items()]):
        return others
    alike: dict[tuple[str, str], list[int]] = {}
    for page, one in sorted(given.items(), key=lambda pair: not pair[1].warns):
        alike.setdefault((one.clause if one.warns else one.value, one.status), []).append(page)
    return joined_findings([_on_pages(numbers, given) for numbers in alike.values()])


def _about_the_thing(
    request: Request, found: dict[int, Finding], texts: list[str]
) -> dict[int, Finding]:
    """If the question names some page's medicine or dish, the others go. A precaution stays."""
    words = [x for x in request.subject if not (named_in(x) or is_filler(x))]
    names = [x for x in words if any(has_name(x, one.thing) for one in found.values())]
    names = [x for x in names if not all(has_name(x, texts[page]) for page in found)]
    if not names:
        return found

    def stays(finding: Finding) -> bool:
        general = request.intent != "dose" and is_for_all(finding.value)
        return general or not finding.thing or any(has_name(x, finding.thing) for x in names)

    return {page: finding for page, finding in found.items() if stays(finding)}


def _on_pages(numbers: list[int], found: dict[int, Finding]) -> Finding:
    """Pages that say the same are said once."""
    first, *rest = (on_page(page, found[page]) for page in numbers)
    if not rest:
        return first
    clause, things = found[numbers[0]].clause, [found[page].thing for page in numbers]
    if len(set(things)) > 1:  # the first page's dish does not name them all
        clause = clause.replace(phrases.ABOUT.format(name=things[0], clause=""), "")
    listed = phrases.listed([str(page + 1) for page in numbers])
    evidence = tuple(x for each in (first, *rest) for x in each.evidence)
    return replace(
        first, clause=phrases.ON_PAGES.format(pages=listed, clause=clause), evidence=evidence
    )


def _promise(request: Request, texts: list[str]) -> dict[int, float]:
    """A quick guess for each page, in which a word counts for more the fewer pages have it."""
    asked = content_words(f"{request.question} {phrases.THINGS.get(request.intent, ('',))[0]}")
    stems = [{word[:6] for word in content_words(text)} for text in texts]
    spread = Counter(stem for page in stems for stem in page)

    def promise(page: int) -> float:
        shared = stems[page].intersection(word[:6] for word in asked)
        return sum(math.log(1 + len(texts) / spread[x]) for x in shared)

    return {page: promise(page) for page in range(len(texts))}
