"""The print that answers a question, as the readers and the selector find it."""

from collections.abc import Iterator
from dataclasses import replace

from model.answering.captioning import perceive_all
from model.answering.claims import Claim
from model.answering.judging import judged
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.ranking import Choice, choose
from model.answering.readers.layout import agreement, fit
from model.answering.selection.depths import at_depth, depth_asked
from model.answering.selection.passages import NEGATION, Passage, is_a_sentence, precedes_another
from model.answering.selection.selector import Selector
from model.answering.skills.skill import LEAST_FOR_THE_LIKELIEST, Skill
from model.answering.text import cautions
from model.answering.text.matching import has_word, likeness, shared_words
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import is_broken, not_answered
from model.answering.text.values import spaced
from model.answering.understanding.requests import CLEAR, NOT_PRINT, as_print
from model.core import phrases
from model.core.answer import Evidence, Fact, Finding
from model.core.figures import RAISED
from model.core.layout import Statement, lines_of, quotation
from model.core.request import KIND_OF
from model.core.words import numbers, squashed

NAMED = 0.6
"""With this much agreement between question and label, a value is said under its field's name."""
WORTH_A_LOOK, LAST_RESORT = 0.5, 0.2
"""The least fit, with and without a word of the question in the print."""
SETTLES = 0.7
"""With this much agreement between question and label, an expiry date is sure."""
BY_ROLE = 0.34
"""The chance that a statement answers, if nothing but its role says so."""
MAX_WORDS, MAX_CAPTION_WORDS, MOST_OTHERS = 25, 20, 2
_SECTIONS = ("purpose", "storage", "ingredients", "directions")
_OFTEN_PLAIN_PRINT = ("list", "ticked", "unticked", "money", "display", "sum")
"""With no list, note or display in view, these ask for a piece of print like any other."""
SEEN = 0.5
"""A figure that only the VLM read is guessed if it is likelier right than wrong."""
TIED = 0.2
"""The least share of the best figure's chance that one which fits as well can have."""
SECOND = 0.6
"""A guess also gives the runner-up, if it has this share of the first one's chance."""


def _fit(query: Query) -> float:
    """Whatever seems to be asked, a word of it that is printed makes the print worth a look."""
    request, scene = query.request, query.page.scene
    if depth_asked(request.question, scene):
        return 1.0
    least = WORTH_A_LOOK if shared_words(request.subject, scene.text) else LAST_RESORT
    if KIND_OF[request.intent] not in NOT_PRINT or request.intent in _OFTEN_PLAIN_PRINT:
        least = max(least, LEAST_FOR_THE_LIKELIEST)
    return max(1 - request.wants(*NOT_PRINT), least)


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    """Where the question picks its print by depth, the passages keep to the print at that depth."""
    scene, query = query.page.scene, replace(query, request=as_print(query.request))
    if depth := "" if scene.exact else depth_asked(query.request.question, scene):
        scene = perceive_all(models, scene, query.check)
        query = replace(query, page=Page(scene, query.page.intents))
    yield Claim.of(not_answered(scene, query.request), Basis.PRINT)
    if claim := _best_claim(query, choose(models, query), models.selector):
        doubted = claim.draft.hedged(phrases.NOT_SURE_NEARER)
        yield replace(claim, draft=doubted) if depth and not at_depth(scene, depth) else claim
    if claim := _by_role(query):
        yield claim


def found_in_print(models: Models, query: Query) -> Finding:
    """For a skill that needs a piece of print to work on, such as a date."""
    found = (judged(models, query, claim) for claim in _propose(models, query))
    return max(filter(None, found), key=lambda one: one.merit).finding


def _best_claim(query: Query, choices: list[Choice], selector: Selector) -> Claim | None:
    choices = [x for x in choices if x.passage.lines or x.chance >= SEEN or not numbers(x.value)]
    expiry = query.request.intent == "expiry"
    dates = [choice for choice in choices if expiry and _is_a_date(choice)]
    if not (choices := dates or choices):
        return None
    best = choices[0]
    if dates:  # a date that nothing ruled out is worth saying, and its label settles it
        labelled = agreement(query, best.passage.label) > SETTLES
        best = best._replace(chance=max(best.chance, selector.sure if labelled else selector.guess))
    if rival := _rival(query, choices) or _tied(query, choices):
        return _both(query, best, rival)
    for other in choices[1:3] if best.chance < selector.sure else ():
        if other.chance >= SECOND * best.chance and _adds_to(query, best.passage, other.passage):
            both = _both(query, best, other)
            if len(both.draft.clause.split()) <= MAX_WORDS:
                return both
    return _with_the_rest_on_it(query, best)


