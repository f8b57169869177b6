"""One caption for several answers: to questions that came together, or to "sum it up"."""

from collections.abc import Sequence

from model.answering.captioning import captioned
from model.answering.models import Models
from model.answering.query import Query
from model.captioner.caption import run_on
from model.core.answer import Answer, Finding, compose
from model.core.request import EXTRACTOR, Candidate, Request


def together(models: Models, query: Query, found: Sequence[tuple[Request, Finding]]) -> Answer:
    sure = {one.clause: (request, one) for request, one in found if one.status == "answered"}
    caption = _caption(models, query, list(sure.values())) if len(sure) > 1 else ""
    return compose([(request.question, one) for request, one in found], caption)


def _caption(models: Models, query: Query, sure: list[tuple[Request, Finding]]) -> str:
    """Empty unless each clause points at its own verified answer, and says no more."""
    requests, findings = zip(*sure, strict=True)
    if not all(one.fact and not any(x.earlier or x.page for x in one.evidence) for one in findings):
        return ""
    said, hints = [], [[_as_hint(query, finding)] for finding in findings]
    for one, finding in zip(captioned(models, query, requests, hints), findings, strict=False):
        same = {line.box for line in one.lines} & {line.box for line in finding.evidence}
        said.append(finding.fact.worded(one.wording) if same else "")
    return run_on(said) if said and all(said) else ""


def _as_hint(query: Query, finding: Finding) -> Candidate:
    boxes = {line.box for line in finding.evidence}
    lines = tuple(line for line in query.page.scene.lines if line.box in boxes)
    return Candidate(EXTRACTOR, finding.value, finding.chance, lines)
