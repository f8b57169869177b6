"""A banknote's value and currency, from its print and its looks. Never whether it is genuine."""

import re
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from model.answering.readers.seeing import ask_vlm
from model.answering.rules.description import DESCRIBE
from model.answering.text.banknotes import (
    CURRENCIES,
    NotePrint,
    note_print,
    values_printed,
    whole_values,
)
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.errors import CancelCheck
from model.core.scene import Line, Scene

if TYPE_CHECKING:
    from model.vlm import Vlm

VALUE = "What is the value of this banknote? Answer with a number."
CURRENCY = "Which currency is this banknote? Answer in one word."
_MONEY = re.compile(r"(?i)money|note\b|notes\b|bill|cash|currency|dollar|euro|pound|rupee")
APART = 0.25
"""Two values that are nearer than this share of the picture are on one note."""


def is_a_note(scene: Scene, vlm: "Vlm | None", check: CancelCheck) -> bool:
    """For when the question does not say so. A voucher or a bank's letter has such words too."""
    printed = note_print(scene)
    if not printed or not printed.currency:
        return False
    valued = max(map(len, values_printed(scene, printed.currency).values()), default=0)
    if vlm is None or not (valued or printed.issued) or (printed.issued and valued > 1):
        return printed.issued and valued > 0
    return bool(_MONEY.search(ask_vlm(vlm, scene, DESCRIBE, check, "sight").text))


def answer_note(
    scene: Scene, closer: Callable[[], Scene], vlm: "Vlm | None", check: CancelCheck
) -> Finding:
    """A value is sure if it was read twice with no rival, or once and seen by the VLM too."""
    printed, found = _read(scene)
    if printed and not (printed.currency and [len(x) > 1 for x in found.values()] == [True]):
        again, more = _read(closer())
        printed = again if again and again.currency else printed
        found = {x: max(found.get(x, []), more.get(x, []), key=len) for x in {*found, *more}}
    if printed and printed.currency:
        found = {x: lines for x, lines in found.items() if x in printed.currency.values}
    values = whole_values(Counter({value: len(lines) for value, lines in found.items()}))
    if not printed or not values:
        return declined(phrases.NO_NOTE_VALUE)
    best, seen = values[0], None
    if vlm and (len(found) > 1 or len(found[best]) < 2 or not printed.currency):
        if not printed.currency and not _MONEY.search(
            ask_vlm(vlm, scene, DESCRIBE, check, "sight").text
        ):
            return declined(phrases.NO_NOTE_VALUE)
        figure = re.search(r"\d+", ask_vlm(vlm, scene, VALUE, check, "sight").text.replace(",", ""))
        seen = int(figure.group()) if figure else None
    code = printed.currency.code if printed.currency else _currency_seen(scene, vlm, check)
    others = [x for x in values[1:] if _is_another_note(found[best], found[x])]
    if others:
        both = sorted([best, *others])
        clause = phrases.NOTES.format(
            values=phrases.listed(list(map(str, both))), total=_sum(sum(both), code)
        )
        return _finding(clause, printed, [found[x][0] for x in both]).hedged(phrases.GUESS)
    best = seen if seen in values else best
    finding = _finding(phrases.NOTE.format(value=_sum(best, code)), printed, found[best])
    agreed = len(found[best]) + (seen == best) - sum(len(found[x]) for x in values if x != best)
    whole = not all(line.cut_off for line in found[best])
    return finding if printed.currency and agreed >= 2 and whole else finding.hedged(phrases.GUESS)


def _currency_seen(scene: Scene, vlm: "Vlm | None", check: CancelCheck) -> str:
    """Only ever a guess, for a side with no words that were read."""
    said = ask_vlm(vlm, scene, CURRENCY, check, "sight").text.casefold() if vlm else ""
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
