"""One request about one page. Harm is ruled out first, and most of the rest goes to the readers."""

import re
from dataclasses import replace
from datetime import date
from functools import partial

from model.answering.captioning import Known, captioned, perceive_all
from model.answering.models import Models
from model.answering.pipeline import choose
from model.answering.readers import Query
from model.answering.render import render
from model.answering.rules import (
    allergy,
    cautions,
    codes,
    colours,
    description,
    displays,
    dosing,
    expiry,
    gist,
    language,
    money,
    places,
    reasoning,
    scenery,
    ticks,
)
from model.answering.rules.looks import answer_looks
from model.answering.selection.depths import at_depth, depth_asked
from model.answering.selection.verify import risk_of
from model.answering.text.allergens import named_in
from model.answering.text.banknotes import note_print
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote
from model.answering.understanding.requests import (
    CLEAR,
    NOT_PRINT,
    as_print,
    in_view_of,
    request_for,
)
from model.answering.understanding.splitting import is_yes_or_no
from model.core import phrases
from model.core.answer import Finding, declined, joined_findings
from model.core.errors import CancelCheck, ModelError
from model.core.request import KIND_OF
from model.core.scene import Scene
from model.perception.perceiver import complete_scene, looked_closer

HAZARD, MAY_BE_HAZARD = 0.6, 0.25
"""At the first chance of a physical hazard it is refused, and at the second nothing is guessed."""
DEADLINES = ("What is the expiry date?", "What is the due date?")
_WHERE = re.compile(r"(?i)where(?:'s| is| are) (?:the|my) ")
"""It may ask for a printed place, or for a place in the view."""
_OF_TICKS = ("ticked", "unticked")
_OF_A_NOTE = "money identify price total cash change count".split()
_OF_ANY_PRINT = "number product name text read measure".split()
_OF_A_DISPLAY = "number measure temperature size time read text".split()
FEW_WORDS = 25
"""With more in view, a display with no figures is a screen, and is left to the readers."""
_SECTIONS = ("purpose", "storage", "ingredients", "directions")


def finding_for(models: Models, query: Query, look: bool = True) -> Finding:
    """Without `look`, the VLM is not asked about print."""
    query.check()
    query = replace(query, request=in_view_of(query.page, query.request))
    try:
        return (
            _measured(models, query)
            or _guarded(query)
            or _by_depth(models, query, look)
            or _of_its_kind(models, query)
            or _found(models, query, look)
        )
    except ModelError as error:
        return declined(str(error))


def described(models: Models, page: Page, check: CancelCheck) -> Finding:
    """A few words on what it is. A note has its value, and a display its reading."""
    scene = page.scene
    if money.is_a_note(scene, models.vlm, check):
        closer = partial(looked_closer, models, scene, check)
        return money.answer_note(scene, closer, models.vlm, check)
    finding = description.describe(page, models.vlm, check)
    if finding.source == "ocr" and models.captioner:
        perceive_all(models, scene, check)
        captions = captioned(models, Known(page, check), [], [""])
        finding = description.as_captioned(page, captions) or finding
    shown = displays.figures_shown(scene)
    if any(one.lines[0].on_display for one in shown) and not page.is_medicine:
        reading = displays.answer_display(scene, None, shown)
        finding = reading if finding.status == "declined" else joined_findings([finding, reading])
    return language.with_foreign_print_named(scene, finding)


def _measured(models: Models, query: Query) -> Finding | None:
    """What the pixels tell with no model, even in a picture too poor for one."""
    scene, question = query.page.scene, query.request.question
    if query.request.chance("hazard") >= MAY_BE_HAZARD:
        return None
    match query.request.intent:
        case "light":
            return colours.answer_light(scene, question)
        case "barcode":
            return codes.answer_code(scene, question)
        case "identify":
            return codes.only_a_code(scene)
        case "colour" if colours.fills_the_view(scene, question) or (
            colours.names_nothing(question) and models.vlm is None
        ):
            return colours.answer_colour(scene)
    return None


def _guarded(query: Query) -> Finding | None:
    """Where a mistake does harm, and where the picture shows nothing."""
    page, request, flaw = query.page, query.request, query.page.scene.quality.flaw
    if request.chance("hazard") >= HAZARD:
        return _no_guess(query)
    if flaw and not page.scene.lines:
        return declined(phrases.FLAWS[flaw], "quality")
    match request.intent:
        case "dose":
            return dosing.answer_dose(page, request)
        case "allergen" if any(
            x.ticked is not None and named_in(x.text) for x in page.scene.lines
        ) and not named_in(request.said):
            return ticks.answer_ticks(page.scene, request)
        case "allergen":
            return allergy.answer_allergen(page, request, query.one_of_many)
        case "warning":
            return _warning(query)
        case "opened":
            return cautions.answer_opened(page)
        case "medicine" if not description.has_label(page):
            return declined(phrases.NO_LOOSE_PILLS)
    return None


