"""How much to take: each medicine's directions, by name, and whatever may be missing from them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, cautioned
from model.answering.text.bands import ADULTS, Band, band_asked, band_printed
from model.answering.text.cautions import directions
from model.answering.text.doses import (
    DOSE,
    FORBIDS,
    HOW_OFTEN,
    LIMITS,
    QUANTITY,
    STRENGTH,
    gives_an_amount,
)
from model.answering.text.for_whom import band_of, for_whom, one_band_a_row
from model.answering.text.packs import (
    Pack,
    has_name,
    named_packs,
    names_a_medicine,
    names_a_thing,
    packs_of,
)
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote, quote_whole
from model.answering.text.tables import blank_under, is_a_header, spelt_out
from model.core import phrases
from model.core.answer import Finding, joined_findings
from model.core.layout import Cell, Statements
from model.core.request import Request
from model.core.words import tokens

SHORTEST_NAME = 5


def answer_dose(page: Page, request: Request) -> Finding:
    asked = band_asked(request.question).or_else(band_asked(request.context))
    packs = [pack for pack in _medicines(page) if _has_directions(page, pack)]
    if not packs:
        return _no_directions(page, request, asked)
    if len(packs) == 1:
        packs = [packs[0]._replace(statements=page.layout.statements)]
    findings = [_dose_of(page, x, request, asked) for x in named_packs(packs, request.subject)]
    given = [finding for finding in findings if finding.status != "declined"]
    return none_is_named(given) or joined_findings(given or findings[:1])


def _has_directions(page: Page, pack: Pack) -> bool:
    return any(map(page.is_dose, pack.statements)) or any(x.headings for x in pack.title)


def none_is_named(findings: Sequence[Finding]) -> Finding | None:
    """Of several medicines that are all the wrong one, the names are said, and no doses."""
    if len(findings) < 2 or not all(x.misnamed and x.thing for x in findings):
        return None
    names = dict.fromkeys(phrases.QUOTED.format(text=x.thing) for x in findings)
    clause = phrases.OTHER_MEDICINES.format(names=phrases.listed(list(names)))
    return replace(joined_findings(findings), clause=clause, thing="", value="")


def _medicines(page: Page) -> list[Pack]:
    """A name with no strength, and no other sign of a medicine, is known by its place."""
    packs = packs_of(page, names_a_medicine)
    if packs[0].title:
        return packs
    said = directions(page, page.layout.statements)
    return packs_of(page, lambda _, title: title not in said and names_a_thing(page, title))


def _no_directions(page: Page, request: Request, asked: Band) -> Finding:
    strength = tuple(x for x in page.layout.statements if STRENGTH.search(x.text))
    if strength and page.is_medicine and re.search(r"(?i)\bdos", request.question) and not asked:
        finding = quote(page.scene, strength[:2], "medicine", phrases.STRENGTH_ONLY)
        return finding.hedged(phrases.NOT_SURE)
    return not_printed(page.scene, "dose")


def _dose_of(page: Page, pack: Pack, request: Request, asked: Band) -> Finding:
    bare_title = [x for x in pack.title if not QUANTITY.search(x.text[len(pack.name) :])]
    printed = tuple(x for x in directions(page, pack.statements) if x not in bare_title)
    if charted := [x for x in pack.title if x.headings]:  # its row may say only "stopped"
        printed = page.layout.in_order(x for x in (*printed, *charted) if not is_a_header(x))
    rows = one_band_a_row(printed or pack.title)
    said = for_whom(rows, asked, band_printed(pack.name)) if asked else rows
    if not said:
        return not_printed(page.scene, "adult" if asked.ages == ADULTS.ages else "child")
    name = pack.name if set(pack.title).isdisjoint(said) else ""
    finding = replace(quote_whole(page.scene, said, "medicine", name, printed), thing=pack.name)
    bands = [band for statement in said if (band := band_of(statement))]
    stopped = bool(charted) and not any(map(page.is_dose, said))
    if any(map(gives_an_amount, said)) and not stopped:
        finding = _with_measure_named(_with_how_often(finding, said), Band.of_all(bands), asked)
    elif (
        not stopped
        and any(map(gives_an_amount, rows))
        and all(band.rules_out(asked) for band in bands)
    ):
        finding = finding.doubted(phrases.NO_DOSE_FOR_THEM)
    if blank := [x for row in said if row in pack.title for x in blank_under(row, request.said)]:
        finding = finding.followed_by(phrases.NOTHING_UNDER.format(heading=phrases.listed(blank)))
    if any(sum(map(_is_a_strength, row.cells)) > 1 for row in pack.title if not row.headings):
        finding = finding.doubted(phrases.TWO_MEDICINES)
    if _names_another(page, pack, request):
        return replace(finding.doubted(phrases.OTHER_MEDICINE), misnamed=True)
    return finding


def _is_a_strength(cell: Cell) -> bool:
    """With a name before it. Two of these in one row are two labels, taken for one table."""
    strength = STRENGTH.search(cell.text)
    named = strength and re.search(r"[^\W\d_]{4}", cell.text[: strength.start()])
    return bool(named) and not DOSE.search(cell.text)


def _with_how_often(finding: Finding, said: Statements) -> Finding:
    """Directions that lack it are likely to have lost a line. "Do not drive at night" is not it."""
    directing = (
        spelt_out(x)
        for x in said
        if gives_an_amount(x) or LIMITS.search(x.text) or not FORBIDS.search(x.text)
    )
    if any(map(HOW_OFTEN.search, directing)):
        return finding
    return finding.hedged(phrases.NOT_ALL).followed_by(phrases.NOT_HOW_OFTEN)


def _with_measure_named(finding: Finding, printed: Band, asked: Band) -> Finding:
    """If an age was given and the doses go by weight, or the other way round, that is said."""
    by_age, aged = (any(span.exact for span in band.ages) for band in (printed, asked))
    if aged and not asked.weights and printed.weights and not by_age:
        return finding.followed_by(phrases.GOES_BY_WEIGHT)
    if asked.weights and not aged and by_age and not printed.weights:
        return finding.followed_by(phrases.GOES_BY_AGE)
    return finding


def _medicines_asked(page: Page, request: Request) -> list[str]:
    """Words that may be a medicine's name. What follows "for" is a complaint, or a person."""
    words = tokens(request.question)
    after_for = set(words[words.index("for") :]) if "for" in words else set()

    def is_name(word: str) -> bool:
        if QUANTITY.search(f"1 {word}") or HOW_OFTEN.search(word) or band_asked(word):
            return False
        coined = page.intents.is_rare(word) and after_for.isdisjoint((word, f"{word}s"))
        return coined or page.named(word).get("medicine", 0) > LIKELY

    return [x for x in request.subject if x.isalpha() and len(x) >= SHORTEST_NAME and is_name(x)]


def _names_another(page: Page, pack: Pack, request: Request) -> bool:
    """A warning cannot vouch for a name: a warfarin label may say "do not take aspirin"."""
    vouching = " ".join(
        x.text
        for x in pack.statements
        if x in pack.title or not (FORBIDS.search(x.text) or page.role(x, "warning") > LIKELY)
    )
    names = _medicines_asked(page, request)
    return bool(names) and not any(has_name(name, vouching) for name in names)


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(answer_dose(query.page, query.request), Basis.QUOTATION)


SKILL = Skill(cautioned("dose"), _propose, Basis.QUOTATION, by_code=True)
