"""A banknote's value and currency, from its print and its looks. Never whether it is genuine."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.readers.seeing import ask_vlm
from model.answering.skills.description import DESCRIBE
from model.answering.skills.skill import Skill, assistant
from model.answering.text.banknotes import (
    CURRENCIES,
    NotePrint,
    note_print,
    values_printed,
    whole_values,
)
from model.answering.text.page import LIKELY
from model.core import phrases
from model.core.answer import Evidence, Finding
from model.core.errors import CancelCheck
from model.core.scene import Line, Scene
from model.perception.perceiver import looked_closer

if TYPE_CHECKING:
    from model.vlm import Vlm

VALUE = "What is the value of this banknote? Answer with a number."
CURRENCY = "Which currency is this banknote? Answer in one word."
_MONEY = re.compile(r"(?i)money|note\b|notes\b|bill|cash|currency|dollar|euro|pound|rupee")
READ_TWICE, READ_ONCE = 0.97, 0.78
"""The chance that a value is right."""
UNREAD = 0.5
"""What a refusal is worth. A guess from the other print on a note is worth less."""
_OF_A_NOTE = "money identify price total sum cash change count".split()
_OF_ANY_PRINT = "number product name text read measure".split()
APART = 0.25
"""Two values that are nearer than this share of the picture are on one note."""


def _is_a_note(scene: Scene, vlm: "Vlm | None", check: CancelCheck) -> bool:
    """For when the question does not say so. A voucher or a bank's letter has such words too."""
    printed = note_print(scene)
    if not printed or not printed.currency:
        return False
    valued = max(map(len, values_printed(scene, printed.currency).values()), default=0)
    if vlm is None or not (valued or printed.issued) or (printed.issued and valued > 1):
        return printed.issued and valued > 0
    return bool(_MONEY.search(ask_vlm(vlm, scene, DESCRIBE, check).text))


def _valued(
    scene: Scene, closer: Callable[[], Scene], vlm: "Vlm | None", check: CancelCheck
) -> Claim:
    """A value is likely if it was read twice with no rival, or once and seen by the VLM too."""
    printed, found = _read(scene)
    if printed and not (printed.currency and [len(x) > 1 for x in found.values()] == [True]):
        again, more = _read(closer())
        printed = again if again and again.currency else printed
        found = {x: max(found.get(x, []), more.get(x, []), key=len) for x in {*found, *more}}
    if printed and printed.currency:
        found = {x: lines for x, lines in found.items() if x in printed.currency.values}
    values = whole_values(Counter({value: len(lines) for value, lines in found.items()}))
    if not printed or not values:
        return Claim.refusal(phrases.NO_NOTE_VALUE, UNREAD)
    best, seen = values[0], None
    if vlm and (len(found) > 1 or len(found[best]) < 2 or not printed.currency):
        if not printed.currency and not _MONEY.search(ask_vlm(vlm, scene, DESCRIBE, check).text):
            return Claim.refusal(phrases.NO_NOTE_VALUE, UNREAD)
        figure = re.search(r"\d+", ask_vlm(vlm, scene, VALUE, check).text.replace(",", ""))
        seen = int(figure.group()) if figure else None
    code = printed.currency.code if printed.currency else _currency_seen(scene, vlm, check)
    others = [x for x in values[1:] if _is_another_note(found[best], found[x])]
    if others:
        both = sorted([best, *others])
        clause = phrases.NOTES.format(
            values=phrases.listed(list(map(str, both))), total=_sum(sum(both), code)
        )
        return Claim(_finding(clause, printed, [found[x][0] for x in both]), Basis.PRINT, READ_ONCE)
    best = seen if seen in values else best
    finding = _finding(phrases.NOTE.format(value=_sum(best, code)), printed, found[best])
    agreed = len(found[best]) + (seen == best) - sum(len(found[x]) for x in values if x != best)
    whole = not all(line.cut_off for line in found[best])
    twice = printed.currency and agreed >= 2 and whole
    return Claim(finding, Basis.PRINT, READ_TWICE if twice else READ_ONCE)


def _currency_seen(scene: Scene, vlm: "Vlm | None", check: CancelCheck) -> str:
    """Only ever a guess, for a side with no words that were read."""
    said = ask_vlm(vlm, scene, CURRENCY, check).text.casefold() if vlm else ""
    return next(
        (x.code for x in CURRENCIES if re.search(x.signs, said.replace("euros", "euro"))), ""
    )


def _read(scene: Scene) -> tuple[NotePrint | None, dict[int, list[Line]]]:
    printed = note_print(scene)
    return printed, values_printed(scene, printed.currency) if printed else {}


def _is_another_note(first: list[Line], second: list[Line]) -> bool:
    """Both values are clear and about as large, and they lie well apart."""
    a, b = (max(lines, key=lambda x: x.page.height) for lines in (first, second))
    gap = abs(complex(*a.box.centre) - complex(*b.box.centre))
    alike = 0.5 < a.page.height / b.page.height < 2
    return gap > APART and alike and min(a.confidence, b.confidence) > 0.98


def _sum(value: int, code: str) -> str:
    return f"{value} {phrases.CURRENCIES[code][value != 1]}" if code else str(value)


def _finding(clause: str, printed: NotePrint, lines: list[Line]) -> Finding:
    evidence = tuple(map(Evidence.of, dict.fromkeys((*lines, *printed.lines))))
    return Finding(clause, "answered", "ocr", evidence, lines[0].text)


def _fit(query: Query) -> float:
    """Of a note, a plain question such as "what does it say?" asks for its value."""
    request = query.request
    plain = request.chance(*_OF_ANY_PRINT) * (not request.subject)
    fit = request.chance(*_OF_A_NOTE) + plain
    return 1.0 if fit > 0.5 and note_print(query.page.scene) else 0.0


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    scene, vlm, check = query.page.scene, assistant(models, query), query.check
    if query.request.chance("money") > LIKELY or _is_a_note(scene, vlm, check):
        yield _valued(scene, partial(looked_closer, models, scene, check), vlm, check)


SKILL = Skill(_fit, _propose, Basis.PRINT)
