"""Checks a clause from the captioner. The rules can hedge it, widen it or veto it, and no more."""

import re
from dataclasses import replace

from model import phrases
from model.answer import Finding
from model.captioner.caption import Clause
from model.grounding import allergens
from model.grounding.amounts import is_transaction
from model.grounding.issuers import with_company
from model.grounding.labels import LABELLED_TOPICS, answer_by_label
from model.grounding.medicine import DOSE, is_medicine
from model.grounding.passages import NEGATION, Passage, above, merged, quote, statement, supported
from model.questions.topics import Request, Topic
from model.scene import Scene, joined
from model.words import content_words, is_everyday, numbers, singular, squashed, tokens

SURE, GUESS = 0.85, 0.3
"""The least calibrated confidence for a clause to be said plainly, or as a guess."""

_FIELDS: dict[Topic, str] = {
    "date": "date expiry made due",
    "amount": "total price subtotal change tax tip discount cash balance",
    "field": """strength weight volume count phone email website address password network serial
        model batch calories fat sugar salt protein carbohydrate""",
}
_TOPICS = {field: topic for topic, fields in _FIELDS.items() for field in fields.split()}
_NUTRIENTS = frozenset("calories fat sugar salt protein carbohydrate".split())
_SELF_EVIDENT = frozenset(("date", "bought", "address", "phone", *_FIELDS["amount"].split()))
"""Their form and place can show what they are. Other fields always need their label."""
_UNLABELLED = frozenset("date bought address phone total price".split())
"""With no VLM these may rest on the network alone. A tip or a tax is too often not there."""
_QUOTED = frozenset("dose strength nutrient ingredients warnings directions storage code".split())
"""Their rules quote them whole, with their limits and headings."""
_ALSO_ANSWERED_BY = {
    "bought": "date",
    "date": "expiry made due",
    "total": "price",
    "price": "total",
    "balance": "total",
    "brand": "shop",
    "sender": "shop",
    "name": "shop",
}
_FIELD_OF = {lead: field for field, lead in phrases.CAPTIONS.items() if lead != "it says"}
_OWN_WORDS = frozenset(tokens(" ".join(phrases.CAPTIONS.values())))


def ground_clause(scene: Scene, request: Request, clause: Clause, alone: bool) -> Finding | None:
    """None passes the question on. With no VLM to take it, the captioner is `alone`.

    Alone, it may guess. Otherwise it must be sure, and the print must bear it out.
    """
    if not _is_usable(clause) or clause.confidence < (GUESS if alone else SURE):
        return None
    field = _FIELD_OF.get(clause.own_words, "")
    if not (alone or request.topic in ("open", *LABELLED_TOPICS) or _fits(request, field)):
        return None
    lines = tuple(dict.fromkeys(token.line for token in clause.copied))
    said = supported(scene, clause.text.rstrip(",;:"), lines, clause.value, _beside(scene, lines))
    finding: Finding | None
    if ruled := _rule_for(request, field):
        finding = _by_rule(scene, ruled, field, said, alone)
    else:
        finding = _without_rule(scene, field, lines, said, alone)
    if finding is None:
        return None
    return (finding if clause.confidence >= SURE else finding.hedged(phrases.GUESS)).by("captioner")


def _is_usable(clause: Clause) -> bool:
    """It copied something, and none of its own words is a figure or a name."""
    own = tokens(clause.own_words)
    return bool(clause.copied) and all(word in _OWN_WORDS or is_everyday(word) for word in own)


def _beside(scene: Scene, lines: Passage) -> Passage:
    """The print just before a value in its row, where its label usually is."""
    row = scene.row_of(lines[0])
    return row[: row.index(lines[0])][-1:] if numbers(lines[0].text) else ()


def _fits(request: Request, field: str) -> bool:
    return field in (request.thing, *_ALSO_ANSWERED_BY.get(request.thing, "").split())


def _rule_for(request: Request, field: str) -> Request | None:
    """The stricter of the rules for what was asked, and for what the captioner says it found."""
    asked = request if request.topic in LABELLED_TOPICS else None
    lenient = asked is None or (asked.thing in _SELF_EVIDENT and field not in _SELF_EVIDENT)
    if field not in _TOPICS or not lenient:
        return asked
    if field in _NUTRIENTS:
        return Request(field, "field", "nutrient")
    return replace(request, topic=_TOPICS[field], thing=field)


def _by_rule(
    scene: Scene, ruled: Request, field: str, said: Finding, alone: bool
) -> Finding | None:
    found = answer_by_label(scene, ruled, lambda: said.value)
    may_be_misdated = ruled.topic == "date" and not is_transaction(scene)
    about_an_item = ruled.thing == "price" and found.status != "declined"
    trusted = alone and ruled.thing in _UNLABELLED and _fits(ruled, field)
    if trusted and not (may_be_misdated or about_an_item):
        return said
    if found.status == "declined" or not _holds(found.clause, said.value):
        return None
    if ruled.thing in _QUOTED:
        return found
    if not _fits(ruled, field):
        return None
    if found.status == "answered":  # the captioner may have copied less than the whole value
        return said if squashed(found.value) == squashed(said.value) else found
    # Among a receipt's rival dates or amounts, its choice stands. Elsewhere the doubt does.
    return said if ruled.thing in _SELF_EVIDENT and is_transaction(scene) else found


def _holds(clause: str, value: str) -> bool:
    def plain(text: str) -> str:
        return " ".join(re.findall(r"\d+|[^\W\d_]+", text.casefold()))

    figure = re.sub(r"^[^\W\d_]{1,3} (?=\d)", "", plain(value))
    return bool(figure) and f" {figure} " in f" {plain(clause)} "


def _without_rule(
    scene: Scene, field: str, lines: Passage, said: Finding, alone: bool
) -> Finding | None:
    passage = merged(scene, (statement(scene, line) for line in lines))
    near = joined((*filter(None, [above(scene, lines[0])]), *passage))
    labelled = bool(field) and field in content_words(near)
    issuer = field == "shop" and is_transaction(scene)
    if not (alone or issuer or labelled):
        return None
    delicate = any(rule.search(joined(passage)) for rule in (DOSE, allergens.STATEMENT, NEGATION))
    if is_medicine(scene) and (not field or DOSE.search(joined(passage))):
        return None  # only the rule for doses knows all of a dose's limits
    if not issuer and (delicate or not field or (is_medicine(scene) and numbers(said.value))):
        return quote(scene, passage)
    return with_company(scene, said) if issuer else said


def initial_caption(scene: Scene, description: str) -> str:
    """The opening description with its printed words pruned, or else the main objects."""
    said = re.split(r'[,"]', description)[0].casefold()
    words = tokens(said.removeprefix(phrases.LOOKS_LIKE.format(clause="")))
    printed = set(content_words(scene.text))
    if (
        words
        and not said.startswith(phrases.SAYS.partition('"')[0])
        and all(map(is_everyday, words))
    ):
        return " ".join(word for word in words if singular(word) not in printed)
    return main_objects(scene)


def main_objects(scene: Scene) -> str:
    """The initial caption of a picture that has not been described, in the app and in training."""
    return ", ".join(dict.fromkeys(one.label for one in (scene.objects or ())[:2]))
