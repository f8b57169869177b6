"""From a Scene and what the user said to one reply."""

from collections.abc import Sequence
from dataclasses import replace

from model.answering.document import sentences
from model.answering.models import Models
from model.answering.readers import Query
from model.answering.routing import finding_for
from model.answering.rules import codes, description
from model.answering.sides import across_sides
from model.answering.text.page import Page
from model.answering.text.quoting import dosing_lines, is_disputed, refusal
from model.answering.understanding.requests import MAX_PARTS, understand
from model.core import phrases
from model.core.answer import Answer, Evidence, Finding, as_answer, compose, declined
from model.core.errors import CancelCheck, never_cancelled
from model.core.request import Request
from model.core.scene import Scene, joined
from model.perception.aiming import unusable
from model.perception.layout import layout_of

MAX_QUESTION_LENGTH = 1000


def answer(
    models: Models,
    scene: Scene,
    question: str,
    earlier: str = "",
    check: CancelCheck = never_cancelled,
    described: str = "",
    sides: Sequence[Scene] = (),
) -> Answer:
    """`earlier` is the last question about the same picture, and `described` its description.

    `sides` are other sides of the same object, which were seen before.
    """
    too_long, intents = len(question) > MAX_QUESTION_LENGTH, models.intents
    requests = [] if too_long else understand(intents, question, earlier[:MAX_QUESTION_LENGTH])
    if too_long or len(requests) > MAX_PARTS:
        return compose([(question, declined(phrases.TOO_MANY_QUESTIONS))])
    pages = {side: Page(side, intents) for side in (scene, *sides)}

    def anywhere(request: Request) -> Finding:
        def on(side: Scene) -> Finding:
            return finding_for(
                models, Query(pages[side], request, check, described * (side is scene))
            )

        return across_sides(request, on(scene), sides, on)

    return compose([(one.question, anywhere(one)) for one in requests])


def describe(models: Models, scene: Scene, check: CancelCheck = never_cancelled) -> Answer:
    if code := codes.only_a_code(scene):
        return as_answer(code)
    if problem := unusable(scene):
        return as_answer(declined(phrases.FLAWS[problem], "quality"))
    finding = description.describe(Page(scene, models.intents), models.vlm, check)
    return as_answer(codes.with_code_named(scene, finding))


def page_text(scene: Scene) -> str:
    """Everything that was read, a row to a line, and one column after another."""
    return "\n".join(map(joined, layout_of(scene).rows))


def read_all(scene: Scene) -> Answer:
    if not scene.lines:
        return as_answer(codes.only_a_code(scene) or refusal(scene, phrases.NO_TEXT))
    layout, text = layout_of(scene), page_text(scene)
    evidence = tuple(Evidence.of(line) for row in layout.rows for line in row)
    answer = Answer(text, "answered", "ocr", evidence, value=text, sentences=sentences(layout))
    if not is_disputed(dosing_lines(scene), "medicine") and not is_disputed(
        scene.lines, "ordinary"
    ):
        return answer
    hedged = answer.introduced(lambda text: phrases.UNSURE_NUMBERS.format(text=text))
    return replace(hedged, status="unsure")
