"""Doses, warnings and allergens. They are quoted as whole blocks, and no score overrides that.

Print next to a dose is in its quotation unless it is clearly something else.
"""

import re
from itertools import groupby, takewhile

from model.answering.text import allergens
from model.answering.text.doses import GROWN, QUANTITY, STRENGTH, Ages, ages_asked, ages_printed
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote
from model.answering.text.values import values_in
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.layout import Statement, quotation
from model.core.request import Request, Risk
from model.core.words import content_words, pattern

Statements = tuple[Statement, ...]

CAUTIONS = ("dose", "warning", "allergen")
UNLIKELY = 0.15
TITLE = 1.3
"""Type this many times larger is a title."""
LONG_LIST = 24
RELATED = 0.3
_RECORDS = ("expiry", "made", "batch", "count", "reference", "size", "phone", "serial")
_SECTIONS = ("storage", "ingredients", "nutrient")
_FORBIDS = pattern(r"\b(?:not|never|doctor|reach)\b")
_LIMITS = pattern(r"exceed|more than|\bmax")
_STORED = pattern(r"\b(?:reach|sight)\b")


def _is_record(page: Page, one: Statement) -> bool:
    """A label and its value, such as a batch number."""
    fields = [field for field in page.fields if field.statement is one]
    named = (sum(page.named(field.label).get(x, 0) for x in _RECORDS) for field in fields)
    return (
        bool(fields) and len(one.text.split()) <= 6 and min(named) > 0.8 and not page.is_dose(one)
    )


def _is_apart(page: Page, one: Statement) -> bool:
    """Clearly no part of a caution."""
    if page.is_dose(one) or (ages_printed(one.text) and not _STORED.search(one.text)):
        return False
    return _is_record(page, one) or page.role(one, *CAUTIONS) < UNLIKELY


def _leads_in(page: Page, one: Statement, first: Statement) -> bool:
    if one is first.heading and one.text.endswith(":"):
        return True
    title = one.lines[0].page.height > TITLE * first.lines[0].page.height
    near = one.paragraph == first.paragraph and not title
    named = page.role(one, "medicine", "shop", "address", "addressee") > LIKELY
    return not (_is_record(page, one) or named) if near else not _is_apart(page, one)


def directions(page: Page) -> Statements:
    """Every dose, with the rest of its paragraph and each later one that may bear on it."""
    found: list[Statement] = []
    for panel in page.layout.panels:
        first = next(filter(page.is_dose, panel), None)
        if first is None:
            continue
        start = panel.index(first)
        lead = takewhile(lambda x: _leads_in(page, x, first), panel[:start][::-1])  # noqa: B023
        found += [x for x in lead if x.paragraph == first.paragraph or len(x.text.split()) < 12]
        for _, group in groupby(panel[start:], lambda one: one.paragraph):
            paragraph = [one for one in group if not _is_record(page, one)]
            bearing = [x for x in paragraph if not _is_apart(page, x) and not _is_stored(x)]
            if any(map(page.is_dose, paragraph)):
                found += [x for x in paragraph if page.role(x, *_SECTIONS) < 0.9 or x in bearing]
            elif bearing:
                found += paragraph
    notes = {note for one in found for note in one.notes}
    found += [
        x for x in page.layout.statements if x.is_footnote and any(n in x.text for n in notes)
    ]
    return page.layout.in_order(found)


def _is_stored(one: Statement) -> bool:
    """ "Keep out of the reach of children" names children, and is not about their dose."""
    return bool(_STORED.search(one.text)) and not QUANTITY.search(one.text)


