"""From a Scene and what the user said to one grounded reply."""

from collections.abc import Sequence
from dataclasses import replace

from model import phrases
from model.answer import Answer, Evidence, Finding, alone, cannot_read, compose, declined
from model.captioner.caption import Clause
from model.document import sentences
from model.errors import Checkpoint, ModelError, carry_on
from model.grounding import codes, colours, description, medicine, open_questions, places
from model.grounding.allergens import answer_contains
from model.grounding.consulting import Consultant
from model.grounding.copied import ground_clause, initial_caption
from model.grounding.labels import LABELLED_TOPICS, answer_by_label
from model.grounding.names import answer_name
from model.grounding.sides import across_sides
from model.grounding.vetting import is_disputed, vetted
from model.models import Models
from model.perception.aiming import unusable
from model.perception.layout import layout_of
from model.perception.perceiver import complete_scene
from model.questions.splitting import understand
from model.questions.topics import Request
from model.scene import Scene, joined

MAX_PARTS = 6
MAX_QUESTION_LENGTH = 1000
_ABOUT_PRINT = (*LABELLED_TOPICS, "name", "open", "yes-no")
"""The topics that are put to the captioner. The rest have fixed rules, whichever model answers."""


def answer(
    models: Models,
    scene: Scene,
    question: str,
    earlier: str = "",
    check: Checkpoint = carry_on,
    described: str = "",
    sides: Sequence[Scene] = (),
) -> Answer:
    """`earlier` is the last question about the same picture, and `described` its description.

    `sides` are other sides of the same object, which were seen before.
    """
    too_long = len(question) > MAX_QUESTION_LENGTH
    requests = [] if too_long else understand(question, earlier[:MAX_QUESTION_LENGTH])
    if too_long or len(requests) > MAX_PARTS:
        return compose([(question, declined(phrases.TOO_MANY_QUESTIONS))])
    for side in (scene, *sides):
        requests = [_in_view_of(side, one) for one in requests]
    turn = _Turn(models, scene, check)
    clauses = turn.caption([one for one in requests if one.topic in _ABOUT_PRINT], described)

    def find(request: Request) -> Finding:
        here = turn.find(request, clauses.get(request))
        return across_sides(request, here, sides, lambda x: _Turn(models, x, check).ask(request))

    return compose([(one.question, find(one)) for one in requests])


def describe(models: Models, scene: Scene, check: Checkpoint = carry_on) -> Answer:
    if code := codes.only_a_code(scene):
        return alone(code)
    if problem := unusable(scene):
        return alone(declined(phrases.FLAWS[problem], "quality"))
    finding = _Turn(models, scene, check).find(Request("", "identify"))
    return alone(codes.with_code_named(scene, finding))


def page_text(scene: Scene) -> str:
    """Everything that was read, a row to a line, and one column after another."""
    return "\n".join(map(joined, layout_of(scene).rows))


def read_all(scene: Scene) -> Answer:
    if not scene.lines:
        return alone(codes.only_a_code(scene) or _hopeless(scene) or declined(phrases.NO_TEXT))
    layout, text = layout_of(scene), page_text(scene)
    evidence = tuple(Evidence.of(line) for row in layout.rows for line in row)
    answer = Answer(text, "answered", "ocr", evidence, value=text, sentences=sentences(layout))
    if not is_disputed(scene, scene.lines):
        return answer
    hedged = answer.introduced(lambda text: phrases.UNSURE_NUMBER.format(clause=text))
    return replace(hedged, status="unsure")


def _in_view_of(scene: Scene, request: Request) -> Request:
    """On a medicine, a vague question about amounts is taken to be about the dose."""
    vague = request.topic == "open" and medicine.may_ask_for_dose(scene, request.question)
    return replace(request, topic="dose", thing="dose") if vague else request


def _hopeless(scene: Scene) -> Finding | None:
    flaw = scene.quality.flaw
    return declined(phrases.FLAWS[flaw], "quality") if flaw and not scene.lines else None