def _warning(query: Query) -> Finding:
    page, request = query.page, query.request
    if named_in(request.said) and (found := allergy.answer_allergen(page, request)).evidence:
        return found
    cause = phrases.NO_MEDICAL_ADVICE if page.is_medicine else phrases.NO_SAFETY_ADVICE
    return cautions.warning_about(page, request) or declined(cause)


def _of_its_kind(models: Models, query: Query) -> Finding | None:
    """A note, a display or a list of ticks decides what a plain question about it means."""
    scene, request, check = query.page.scene, query.request, query.check
    if request.chance("hazard") >= MAY_BE_HAZARD or KIND_OF[request.intent] == "refused":
        return None
    closer, plain = partial(looked_closer, models, scene, check), not request.subject
    if any(line.ticked is not None for line in scene.lines) and request.chance(*_OF_TICKS) > LIKELY:
        return ticks.answer_ticks(scene, request)
    of_money = request.chance("money") > LIKELY
    general = request.chance(*_OF_A_NOTE) + request.chance(*_OF_ANY_PRINT) * plain > 0.5
    if (of_money and note_print(scene)) or (general and money.is_a_note(scene, models.vlm, check)):
        return money.answer_note(scene, closer, models.vlm, check)
    of_a_display = request.chance("display") > LIKELY and " or " not in request.question
    if (
        not of_a_display
        and request.chance(*_OF_A_DISPLAY) + request.chance("display") * plain < 0.5
    ):
        return None
    if of_a_display and not any(line.on_display for line in scene.lines):
        scene = closer()
    shown = displays.figures_shown(scene, request)
    if shown and (of_a_display or any(one.lines[0].on_display for one in shown)):
        finding = displays.answer_display(scene, request, shown)
        # A shirt's number can pass for a display, so "the number on" a thing is for the readers.
        measures = request.intent not in ("time", "number", "text")
        if of_a_display or plain or (measures and finding.status == "answered"):
            return finding
    return declined(phrases.NO_READING) if of_a_display and len(scene.words) < FEW_WORDS else None


def _no_guess(query: Query) -> Finding:
    warning = cautions.warning_about(query.page, query.request, LIKELY)
    return warning or declined(phrases.NO_HAZARD_ADVICE)


def _found(models: Models, query: Query, look: bool) -> Finding:
    """A doubtful intent widens the search."""
    request, scene = query.request, query.page.scene
    if request.chance("hazard") >= MAY_BE_HAZARD:
        finding = _from_print(models, query, look)
        guessed = is_yes_or_no(request.question) and finding.status == "unsure"
        unread = not finding.evidence and (
            finding.status != "declined" or request.intent == "hazard"
        )
        return _no_guess(query) if guessed or unread else finding
    doubtful = request.intents[request.intent] < CLEAR and bool(scene.lines)
    printed = None
    if doubtful and KIND_OF[request.intent] in NOT_PRINT:
        printed = _from_print(models, query, look)
        if printed.status == "answered":
            return printed
    special = _special(models, query, look)
    if special and special.status == "declined" and shared_words(request.subject, scene.text):
        doubtful = True
    if special and (special.status != "declined" or not doubtful):
        return special
    absent = len(request.subject) > shared_words(request.subject, scene.text)
    to_confirm = is_yes_or_no(request.question) and " or " not in request.question
    if (
        to_confirm
        and absent
        and query.page.is_medicine
        and request.chance("fact", "medicine") > LIKELY
    ):
        # Another medicine is never confirmed.
        return description.name_medicine(query.page, phrases.NOT_CALLED).hedged(phrases.NOT_SURE)
    if request.intent == "expiry":
        return expiry.for_each_pack(query.page, request, partial(_expiry, models, query, look))
    finding = printed or _from_print(models, query, look)
    where = not special and models.choice.detector and _WHERE.match(request.question)
    if where and finding.status != "answered":  # a thing that is seen beats a guess from print
        placed = places.answer_where(_with_objects(models, query), request.question)
        if placed.source == "objects" and placed.evidence:
            return placed
    if finding.status != "declined":
        return finding
    if request.intent in _SECTIONS and not shared_words(request.subject, scene.text):
        return _by_role(query) or finding
    if request.intent == "change":
        return reasoning.change_due(query) or finding
    if request.intent == "medicine" and query.page.is_medicine:
        return description.name_medicine(query.page).hedged(phrases.NOT_SURE)
    if (
        request.intent in ("product", "count")
        and look
        and models.vlm
        and not query.page.scene.lines
    ):
        return answer_looks(models.vlm, query)
    return special or finding