def _for_ages(statements: Statements, asked: Ages) -> Statements:
    """What names nobody goes with the dose before it. After the last dose, it is everyone's."""
    kept: list[Statement] = []
    shared: list[Statement] = []
    current, grown, addressed = None, asked.least >= GROWN, False
    for one in (one for one in statements if not _is_stored(one)):
        named, counted = ages_printed(one.text), QUANTITY.search(one.text)
        dose = counted and not _LIMITS.search(one.text)
        if named and (dose or not _FORBIDS.search(one.text)):
            current, shared = named, []
        whom = named or current or (Ages(GROWN, 200) if counted else None)
        if whom is None or whom.meets(asked):
            kept.append(one)
            addressed |= whom is not None
        elif not (named or dose) and (grown or not counted or "dose" in counted.group().lower()):
            shared.append(one)  # but a child never gets an adult's number of tablets
    dosed = any(QUANTITY.search(one.text) for one in kept)
    return (*kept, *(shared if dosed else ())) if addressed else ()


def answer_dose(page: Page, request: Request) -> Finding:
    statements = directions(page)
    asked = ages_asked(request.question) or ages_asked(request.context)
    if statements and asked:
        own = page.layout.in_order(_for_ages(statements, asked))
        if not any(QUANTITY.search(one.text) for one in own):
            own = tuple(one for one in own if ages_printed(one.text))
        banded = any(ages_printed(x.text) and QUANTITY.search(x.text) for x in statements)
        if not own and (banded or asked.least < GROWN):
            return not_printed(page.scene, "child" if asked.least < GROWN else "adult")
        statements = own or statements
    if statements:
        return quote(page.scene, statements, "medicine")
    strength = tuple(one for one in page.layout.statements if STRENGTH.search(one.text))
    if strength and page.is_medicine and re.search(r"(?i)\bdos", request.question) and not asked:
        finding = quote(page.scene, strength[:2], "medicine", phrases.STRENGTH_ONLY)
        return finding.hedged(phrases.NOT_SURE)
    return not_printed(page.scene, "dose")


def whole(page: Page, statement: Statement) -> Statements:
    """With its heading, and its paragraph as far as a full stop or print of another kind."""
    if page.is_dose(statement):
        return directions(page)
    paragraph = page.layout.paragraph_of(statement)
    at, heading = paragraph.index(statement), statement.heading

    def joins(one: Statement) -> bool:
        title = one.lines[0].page.height > TITLE * statement.lines[0].page.height
        field = one.cells or re.match(r"[\w ]+:", one.text) or _is_record(page, one)
        return not (title or field or page.role(one, *_SECTIONS, "medicine") > LIKELY)

    def is_open(one: Statement) -> bool:
        return not one.text.endswith((".", "!"))

    above = takewhile(
        lambda x: is_open(x) and joins(x) and not _is_apart(page, x), paragraph[:at][::-1]
    )
    pairs = zip(paragraph[at:], paragraph[at + 1 :], strict=False)
    below = [b for _, b in takewhile(lambda pair: is_open(pair[0]) and joins(pair[1]), pairs)]
    short = heading and len(heading.text.split()) <= 3 and page.role(heading, *CAUTIONS) > LIKELY
    headed = short or (heading and heading.text.endswith(":"))
    under = page.layout.under(statement) if statement.text.endswith(":") else ()
    around = [*above, statement, *below, *under, *([heading] if heading and headed else [])]
    return page.layout.in_order(around)


def _together(page: Page, statements: list[Statement]) -> Statements:
    return page.layout.in_order(x for one in statements for x in whole(page, one))


def warning_about(page: Page, request: Request, least: float = 0.0) -> Finding | None:
    """The print that bears on a question of safety, among what is at `least` likely a warning."""
    printed = [x for x in page.layout.statements if page.role(x, *CAUTIONS, "storage") >= least]
    risk: Risk = "medicine" if page.is_medicine else "allergen"
    subject = request.subject or page.intents.subject(request.context)
    cautions = [x for x in printed if page.role(x, *CAUTIONS) > UNLIKELY]
    for pool in (cautions, printed):
        named = {one: shared_words(subject, one.text) for one in pool}
        if most := max(named.values(), default=0):
            statements = _together(page, [one for one in pool if named[one] == most][:3])
            return quote(page.scene, statements, risk)
    warnings = [one for one in printed if page.role(one, "warning") > 0.3]
    general = all(word.startswith(("danger", "harm", "hazard", "risk")) for word in subject)
    if not warnings or (least and not (general and "this" in request.question)):
        return None
    if general:
        return quote(page.scene, _together(page, warnings), risk)
    vector = page.intents.vector
    asked = vector(" ".join(subject)), vector(request.said)
    likeness = {one: max(float(vector(one.text) @ x) for x in asked) for one in warnings}
    best = max(warnings, key=lambda one: likeness[one])
    finding = quote(page.scene, whole(page, best), risk).hedged(phrases.NOT_SURE_SAFE)
    return finding if likeness[best] > RELATED else None