def _with_the_rest_on_it(query: Query, choice: Choice) -> Claim:
    """A letter may give the date of an appointment twice: the one that is off, and the new one."""
    page, sentence = query.page, choice.passage.core
    if not (sentence and is_a_sentence(sentence)) or choice.passage.delicate:
        return claim_of(query, choice)
    named = [word for word in query.words if has_word(word, sentence.text)]
    wanted = [x for x in page.fields if fit(query.request, x.form) > LIKELY]

    following = page.layout.statements[page.layout.statements.index(sentence) + 1 :][:1]

    def bears_on_it(other: Statement) -> bool:
        about_it = bool(named) and shared_words(named, other.text) == len(named)
        return is_a_sentence(other) and (about_it or other in following)

    others = [
        x.statement for x in wanted if x.statement is not sentence and bears_on_it(x.statement)
    ]
    if not others or not any(x.statement is sentence for x in wanted):
        return claim_of(query, choice)
    said = page.layout.in_order([sentence, *others[:MOST_OTHERS]])
    text = quotation(said)
    claim = Claim.about(lines_of(said), phrases.SAYS.format(text=text), text, choice.chance)
    return replace(claim, weighed=True)


def _by_role(query: Query) -> Claim | None:
    """With nothing singled out, the statement whose role is the one that was asked for."""
    page, request, role = query.page, query.request, query.request.intent
    if role not in _SECTIONS or request.intents[role] < CLEAR or request.subject[1:]:
        return None
    found = [one for one in page.layout.statements if page.role(one, role) > CLEAR]
    if not found or shared_words(request.subject, page.scene.text):
        return None
    said = cautions.whole(page, max(found, key=lambda one: page.role(one, role)))
    text = quotation(said)
    return Claim.about(lines_of(said), phrases.SAYS.format(text=text), text, BY_ROLE)


def _is_a_date(choice: Choice) -> bool:
    return choice.passage.field is not None and choice.passage.field.form == "date"


def _fact(query: Query, choice: Choice) -> Fact:
    """A value is named only by its label. A name is, if it is a whole statement and sure."""
    passage, intent = choice.passage, query.request.intent
    if not (field := passage.field):
        own, whole = choice.caption, passage.core and passage.core.text
        name = intent in phrases.LINKS and own and own.score > CLEAR and own.text == whole
        bare = not (passage.delicate or NEGATION.search(passage.text))
        return Fact(passage.text, intent, choice.value) if name and bare else Fact(passage.text)
    ranged = field.form != "date" or intent not in ("expiry", "made", "due")
    value = spaced(field.text) if field.form == "date" else field.text
    text = passage.text.replace(field.text, value)
    value = field.whole.replace(field.text, value) if ranged else value
    if value.endswith("-"):  # a screen reader would drop it
        value = phrases.MINUS.format(amount=value[:-1])
    named = intent in phrases.THINGS and intent not in ("price", "time", "opened")
    fits = named and field.form == KIND_OF[intent] and field.form in ("date", "amount", "phone")
    plain = not field.column and not is_broken(field.statement.text)
    labelled = fits and plain and agreement(query, field.label) > NAMED
    labelled = labelled and not (intent == "balance" and _namesakes(query, field))
    return Fact(text, intent * labelled, value)


def _namesakes(query: Query, field: Field) -> list[Field]:
    """Other values whose labels name the same field, as "Previous balance" and "Balance" do."""
    alike = (x for x in query.page.fields if x.form == field.form and x.text != field.text)
    return [x for x in alike if agreement(query, x.label) > NAMED]


def _clause(query: Query, choice: Choice) -> str:
    """In plain words, which are not the captioner's."""
    fact = _fact(query, choice)
    if not choice.passage.statements:
        return phrases.NAMED.format(value=fact.quotation)
    if fact.field and choice.passage.field:
        return phrases.VALUE.format(name=phrases.THINGS[fact.field][0], value=fact.value)
    return phrases.SAYS.format(text=fact.quotation)


