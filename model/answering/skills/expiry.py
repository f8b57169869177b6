"""Has it expired? A verdict is given only when every reading of the print agrees."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.printed import found_in_print
from model.answering.skills.skill import Skill, likeliest
from model.answering.text.packs import Pack, named_packs, names_a_medicine, names_a_thing, packs_of
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import doubt, not_printed, quote
from model.answering.text.values import NO_YEAR, days_in, days_meant, order_marked
from model.answering.understanding.requests import request_for
from model.core import phrases
from model.core.answer import Evidence, Finding, joined_findings
from model.core.layout import Statement, lines_of, quotation
from model.core.request import Request
from model.core.words import pattern, squashed

DEADLINES = ("What is the expiry date?", "What is the due date?")
DOUBTED_DATE = 0.7
"""The chance of a verdict on a date that is itself in doubt."""
YEAR_FIRST_WITHIN = 3
"""27/03/26 may have its year first, unless that would be more than so many years from today."""
_STARTS_A_CLOCK = pattern(
    r"""\b(?:open(?:ed|ing)|once open|mix(?:ed|ing)|made up|reconstitut|dilut|prepared|thaw
    |defrost|first us|in use)"""
)
_A_YEAR = re.compile(r"20\d\d")


def for_each_pack(page: Page, request: Request, answer: Callable[[Page], Finding]) -> Finding:
    """Where two packs each have an expiry, the one that was named, or else each by its name."""
    if len(packs := _dated_packs(page)) < 2:
        return answer(page)
    findings = []
    for pack in named_packs(packs, request.subject):
        own = set(lines_of(pack.statements))
        scene = replace(page.scene, lines=tuple(x for x in page.scene.lines if x in own))
        findings.append(answer(Page(scene, page.intents)).about(pack.name))
    return joined_findings(sorted(findings, key=lambda finding: not finding.warns))


def _dated_packs(page: Page) -> list[Pack]:
    labelled = {field.statement for field in _expiries(page)}
    packs = packs_of(page, _names_a_pack) if len(labelled) > 1 else []
    return [pack for pack in packs if labelled.intersection(pack.statements)]


def _names_a_pack(page: Page, statement: Statement) -> bool:
    return names_a_medicine(page, statement) or names_a_thing(page, statement)


def _expiries(page: Page) -> list[Field]:
    """Every date or year that its label calls one, be that label a sentence."""
    dated = (x for x in page.fields if x.form == "date" or _A_YEAR.fullmatch(x.text))
    return [x for x in dated if page.named(x.label).get("expiry", 0) > LIKELY]


def _days(page: Page, text: str, today: date) -> set[date]:
    """Each day that a printed date can mean."""
    if _A_YEAR.fullmatch(text):
        return {date(int(text), 12, 31)}
    if (order := order_marked(page.scene.text)) and (days := days_meant(text, order)):
        return days
    year_first = days_meant(text, "YMD") if re.fullmatch(r"\d\d\W\d\d\W\d\d", text) else ()
    likely = (day for day in year_first if abs(day.year - today.year) <= YEAR_FIRST_WITHIN)
    return days_meant(text).union(likely)


def against_today(page: Page, expiry: Finding, today: date, verdict_first: bool) -> Finding:
    """`expiry` gives the date that the readers chose."""
    rivals = [x for x in _expiries(page) if squashed(x.text) != squashed(expiry.value)]
    texts = (expiry.value, *(field.text for field in rivals))
    days = {day for text in texts for day in _days(page, text, today)}
    if not days:
        return expiry
    if any(day.year == NO_YEAR for day in days):
        return expiry.followed_by(phrases.NO_YEAR)
    left = sorted((day - today).days for day in days)
    boxes = {evidence.box for evidence in expiry.evidence}
    lines = tuple(line for line in page.scene.lines if line.box in boxes)
    if left[0] < 0 <= left[-1]:
        if not rivals:
            return expiry.followed_by(phrases.TWO_READINGS).hedged(phrases.NOT_SURE)
        dated = page.layout.in_order([*page.layout.holding(lines), *(x.statement for x in rivals)])
        return quote(page.scene, dated, "ordinary").doubted(phrases.DATES_DIFFER)
    past = left[0] < 0
    if not past and _shortens_life(page):
        return with_life_once_opened(page, expiry, today).doubted(phrases.MAY_NOT_KEEP)
    if hedge := doubt(page.scene, lines, "ordinary", expiry.value):
        expiry = expiry.hedged(hedge)
    verdict = _time_from(min(left, key=abs), several=len(left) > 1)
    if verdict_first:
        verdict = f"{phrases.IS_PAST if past else phrases.IS_NOT_PAST}. {verdict}"
    if expiry.status != "answered":
        verdict = phrases.IF_SO.format(verdict=phrases.continued(verdict))
    return replace(expiry.followed_by(phrases.sentence(verdict)), warns=past)


def _shortens_life(page: Page) -> list[Statement]:
    """Such as "Discard 7 days after mixing". The printed date then holds only until that."""
    timed = (x for x in page.layout.statements if days_in(x.text) is not None)
    return [
        x
        for x in timed
        if not page.is_dose(x)
        and (page.role(x, "opened") > LIKELY or _STARTS_A_CLOCK.search(x.text))
    ]


def with_life_once_opened(page: Page, expiry: Finding, today: date) -> Finding:
    """Adds how long it keeps, and if the label says when that began, whether it has run out."""
    lives = _shortens_life(page)
    if not lives or expiry.status == "declined":
        return expiry
    started = [x for x in page.fields if x.form == "date" and _STARTS_A_CLOCK.search(x.label)]
    said = page.layout.in_order([*lives, *(x.statement for x in started)])
    finding = expiry.followed_by(phrases.sentence(phrases.ALSO_SAYS.format(text=quotation(said))))
    finding = replace(finding, evidence=(*expiry.evidence, *map(Evidence.of, lines_of(said))))
    longest = timedelta(max(days_in(one.text) or 0 for one in lives))
    starts = {day for x in started for day in _days(page, x.text, today)}
    if starts and min(starts).year > NO_YEAR and max(starts) < today - longest:
        return finding.followed_by(phrases.RUN_OUT)
    return finding


def _time_from(days: int, several: bool) -> str:
    """Rounded down, and so never more than there is."""
    unit = (abs(days) > 92) + (abs(days) >= 730)
    count = abs(days) // (1, 31, 365)[unit]
    time = f"{count} {phrases.SPANS[unit][count != 1]}"
    time = phrases.AT_LEAST.format(time=time) if several and unit < 2 else time
    return (phrases.PAST if days < 0 else phrases.LEFT if days else phrases.TODAY).format(time=time)


def _fit(query: Query) -> float:
    """A bare date is for the readers, unless there are two packs, or a medicine keeps for less."""
    page = query.page
    if query.request.intent != "expiry":
        return likeliest("expired", "time_left")(query)
    return float(len(_dated_packs(page)) > 1 or bool(page.is_medicine and _shortens_life(page)))


def _answer(models: Models, query: Query, page: Page) -> Finding:
    intent, today = query.request.intent, date.today()
    if intent == "expiry":
        found = found_in_print(models, replace(query, page=page))
        return with_life_once_opened(page, found, today) if page.is_medicine else found
    for question in DEADLINES[: 1 if intent == "expired" else None]:
        dated = replace(query, page=page, request=request_for(page.intents, question))
        if (found := found_in_print(models, dated)).status != "declined":
            found = replace(found, chance=1.0 if found.status == "answered" else DOUBTED_DATE)
            return against_today(page, found, today, intent == "expired")
    return not_printed(page.scene, "expiry")


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    found = for_each_pack(query.page, query.request, partial(_answer, models, query))
    yield Claim.of(found, Basis.PRINT, 1.0 if query.request.intent == "expiry" else found.chance)


SKILL = Skill(_fit, _propose, Basis.PRINT, by_code=True)
