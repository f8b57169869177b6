"""From what was said to its requests. The question model says what each piece wants."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from model.answering.text.allergens import is_about_allergy, named_in
from model.answering.text.bands import band_asked
from model.answering.text.intents import IntentModel
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, Page
from model.answering.understanding.follow_ups import corrected, merged, picked
from model.answering.understanding.splitting import (
    Piece,
    is_elliptical,
    is_yes_or_no,
    listed_items,
    pieces_of,
)
from model.core import phrases
from model.core.request import KIND_OF, Request
from model.core.words import content_words

MAX_PARTS = 6
LEANED_ON = 5
"""How many earlier questions a follow-up can reach back through."""
PAGE_WORDS = 30
CLEAR = 0.8
"""Below this chance of its intent, a request goes to the readers as well."""
MAY_BE_A_SUM = 0.2
NOT_PRINT = ("caution", "reasoning", "seen", "refused")
"""The kinds of answer that are not one piece of print, found by the readers."""
_UNSEALED = re.compile(r"\b(?:opened|been open|open (?:it|this)|is open|'s open)\b", re.IGNORECASE)
_HAS = re.compile(r"\b(?:has|have|contains?)\b", re.IGNORECASE)
_OF_ONESELF = re.compile(r"(?i)(?:but )?(?:mine|ours)\b|.*\bthough\W*$")
_VAGUE = ("talk", "read", "text", "identify", "unsupported", "state")
_GENERAL = ("date", "name", "number", "price", "reference")


def _scaled(intents: Mapping[str, float]) -> dict[str, float]:
    total = sum(intents.values())
    return {name: chance / total for name, chance in intents.items()}


def _moved(intents: Mapping[str, float], target: str, *sources: str) -> dict[str, float]:
    taken = sum(intents.get(name, 0) for name in sources)
    return {**intents, **dict.fromkeys(sources, 0.0), target: intents.get(target, 0) + taken}


def request_for(model: IntentModel, question: str, context: str = "", said: str = "") -> Request:
    """The talk around a question counts for more, the less the question says by itself."""
    said, intents = said or f"{context} {question}".strip(), dict(model.asked(question))
    if context:
        clear = max(intents.values()) > CLEAR and len(content_words(question)) > 0
        share, whole = 0.25 if clear else 0.7, model.asked(said)
        intents = {name: (1 - share) * intents[name] + share * whole[name] for name in whole}
    if _UNSEALED.search(context):  # the printed date holds only while it is sealed
        dated = () if "date" in content_words(question) else ("expiry", "expired")
        intents = _moved(intents, "opened", "time_left", "duration", *dated)
    if named_in(question) and _HAS.search(question):
        intents = _moved(intents, "allergen", "list", "product")  # "which dishes have nuts?"
    intents["talk"] /= 20  # something was asked
    own = content_words(phrases.THINGS.get(max(intents, key=lambda x: intents[x]), ("",))[0])
    subject = tuple(word for word in model.subject(question) if word not in own)
    return Request(question, _scaled(intents), context, said, subject)


def in_view_of(page: Page, request: Request) -> Request:
    """The Scene is an input too: "how often?" is a dose on a medicine, and not on a timetable."""
    intents = dict(request.intents)
    if len(page.scene.words) > PAGE_WORDS:  # a page of print is seldom a hazard
        intents["hazard"] = request.chance("hazard") / 4
        if shared_words(request.subject, page.scene.text):  # but it may speak of one
            intents = _moved(intents, "warning", "hazard")
    if page.is_medicine:
        intents = _moved(intents, "dose", "directions", "duration")
        intents = _moved(intents, "strength", "nutrient", "measure")
        if band_asked(request.said):
            intents = _moved(intents, "dose", "price", "count", "strength", "size")
        intents["dose"] *= 2
    elif page.scene.lines:
        intents["dose"] = request.chance("dose") / 30
        intents["nutrient"] = request.chance("nutrient") + request.chance("strength") / 2
        intents["strength"] = request.chance("strength") / 2
    return replace(request, intents=_scaled(intents))


def as_one(requests: Sequence[Request]) -> Request:
    """For a model that can answer several questions in one breath."""
    first, *rest = requests
    if not rest:
        return first
    intents = {name: sum(x.chance(name) for x in requests) for name in first.intents}
    question = " and ".join(x.question.rstrip("?.") for x in requests) + "?"
    subject = tuple(word for x in requests for word in x.subject)
    said = f"{first.context} {question}".strip()
    return Request(question, _scaled(intents), first.context, said, subject)


def as_print(request: Request) -> Request:
    """What it would want, if the answer were a piece of print."""
    intents = {x: p + 1e-9 for x, p in request.intents.items() if KIND_OF[x] not in NOT_PRINT}
    return replace(request, intents=_scaled(intents))


def understand(model: IntentModel, text: str, earlier: Sequence[str] = ()) -> list[Request]:
    """One request for each question. "And for children?" needs the `earlier` ones.

    Each of those may itself lean on the one before.
    """
    requests: list[Request] = []
    for turn in (*earlier[-LEANED_ON:], text):
        plain = " ".join(turn.replace("\u2019", "'").split())
        requests = _understood(model, plain, requests[-1] if requests else None)
    return requests


def _understood(model: IntentModel, text: str, previous: Request | None) -> list[Request]:
    if previous:
        text = corrected(text)
        if request := picked(model, " ".join(x.text for x in pieces_of(text)), previous):
            return [request]
    pieces = pieces_of(text)
    if previous and all(_is_a_remark(model, piece) for piece in pieces):
        again = request_for(model, previous.question, f"{previous.context} {text}".strip())
        return [replace(again, intents=previous.intents)]
    asked = _questions(model, pieces)
    context = " ".join(piece.text for piece in pieces if piece not in asked)
    items = [item for piece in asked for item in _items(model, piece.text)]
    requests: list[Request] = []
    for item in items:
        request = request_for(model, item, context, "" if items[1:] else text)
        if requests and requests[-1].intent == "task" and not content_words(item):
            continue  # "and by when?" is answered already
        requests.append(previous := _followed_up(model, request, previous))
    return requests


def _is_a_remark(model: IntentModel, piece: Piece) -> bool:
    """As "Mine's frozen though" is. After a question, it asks that again for the user's case."""
    if piece.asks or is_elliptical(piece.text) or is_about_allergy(piece.text):
        return False
    return bool(_OF_ONESELF.match(piece.text)) or model.asked(piece.text)["talk"] > LIKELY


