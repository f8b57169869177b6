"""The captioner as a reader, and the check on what its sentence says beside the print."""

from collections.abc import Sequence
from itertools import takewhile

from model.answering.models import Models
from model.answering.query import Query
from model.answering.readers.text import extract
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

REPORTING = frozenset("says reads shows lists gives".split())
VERBS = REPORTING | frozenset("is was are it's".split())
GLUE = VERBS | frozenset(
    'a an the it its that with of and at on in as marked saying reading showing , : "'.split()
)
"""The words of its own that claim nothing."""
MOST_ECHOED = 3


def perceive_all(models: Models, scene: Scene, check: CancelCheck) -> Scene:
    """With objects, depth and concepts, as far as their models are here. A file's text has none."""
    if scene.exact or not scene.lines or scene.objects is not None:
        return scene
    if scene not in models.completed:
        models.absent()
    return complete_scene(models, scene, check)


def hints_for(models: Models, query: Query) -> list[Candidate]:
    return extract(models.extractor, query) if models.extractor else []


def captioned(
    models: Models,
    query: Query,
    requests: Sequence[Request],
    hints: Sequence[Sequence[Candidate]] = (),
) -> list[Candidate]:
    """One for each clause of one caption, which answers these requests and not the query's own."""
    if models.captioner is None:
        return []
    scene = query.page.scene
    whole = models.completed.get(scene, scene)
    initial = initial_caption(whole, query.history.description)
    questions, earlier = [x.question for x in requests], asked_before(query.history)
    caption = models.captioner.caption(
        whole, questions, initial, check=query.check, earlier=earlier, hints=hints
    )
    found = list[Candidate]()
    for clause, field in zip(caption.clauses, [x.intent for x in requests] or [""], strict=False):
        lines = tuple(dict.fromkeys(scene.lines[one.line_number] for one in clause.copied))
        true = caption.fluent and _bears_the_print(clause, whole, initial)
        fits = true and clause.lead and _opens(clause, initial) == (not found)
        wording = _wording(clause, field, query.page, first=not found) if fits else None
        found.append(Candidate(CAPTIONER, clause.value, clause.confidence, lines, wording))
    return found


def _bears_the_print(clause: Clause, whole: Scene, initial: str) -> bool:
    """A thing that only the detector named must have the print on it."""
    if clause.has_initial and initial == main_objects(whole):
        thing = bearer_of(whole)
        return thing is not None and all(bears(thing, one.word.box) for one in clause.copied)
    return True


def _opens(clause: Clause, initial: str) -> bool:
    return clause.lead.split()[0] in ("a", "an", "the", "it", "it's", *initial.split()[:1])


def _names_a_thing(echoed: list[str], page: Page) -> bool:
    """In the user's words, which are never put to a medicine."""
    plain = all(map(is_everyday, echoed)) and echoed[-1] in word_list("things")
    return plain and len(echoed) <= MOST_ECHOED and not page.is_medicine


def _wording(clause: Clause, field: str, page: Page, first: bool) -> Wording | None:
    """It quotes, or names the field that was asked for, or uses words that must be printed."""
    said, echoed = clause.own_words.split(), clause.echoed.split()
    own, before = set(said) - GLUE, clause.before
    if first and not VERBS & set(takewhile(lambda word: word not in ("that", "and"), said)):
        if not clause.has_initial:
            return None
        before = phrases.NAMED.format(value=before)
    if '"' in clause.lead[:-1] + clause.tail:
        return None
    if clause.quotes:
        plain = not own and (not echoed or _names_a_thing(echoed, page))
        return Wording(before, clause.after, "") if plain else None
    own |= set(echoed) - GLUE
    name = set(phrases.THINGS.get(field, ("",))[0].split()) - GLUE
    if own and own in (name, {phrases.LINKS.get(field)}):
        return Wording(before, clause.after, field)
    sourced = own or REPORTING & set(said) or (clause.has_initial and not first)
    if page.is_medicine or not sourced:  # "it's 50" would hide that this is only print
        return None
    return Wording(before, clause.after, "", clause.value, frozenset(own))