class _Turn:
    def __init__(self, models: Models, scene: Scene, check: Checkpoint) -> None:
        self._models, self._scene, self._check = models, scene, check

    def caption(self, requests: list[Request], described: str) -> dict[Request, Clause]:
        scene = self._scene
        captioner = self._models.captioner if requests and scene.lines else None
        if captioner is None:
            return {}
        initial = initial_caption(scene, described)
        groups = [requests] if captioner.config.clauses else [[one] for one in requests]
        captions = (
            captioner.caption(scene, [one.question for one in group], initial, check=self._check)
            for group in groups
        )
        return dict(zip(requests, (x for one in captions for x in one.clauses), strict=True))

    def ask(self, request: Request) -> Finding:
        clauses = self.caption([request] if request.topic in _ABOUT_PRINT else [], "")
        return self.find(request, clauses.get(request))

    def find(self, request: Request, clause: Clause | None = None) -> Finding:
        self._check()
        if request.topic == "traffic":
            return declined(phrases.NO_TRAFFIC_ADVICE)
        try:
            finding = (
                self._measured(request)
                or _hopeless(self._scene)
                or self._copied(request, clause)
                or self._by_topic(request)
            )
        except ModelError as error:
            return declined(str(error))
        return vetted(self._scene, finding, request.topic)

    def _measured(self, request: Request) -> Finding | None:
        """What the pixels tell with no model, even in a picture too poor for one."""
        scene, question = self._scene, request.question
        match request.topic:
            case "light":
                return colours.answer_light(scene, question)
            case "barcode":
                return codes.answer_code(scene, question)
            case "identify":
                return codes.only_a_code(scene)
            case "open" if colours.is_asked(question) and (
                colours.fills_the_view(scene, question)
                or (colours.names_nothing(question) and self._models.vlm is None)
            ):
                return colours.answer_colour(scene)
        return None

    def _copied(self, request: Request, clause: Clause | None) -> Finding | None:
        only = self._models.choice.answerer == "captioner"
        finding = ground_clause(self._scene, request, clause, only) if clause else None
        if finding or not only or request.topic not in _ABOUT_PRINT:
            return finding
        if self._models.captioner is None:
            raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["captioner"]))
        passed = cannot_read(request.thing) if request.thing else declined(phrases.CANNOT_TELL)
        return passed.by("captioner")

    def _vlm(self) -> Consultant:
        if self._models.vlm is None:
            raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["vlm"]))
        return Consultant(self._models.vlm, self._scene, self._check)

    def _with_objects(self) -> Scene:
        if self._scene.objects is None and self._models.detector is None:
            raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["detector"]))
        self._scene = complete_scene(self._models, self._scene, self._check)
        return self._scene

    def _by_topic(self, request: Request) -> Finding:
        scene, question, thing = self._scene, request.question, request.thing
        match request.topic:
            case "safety":
                return medicine.answer_safety(scene, question, request.context)
            case "pill" if not medicine.has_label(scene):
                return declined(phrases.NO_LOOSE_PILLS)
            case "pill" if medicine.asks_only_its_name(question):
                return description.name_medicine(scene)
            case "contains":
                return answer_contains(scene, question, request.context)
            case topic if topic in LABELLED_TOPICS:
                return answer_by_label(scene, request, lambda: self._hint(question))
            case "distance":
                return declined(phrases.NO_DISTANCES)
            case "closest":
                return places.answer_closest(self._with_objects(), question)
            case "where":
                return places.answer_where(self._with_objects(), question)
            case "read":
                return description.read_aloud(scene)
            case "name" if not scene.lines:
                return cannot_read(thing)
            case "name":
                return answer_name(scene, thing, question, self._vlm())
            case "identify":
                return description.describe(scene, self._vlm() if self._models.vlm else None)
            case "yes-no":
                return open_questions.answer_yes_no(scene, question, self._vlm())
            case _:
                return open_questions.answer_open(scene, question, self._vlm())

    def _hint(self, question: str) -> str:
        return self._vlm().with_text(question).text if self._models.vlm else ""