def answer_warning(page: Page, request: Request) -> Finding:
    if allergens.named_in(request.said) and (found := answer_allergen(page, request)).evidence:
        return found
    if finding := warning_about(page, request):
        return finding
    return declined(phrases.NO_MEDICAL_ADVICE if page.is_medicine else phrases.NO_SAFETY_ADVICE)


def _about_the_dish(page: Page, request: Request, statements: list[Statement]) -> list[Statement]:
    """On a menu, only what is printed under the dish that was named."""
    words = [word for word in content_words(request.question) if not allergens.named_in(word)]
    priced = [one for one in page.layout.statements if re.search(r"\d$", one.text)]
    dish = max(priced, key=lambda one: shared_words(words, one.text), default=None)
    if dish is None or len(priced) < 3 or shared_words(words, dish.text) < 2:
        return statements
    below, near = page.after(dish), [dish]
    while below and below not in priced:
        near.append(below)
        below = page.after(below)
    return [one for one in statements if one in near] or statements


def answer_allergen(page: Page, request: Request) -> Finding:
    """Absence is never inferred."""
    everything = page.layout.statements
    known = allergens.named_in(request.question) or allergens.named_in(request.context)
    general = any(word.startswith("allerg") for word in content_words(request.question))
    names = known or [x for x in request.subject if x.isalpha() and not general]
    found = {x: [one for one in everything if allergens.mentions(one.text, x)] for x in names}
    missing = [name for name in known if not found[name]]
    statements = [one for one in everything if any(one in x for x in found.values())]
    if not names:
        statements = [one for one in everything if page.role(one, "allergen") > LIKELY]
        if not any(allergens.named_in(one.text) for one in statements):
            statements += [one for one in everything if allergens.named_in(one.text)]
    absence = phrases.NOT_MENTIONED.format(name=phrases.listed(missing, "or") or phrases.THAT)
    if not statements:
        return declined(absence) if names else not_printed(page.scene, "allergen")
    quoted = _together(page, _about_the_dish(page, request, statements))
    finding = quote(page.scene, quoted, "allergen", text=_shortened(page, quoted, names))
    return finding.hedged(phrases.NOT_SURE).followed_by(absence) if missing else finding


def _shortened(page: Page, statements: Statements, names: list[str]) -> str:
    """Of a long list of ingredients, only the items that were asked about."""
    said = []
    for one in statements:
        items = re.split(r",\s*(?![^()]*\))", one.text)
        plain = len(one.text.split()) > LONG_LIST and page.role(one, "ingredients") > LIKELY
        kept = [x for x in items if any(allergens.mentions(x, name) for name in names)]
        short = plain and kept and not allergens.QUALIFIED.search(one.text)
        said.append(Statement(", ".join(kept), one.lines, one.paragraph) if short else one)
    return quotation(said)


def answer_opened(page: Page) -> Finding:
    """The printed expiry date holds only while the pack is sealed."""
    timed = [
        x for x in page.layout.statements if any(v.form == "duration" for v in values_in(x.text))
    ]
    found = tuple(one for one in timed if page.role(one, "opened") > 0.3)
    risk: Risk = "medicine" if page.is_medicine else "ordinary"
    return quote(page.scene, found, risk) if found else not_printed(page.scene, "opened")