def claim_of(query: Query, choice: Choice) -> Claim:
    passage, field, fact = choice.passage, choice.passage.field, _fact(query, choice)
    caption = fact.worded(choice.caption.wording) if choice.caption else ""
    evidence = dict.fromkeys((*(field.label_lines if field else ()), *passage.lines))
    draft = Finding(
        caption if 0 < len(caption.split()) <= MAX_CAPTION_WORDS else _clause(query, choice),
        "answered",
        choice.source,
        tuple(map(Evidence.of, evidence)),
        choice.value,
        choice.chance,
        fact if choice.caption else None,
    )
    marked = (x for x in passage.statements if set(x.text) & set(RAISED) and not passage.delicate)
    for note in dict.fromkeys(note for one in marked for note in one.notes):
        draft = draft.followed_by(phrases.ITS_NOTE.format(text=note.rstrip(".")))
    if not passage.statements:  # only the VLM read it
        draft = draft.hedged(phrases.GUESS)
    elif field and field.form == "date" and (hedge := _doubt_of_expiry(query, field)):
        draft = draft.hedged(hedge)
    lines = (
        passage.core.lines if passage.core and not (field or passage.delicate) else passage.lines
    )
    return Claim(draft, Basis.PRINT, choice.chance, lines, field.text if field else "", True)


def _doubt_of_expiry(query: Query, field: Field) -> str | None:
    """It needs its label, and cannot come before another date unless the labels are misplaced."""
    if query.request.intent != "expiry":
        return None
    if query.page.named(field.label).get("expiry", 0) < 0.4:
        return phrases.UNLABELLED
    with_a_year = (one for one in query.page.fields if len(one.text) > 5)
    return phrases.NOT_SURE if precedes_another(field, with_a_year) else None


def _rival(query: Query, choices: list[Choice]) -> Choice | None:
    """Another date or balance under the same label."""
    field = choices[0].passage.field
    if field and query.request.intent == "balance":
        asked = shared_words(query.words, field.label)
        rivals = [
            x for x in _namesakes(query, field) if shared_words(query.words, x.label) >= asked
        ]
        return next((x for x in choices[1:] if x.passage.field in rivals), None)
    if not field or field.form != "date" or query.request.intent != "expiry":
        return None
    return next(
        (
            one
            for one in choices[1:]
            if (other := one.passage.field)
            and other.form == "date"
            and squashed(other.text) != squashed(field.text)
            and (
                min(agreement(query, x.label) for x in (field, other)) > NAMED
                or (other.statement is field.statement and not (other.label and field.label))
            )
        ),
        None,
    )


def _tied(query: Query, choices: list[Choice]) -> Choice | None:
    """The figure beside the best one, if the question favours neither of their labels."""
    best, first = choices[0].passage, choices[0].passage.field
    if not first or best.delicate or query.page.named(first.label).get("total", 0) > NAMED:
        return None
    near = (first.statement, query.page.before(first.statement), query.page.after(first.statement))

    def merit(passage: Passage) -> float:
        return agreement(query, passage.label) + shared_words(query.words, passage.text)

    for one in choices[1:4]:
        if (other := one.passage.field) and one.chance >= TIED * choices[0].chance:
            labels = {squashed(f"{x.label} {x.column}") for x in (first, other)} - {""}
            alike = other.form == first.form and other.statement in near and len(labels) == 2
            new = squashed(other.text) not in squashed(best.text)
            if alike and new and merit(one.passage) > merit(best) - 0.2:
                return one
    return None


def _adds_to(query: Query, first: Passage, second: Passage) -> bool:
    """Two figures in one breath would only be mixed up."""
    figure = query.request.wants("date", "amount", "phone", "quantity", "duration") > 0.5
    if figure or query.risk != "ordinary" or not second.statements:
        return False
    return set(first.lines).isdisjoint(second.lines) and likeness(second.text, first.text) < 1


def _both(query: Query, first: Choice, second: Choice) -> Claim:
    claim, other = claim_of(query, first), claim_of(query, second)
    quoted = phrases.SAYS.format(text=_fact(query, first).quotation)
    opening = quoted if first.passage.field else _clause(query, first)
    either = phrases.EITHER.format(first=opening, second=second.passage.text)
    clause = phrases.NOT_SURE_WHICH.format(clause=either)
    evidence = claim.draft.evidence + other.draft.evidence
    return replace(
        claim, draft=replace(claim.draft, clause=clause, status="unsure", evidence=evidence)
    )


SKILL = Skill(_fit, _propose, Basis.PRINT)
