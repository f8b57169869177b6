"""The topics whose answers are told by a printed label or unit, each sent to its rule."""

from collections.abc import Callable

from model.answer import Finding
from model.grounding import open_questions
from model.grounding.amounts import answer_amount
from model.grounding.dates import answer_date
from model.grounding.fields import answer_field
from model.grounding.medicine import answer_dose
from model.questions.topics import Request
from model.scene import Scene

LABELLED_TOPICS = ("dose", "date", "amount", "field")


def answer_by_label(scene: Scene, request: Request, hint: Callable[[], str]) -> Finding:
    """`hint` is a model's choice, asked for only when there are rival amounts."""
    question, thing = request.question, request.thing
    match request.topic:
        case "dose":
            return answer_dose(scene, f"{request.context} {question}")
        case "date":
            finding = answer_date(scene, thing, question, request.context)
            may_be_a_time = finding.status == "declined" and thing == "date"
            return (may_be_a_time and open_questions.by_label(scene, question)) or finding
        case "amount":
            return answer_amount(scene, thing, question, hint)
        case _:
            return answer_field(scene, thing, question)
