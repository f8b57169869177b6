"""Answers from the sides of an object that were seen while it was turned, and says so."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from model.core import phrases
from model.core.answer import RANK, Finding, joined_findings
from model.core.request import KIND_OF, Request
from model.core.scene import Scene
from model.core.words import content_words, squashed

MAX_CONSULTED = 2
"""How many other sides are put to a model, which takes seconds for each."""
_EVERY_SIDE = ("date", "amount", "phone", "web", "code", "quantity", "caution", "duration")
"""One side does not settle these: "may contain nuts" can be on the back."""


def across_sides(
    request: Request, here: Finding, sides: Sequence[Scene], find: Callable[[Scene], Finding]
) -> Finding:
    """`here` is from the side in view. `sides` are the others, and `find` asks one of them."""
    kind = KIND_OF[request.intent]
    if kind in _EVERY_SIDE or request.intent == "barcode":
        return _together([here, *(_elsewhere(find(side)) for side in sides)], request)
    best = here
    for side in _likeliest(request, sides) if kind not in ("seen", "refused") else ():
        if best.status == "answered":
            break
        found = find(side)
        if found.evidence and RANK[found.status] < RANK[best.status]:
            best = _elsewhere(found)
    return best


def _elsewhere(finding: Finding) -> Finding:
    evidence = tuple(replace(one, earlier=True) for one in finding.evidence)
    return replace(
        finding, clause=phrases.OTHER_SIDE.format(clause=finding.clause), evidence=evidence
    )


def _likeliest(request: Request, sides: Sequence[Scene]) -> list[Scene]:
    asked = set(content_words(request.question))

    def promise(side: Scene) -> tuple[int, float]:
        shared = len(asked & set(content_words(side.text)))
        return shared, max((line.page.height for line in side.lines), default=0)

    return sorted(sides, key=promise, reverse=True)[:MAX_CONSULTED]


def _together(findings: list[Finding], request: Request) -> Finding:
    """Each different thing that the sides say. A warning is kept even when it is unclear."""
    given = [finding for finding in findings if finding.status != "declined"]
    if any(finding.status == "answered" for finding in given) and request.wants("caution") < 0.5:
        given = [finding for finding in given if finding.status == "answered"]
    kept: list[Finding] = []
    for finding in sorted(given, key=lambda one: (RANK[one.status], -len(squashed(one.value)))):
        if not any(_repeats(finding, other) for other in kept):
            kept.append(finding)
    return joined_findings(kept or findings[:1])


def _repeats(finding: Finding, other: Finding) -> bool:
    """A line that curves out of sight is read in part."""
    return squashed(finding.value or finding.clause) in squashed(other.value or other.clause)
