"""From a Scene and what the user said to one grounded reply."""

from dataclasses import replace

from model import phrases
from model.answer import Answer, Evidence, Finding, cannot_read, compose, declined
from model.errors import Checkpoint, ModelError, carry_on
from model.grounding import description, medicine, open_questions, places
from model.grounding.allergens import answer_contains
from model.grounding.amounts import answer_amount
from model.grounding.consulting import Consultant
from model.grounding.dates import answer_date
from model.grounding.fields import answer_field
from model.grounding.names import answer_name
from model.models import Models
from model.perception.perceiver import complete_scene
from model.questions.splitting import understand
from model.questions.topics import Request
from model.scene import Scene

MAX_PARTS = 6
MAX_QUESTION_LENGTH = 1000


def answer(
    models: Models, scene: Scene, question: str, earlier: str = "", check: Checkpoint = carry_on
) -> Answer:
    """`earlier` is the last question about the same picture."""
    too_long = len(question) > MAX_QUESTION_LENGTH
    requests = [] if too_long else understand(question, earlier[:MAX_QUESTION_LENGTH])
    if too_long or len(requests) > MAX_PARTS:
        return compose([(question, declined(phrases.TOO_MANY_QUESTIONS))])
    turn = _Turn(models, scene, check)
    return compose([(request.question, turn.find(request)) for request in requests])


def describe(models: Models, scene: Scene, check: Checkpoint = carry_on) -> Answer:
    finding = _Turn(models, scene, check).find(Request("", "identify"))
    return replace(compose([("", finding)]), parts=())


def read_all(scene: Scene) -> Answer:
    if not scene.lines:
        return replace(compose([("", _hopeless(scene) or declined(phrases.NO_TEXT))]), parts=())
    evidence = tuple(map(Evidence.of, scene.lines))
    return Answer(scene.text, "answered", "ocr", evidence, value=scene.text)


def _hopeless(scene: Scene) -> Finding | None:
    flaw = scene.quality.flaw
    return declined(phrases.FLAWS[flaw], "quality") if flaw and not scene.lines else None


class _Turn:
    def __init__(self, models: Models, scene: Scene, check: Checkpoint) -> None:
        self._models, self._scene, self._check = models, scene, check

    def find(self, request: Request) -> Finding:
        self._check()
        if request.topic == "traffic":
            return declined(phrases.NO_TRAFFIC_ADVICE)
        try:
            return _hopeless(self._scene) or self._by_topic(request)
        except ModelError as error:
            return declined(str(error))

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
            case "dose":
                return medicine.answer_dose(scene, f"{request.context} {question}")
            case "open" if medicine.may_ask_for_dose(scene, question):
                return medicine.answer_dose(scene, question)
            case "date":
                finding = answer_date(scene, thing, question)
                may_be_a_time = finding.status == "declined" and thing == "date"
                return (may_be_a_time and open_questions.by_label(scene, question)) or finding
            case "amount":
                return answer_amount(scene, thing, question, lambda: self._hint(question))
            case "field":
                return answer_field(scene, thing, question)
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
