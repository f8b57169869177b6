"""One caption for several answers: to questions that came together, or to "sum it up"."""

from collections.abc import Sequence

from model.answering.captioning import Known, captioned
from model.answering.models import Models
from model.answering.text.intents import IntentModel
from model.answering.understanding.requests import understand
from model.captioner.caption import run_on
from model.core.answer import Answer, Finding, compose
from model.core.memory_orders import parse_order
from model.core.request import Request
from model.core.words import pattern

REMEMBERED = 6
"""How many questions about one thing are summed up."""
_SUM_UP = pattern(
    r"""\bsum(?:\s(?:it|that|this|them|all|of|everything))*\sup\b|\brecap\b
    |\b(?:summari[sz]e|summary\sof)\s(?:all\s)?(?:what|everything|the\sanswers|your\sanswers)\b
    (?!.*\bsays?\b)"""
)


def asks_to_sum_up(text: str) -> bool:
    return bool(_SUM_UP.search(text))


def with_another(asked: Sequence[str], question: str) -> tuple[str, ...]:
    """The questions about a thing, after one more."""
    if asks_to_sum_up(question):
        return tuple(asked)
    return (*(one for one in asked if one != question), question)[-REMEMBERED:]


def asked_again(intents: IntentModel, asked: Sequence[str]) -> list[Request]:
    """Their requests, less those for a whole text and those that were orders."""
    questions = [one for one in asked if not parse_order(one)]
    pairs = zip(["", *questions], questions, strict=False)
    requests = [x for earlier, one in pairs for x in understand(intents, one, earlier)]
    return [one for one in requests if one.intent not in ("everything", "summary", "more")]


def together(models: Models, known: Known, found: Sequence[tuple[Request, Finding]]) -> Answer:
    sure = {one.clause: (request, one) for request, one in found if one.status == "answered"}
    caption = _caption(models, known, list(sure.values())) if len(sure) > 1 else ""
    return compose([(request.question, one) for request, one in found], caption)


def _caption(models: Models, known: Known, sure: list[tuple[Request, Finding]]) -> str:
    """Empty unless each clause points at its own verified answer, and says no more."""
    requests, findings = zip(*sure, strict=True)
    if not all(one.fact and not any(x.earlier or x.page for x in one.evidence) for one in findings):
        return ""
    questions, fields = [x.question for x in requests], [x.intent for x in requests]
    said = []
    for one, finding in zip(captioned(models, known, questions, fields), findings, strict=False):
        same = {line.box for line in one.lines} & {line.box for line in finding.evidence}
        said.append(finding.fact.worded(one.wording) if same else "")
    return run_on(said) if said and all(said) else ""