def _questions(model: IntentModel, pieces: list[Piece]) -> list[Piece]:
    """The pieces that each ask for something of their own. There is always one."""

    def asking(piece: Piece) -> float:
        return (1 - model.asked(piece.text)["talk"]) * (1 if piece.asks else 0.5)

    def says_little(piece: Piece) -> bool:
        chances, words = model.asked(piece.text), content_words(piece.text)
        if chances["identify"] > CLEAR:
            return piece is not wanted[0] and not piece.text.casefold().startswith("what")
        vague = sum(chances[name] for name in _VAGUE) > LIKELY
        unclear = max(chances.values()) < CLEAR and (not words or is_yes_or_no(piece.text))
        return (vague or unclear) and len(words) <= 1

    # In "the date and what I paid", the first part asks too.
    listing = [a for a, b in pairwise(pieces) if b.added]
    wanted = [x for x in pieces if asking(x) > (0.45 if x in listing or x.added else 0.5)]
    kept: list[Piece] = []
    for piece in (x for x in wanted if x.added or x in listing or not says_little(x)):
        if not kept or piece.added or not _ask_the_same(model, kept[-1].text, piece.text):
            kept.append(piece)
        elif request_for(model, piece.text).intent not in _GENERAL or model.subject(piece.text):
            kept[-1] = piece
    return kept or [max(pieces, key=asking)]


def _ask_the_same(model: IntentModel, *questions: str) -> bool:
    """As "Is there a price on it?" and "How much is it?" do."""
    first, second = (request_for(model, question) for question in questions)
    if first.subject and second.subject and set(first.subject).isdisjoint(second.subject):
        return False
    general = any(one.intent in _GENERAL and not one.subject for one in (first, second))
    alike = KIND_OF[first.intent] == KIND_OF[second.intent]
    return first.intent == second.intent or (alike and general)


def _items(model: IntentModel, clause: str) -> list[str]:
    """ "The brand and weight" is two questions; "salt and pepper" is not."""
    requests = [request_for(model, item) for item in listed_items(clause)]
    intents = [one.intent for one in requests]
    added = request_for(model, clause).chance("sum") > MAY_BE_A_SUM
    if intents[:1] == ["price"] and (added or all(x.subject for x in requests)):
        return [clause]  # the prices of several things, which are added up
    clear = all(one.intents[one.intent] > 0.5 and one.intent not in _VAGUE for one in requests)
    distinct = len(set(intents)) == len(intents) or set(intents) == {"nutrient"}
    if len(requests) < 2 or intents[0] in ("allergen", "warning", "list", "fact", "sum"):
        return [clause]
    return [one.question for one in requests] if clear and distinct else [clause]


def _followed_up(model: IntentModel, request: Request, previous: Request | None) -> Request:
    """A fragment asks the last question again, about something else."""
    if previous is None or not is_elliptical(request.question):
        return request
    clear = request.intents[request.intent] > CLEAR and not request.subject
    if clear and KIND_OF[request.intent] != "refused" and request.intent != previous.intent:
        return request
    if KIND_OF[previous.intent] == "caution":  # these go by who or what the fragment alone names
        return replace(request, intents=previous.intents)
    whole = request_for(model, merged(model, request.question, previous), request.context)
    return replace(whole, intents=previous.intents)