def _expiry(models: Models, query: Query, look: bool, page: Page) -> Finding:
    """The date, or if that was asked, how it stands against today's."""
    intent, today = query.request.intent, date.today()
    if intent == "expiry":
        found = _from_print(models, replace(query, page=page), look)
        return expiry.with_life_once_opened(page, found, today) if page.is_medicine else found
    for question in DEADLINES[: 1 if intent == "expired" else None]:
        dated = replace(query, page=page, request=request_for(page.intents, question))
        if (found := _from_print(models, dated, look)).status != "declined":
            return expiry.against_today(page, found, today, intent == "expired")
    return not_printed(page.scene, "expiry")


def _by_role(query: Query) -> Finding | None:
    """With nothing singled out, the statement whose role is the one that was asked for."""
    page, role = query.page, query.request.intent
    found = [one for one in page.layout.statements if page.role(one, role) > CLEAR]
    if not found or query.request.intents[role] < CLEAR or query.request.subject[1:]:
        return None
    best = max(found, key=lambda one: page.role(one, role))
    return quote(page.scene, cautions.whole(page, best), risk_of(query)).hedged(phrases.GUESS)


def _from_print(models: Models, query: Query, look: bool) -> Finding:
    query = replace(query, request=as_print(query.request))
    return render(query, choose(models, query, look), models.selector)


def _by_depth(models: Models, query: Query, look: bool) -> Finding | None:
    """Verification then keeps to the print at that depth."""
    scene, request = query.page.scene, query.request
    asked = depth_asked(request.question, scene)
    if not asked or scene.exact or request.chance("hazard") >= MAY_BE_HAZARD:
        return None
    scene = perceive_all(models, scene, query.check)
    finding = _from_print(models, replace(query, page=Page(scene, query.page.intents)), look)
    if at_depth(scene, asked):
        return finding
    return finding.hedged(phrases.NOT_SURE_NEARER)


def _special(models: Models, query: Query, look: bool) -> Finding | None:
    """The intents that are not a search for one piece of print."""
    page, request = query.page, query.request
    match intent := request.intent:
        case "expired" | "time_left":
            return expiry.for_each_pack(page, request, partial(_expiry, models, query, look))
        case "cheapest" | "dearest":
            return reasoning.answer_extreme(query, dearest=intent == "dearest")
        case "list":
            return reasoning.answer_list(query)
        case "change" if any(map(str.isdigit, request.said)):
            return reasoning.change_due(query)
        case "read" if request.intents[intent] > LIKELY or not page.scene.lines:
            return description.read_aloud(page)
        case "identify":
            return described(models, page, query.check)
        case "more":
            scene = complete_scene(models, page.scene, query.check)
            return scenery.tell_more(Page(scene, page.intents), models.vlm, query.check)
        case "summary":

            def ask(question: str) -> Finding:
                return _from_print(
                    models, replace(query, request=request_for(page.intents, question)), False
                )

            return gist.gist(page, ask) or described(models, page, query.check)
        case "everything":
            return description.read_aloud(page)
        case "language":
            return language.answer_language(page.scene)
        case "genuine":
            return declined(phrases.NO_GENUINE)
        case "colour" | "appearance":
            if models.vlm is None:
                raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["vlm"]))
            return answer_looks(models.vlm, query)
        case "state":
            return declined(phrases.NO_GUESSES)
        case "distance":
            return declined(phrases.NO_DISTANCES)
        case "closest" | "farthest":
            scene = _with_objects(models, query)
            return places.answer_closest(scene, request.question, far=intent == "farthest")
        case "where":
            return places.answer_where(_with_objects(models, query), request.question)
    return declined(phrases.CANNOT_DO) if KIND_OF[intent] == "refused" else None


def _with_objects(models: Models, query: Query) -> Scene:
    scene = query.page.scene
    if scene.objects is None and models.detector is None:
        raise ModelError(phrases.NEEDS_MODEL.format(part=phrases.PARTS["detector"]))
    return complete_scene(models, scene, query.check)
