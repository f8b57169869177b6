"""An amount of money needs its label. Among rivals the VLM chooses, and arithmetic confirms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from model import phrases
from model.answer import Finding, cannot_read
from model.grounding.passages import above, supported
from model.scene import Line, Scene, joined
from model.words import content_words, print_pattern

_CURRENCY = r"(?:[$\u00a3\u20ac\u00a5\u20b9]|(?<![a-z])(?:RM|Rs\.?|USD|EUR|GBP|CHF|SEK|kr))"
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+\.\d\d|\d{1,3}(?:\.\d{3})+,\d\d|\d+[.,]\d\d|\.\d\d)"
AMOUNT = print_pattern(
    rf"""(?:(?<!\w)-)?(?:{_CURRENCY} )?(?<![\d.,/:]){_FIGURE}(?![\d/]|[.,]\d
    | (?:%|[kmc]?[gl]\b|oz\b|lbs?\b))(?: (?:\u20ac|kr\b))?
    |{_CURRENCY} \d+(?:,\d{{3}})*(?![\d.,:]*\d)|(?<![\d.,])\d+(?:p\b| (?:\u20ac|kr\b|\u00a2))"""
)
_TAX = r"\b(?:tax|vat|[gsh]st)\b"
_LABELS = {
    "total": (
        r"""t[o0]ta[l1i]|(?:amount|amt|balance) (?:due|payable|paid|owed)|to pay|\bnett?\b|payable
        |please pay|^\W*(?:amount|due)\W*$""",
        rf"""su\w.? t[o0]ta|(?:q(?:uanti)?ty|\bitems?)[\W\d]*$|total included|\bex(?:cl?\w*)?\b
        |before|saving|saved|disc|points|tender|change|in total|total {_TAX}
        |{_TAX} (?:total|payable|amount)|total (?:paid|cash)|weight|\bwt\b""",
    ),
    "subtotal": (r"su\w.? t[o0]ta[l1i]|total.*(?:excl|before)", ""),
    "change": (r"(?<![a-z])change", ""),
    "tax": (_TAX, r"incl(?!uded)|excl|total sales|before|after"),
    "tip": (r"\btip\b|gratuity|service charge", ""),
    "discount": (r"disc|saving|saved", ""),
    "cash": (r"cash(?!ier)|tender|received", r"change|back"),
    "balance": (r"balance", ""),
    "price": (r"price|\bnow\b|\bonly\b|\bcost|\bfare\b", r"\bwas\b|unit|\bper\b|\bold\b"),
}
_RULES = {
    kind: (print_pattern(wanted), print_pattern(unwanted or "(?!)"))
    for kind, (wanted, unwanted) in _LABELS.items()
}
_FINAL = print_pattern(r"grand|round|\bdue\b|payable|to pay|\bnett?\b|after")
_ROUNDING = print_pattern(r"ound|adj")
_IS_MONEY = print_pattern(rf"{_CURRENCY}|\dp$|\u00a2")
_GENERAL = frozenset("price cost everything all meal shopping purchase order expensive".split())
_DOCUMENT = print_pattern(
    r"receipt|invoice|cashier|sub.?total|\bchange\b|\bcash\b|t[o0]tal|\bbill\b|\bdue\b|\bpay\b"
)


@dataclass(frozen=True)
class _Amount:
    text: str
    value: Decimal
    line: Line
    label: str
    label_lines: tuple[Line, ...]


def _value(text: str) -> Decimal:
    cents = re.search(r"[.,]\d\d(?!\d)", text)
    return Decimal(re.sub(r"\D", "", text)) / (100 if cents else 1)


def _find(scene: Scene) -> list[_Amount]:
    amounts = []
    for row in scene.rows:
        label, sources = "", []
        for line in row:
            end = 0
            for match in AMOUNT.finditer(line.text):
                label, end = f"{label} {line.text[end : match.start()]}", match.end()
                if not re.search(r"[A-Za-z]{4}", label) and (upper := _label_above(scene, line)):
                    label, sources = upper.text, [upper]
                text = match.group().strip()
                amounts.append(_Amount(text, _value(text), line, label.strip(), tuple(sources)))
                label, sources = "", []
            label += " " + line.text[end:]
            sources.append(line)
    return amounts


def _label_above(scene: Scene, line: Line) -> Line | None:
    """Only for an amount alone on its row: a column's heading is not the label of its first row."""
    upper = above(scene, line)
    if upper is None or len(AMOUNT.findall(joined(scene.row_of(line)))) > 1:
        return None
    return None if re.search(r"\d", joined(scene.row_of(upper))) else upper


