"""The captioner as a reader, and the check on what its sentence says beside the print."""

from collections.abc import Sequence

from model.answering.models import Models
from model.answering.query import Query
from model.answering.text.page import Page
from model.answering.understanding.summing_up import asked_before
from model.captioner.caption import Clause
from model.captioner.initial import bearer_of, bears, initial_caption, main_objects
from model.core import phrases
from model.core.answer import Wording
from model.core.errors import CancelCheck
from model.core.request import CAPTIONER, Candidate, Request
from model.core.scene import Scene
from model.core.words import is_everyday, word_list
from model.perception.perceiver import complete_scene

GLUE = frozenset('a the it is says saying that with of and marked , "'.split())
"""The words of its own that claim nothing."""
MOST_ECHOED = 3


def perceive_all(models: Models, scene: Scene, check: CancelCheck) -> Scene:
    """With objects, depth and concepts, as far as their models are here. A file's text has none."""
    if scene.exact or not scene.lines or scene.objects is not None:
        return scene
    if scene not in models.completed:
        models.absent()
    return complete_scene(models, scene, check)


def by_captioner(models: Models, query: Query) -> list[Candidate]:
    return captioned(models, query, [query.request])


def captioned(models: Models, query: Query, requests: Sequence[Request]) -> list[Candidate]:
    """One for each clause of one caption, which answers these requests and not the query's own."""
    if models.captioner is None:
        return []
    scene = query.page.scene
    whole = models.completed.get(scene, scene)
    initial = initial_caption(whole, query.history.description)
    questions, earlier = [x.question for x in requests], asked_before(query.history)
    caption = models.captioner.caption(
        whole, questions, initial, check=query.check, earlier=earlier
    )
    found = list[Candidate]()
    for clause, field in zip(caption.clauses, [x.intent for x in requests] or [""], strict=False):
        lines = tuple(dict.fromkeys(scene.lines[one.line_number] for one in clause.copied))
        true = caption.fluent and _names_the_thing_truly(clause, query.page, whole, initial)
        wording = _wording(clause, field, first=not found) if true else None
        found.append(Candidate(CAPTIONER, clause.value, clause.confidence, lines, wording))
    return found


def _names_the_thing_truly(clause: Clause, page: Page, whole: Scene, initial: str) -> bool:
    """A detected thing must bear the print. The user's name for it is never put to a medicine."""
    if echoed := clause.echoed.split():
        plain = all(map(is_everyday, echoed)) and echoed[-1] in word_list("things")
        if page.is_medicine or not plain or len(echoed) > MOST_ECHOED:
            return False
    if clause.has_initial and initial == main_objects(whole):
        thing = bearer_of(whole)
        return thing is not None and all(bears(thing, one.word.box) for one in clause.copied)
    return True


def _wording(clause: Clause, field: str, first: bool) -> Wording | None:
    """None unless its own words only join the parts, or name the field that was asked for."""
    own, name = set(clause.own_words.split()) - GLUE, phrases.THINGS.get(field, ("",))[0]
    names = own in (set(name.split()) - GLUE, {phrases.LINKS.get(field)})
    opens = clause.has_initial or clause.lead.startswith(("the ", "it "))
    if not clause.lead or bool(own) == clause.quotes or (own and not names) or opens != first:
        return None
    lead = phrases.NAMED.format(value=clause.lead) if clause.has_initial else clause.lead
    return Wording(lead, '"', "") if clause.quotes else Wording(f"{lead} ", "", field)