def is_transaction(scene: Scene) -> bool:
    """A receipt, a bill or the like, whose dates and strengths are not a product's."""
    amounts = len(AMOUNT.findall(scene.text))
    return (
        amounts >= 1
        and len(_DOCUMENT.findall(scene.text)) + amounts >= 4
        and bool(_DOCUMENT.search(scene.text))
    )


def _labelled(amounts: list[_Amount], kind: str) -> list[_Amount]:
    wanted, unwanted = _RULES[kind]
    return [one for one in amounts if wanted.search(one.label) and not unwanted.search(one.label)]


def _paid(amounts: list[_Amount]) -> Decimal | None:
    """The cash handed over less the change, where both are printed."""
    cash, change = _labelled(amounts, "cash"), _labelled(amounts, "change")
    return cash[-1].value - change[0].value if cash and change else None


def _totals(amounts: list[_Amount]) -> list[_Amount]:
    """The total is settled before payment, and a rounded or grand total replaces an earlier one."""
    totals = [one for one in _labelled(amounts, "total") if one.value]
    if payment := _labelled(amounts, "cash") + _labelled(amounts, "change"):
        first = min(one.line.row for one in payment)
        totals = [one for one in totals if one.line.row < first] or totals
    if totals:
        later = amounts[amounts.index(totals[-1]) + 1 :][:3]
        steps = [one.value for one in later if _ROUNDING.search(one.label) and 0 < one.value < 1]
        if rounded := [one for one in later if abs(one.value - totals[-1].value) in steps]:
            return rounded[:1]
    return totals[-1:] if totals and _FINAL.search(totals[-1].label) else totals


def answer_amount(scene: Scene, kind: str, question: str, ask_vlm: Callable[[], str]) -> Finding:
    amounts, receipt = _find(scene), is_transaction(scene)
    if kind == "price":
        item = set(content_words(question)) - _GENERAL
        if rows := [one for one in amounts if item & set(content_words(one.label))]:
            return _quoted(scene, rows)
        if receipt and item:
            return cannot_read(kind)
        kind = "total" if receipt else kind
    fitting = _totals(amounts) if kind == "total" else _labelled(amounts, kind)
    paid = _paid(amounts) if kind == "total" else None
    if paid and (confirmed := [one for one in fitting if one.value == paid]):
        return _finding(scene, kind, confirmed)
    if paid and (implied := [one for one in amounts if one.value == paid]):
        finding = _finding(scene, kind, implied)
        return finding.hedged(phrases.GUESS) if fitting else finding
    if not fitting and not receipt and kind in ("price", "total"):
        fitting = [one for one in amounts if _IS_MONEY.search(one.text)]
        kind = "price" if fitting else kind
    if len({one.value for one in fitting}) == 1:
        finding = _finding(scene, kind, fitting)
        return finding.hedged(phrases.GUESS) if paid else finding
    unlabelled = amounts if kind == "price" or (kind == "total" and receipt) else []
    if not fitting and not unlabelled:
        return cannot_read(kind)
    proposed = {_value(match.group()) for match in AMOUNT.finditer(ask_vlm())}
    if chosen := [one for one in fitting or unlabelled if one.value in proposed and one.value]:
        finding = _finding(scene, kind, chosen).by("vlm")
        last_total = kind == "total" and chosen[-1:] == fitting[-1:] and not paid
        return finding if last_total else finding.hedged(phrases.GUESS)
    if fitting and kind == "total":
        return _finding(scene, kind, fitting[-1:]).hedged(phrases.GUESS)
    return _quoted(scene, fitting).hedged(phrases.NOT_SURE_WHICH) if fitting else cannot_read(kind)


def _finding(scene: Scene, kind: str, same: list[_Amount]) -> Finding:
    best = max(same, key=lambda one: (not one.line.cut_off, one.line.confidence))
    clause = phrases.VALUE.format(name=phrases.THINGS[kind][0], value=best.text)
    return supported(scene, clause, [best.line], best.text, best.label_lines)


def _quoted(scene: Scene, amounts: list[_Amount]) -> Finding:
    rows = list(dict.fromkeys(scene.row_of(one.line) for one in amounts))[:3]
    text = "; ".join(map(joined, rows))
    return supported(scene, phrases.SAYS.format(text=text), [x for row in rows for x in row], text)
