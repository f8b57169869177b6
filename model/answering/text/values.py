"""Finds dates, amounts, phone numbers and quantities in print.

A loose pattern says where one might be, and a library says whether it is one, and what it is.
"""

import math
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from model.core.figures import GROUPED, in_figures, plain_marks
from model.core.words import FUNCTION_WORDS, pattern

Form = Literal["web", "date", "time", "phone", "amount", "duration", "quantity", "number", "code"]

PHONE_REGIONS = "US GB AU IN IE NZ ZA SG NG KE PH MY".split()
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"""
_DAY, _YEAR, _GAP = r"\d\d?(?:st|nd|rd|th)?", r"(?:1[5-9]|20)\d\d", r"[ ,/.-]{0,2}"
_ENDS = r"(?:(?![\d:]|[.,/]\d)|(?=\d\d?:\d\d))"
_DATE = rf"""(?<![\d/])(?<!\d[.:-])(?:{_YEAR}(?P<a>[/.-])\d\d?(?P=a)\d\d?
    |\d\d?(?P<b>[/.-])\d\d?(?P=b)(?:{_YEAR}|\d\d)
    |(?<!\d )(?:\d\d \d\d (?:{_YEAR}|[2-4]\d)|{_YEAR} \d\d \d\d|[01]\d {_YEAR})(?! \d+\b(?!:))
    |{_YEAR}{_GAP}{_MONTH}(?:{_GAP}\d\d?)?
    |{_DAY}(?: of)?{_GAP}{_MONTH}(?:{_GAP}(?:{_YEAR}|\d\d))?
    |(?<![a-z]){_MONTH}{_GAP}(?:(?:{_DAY}{_GAP})?{_YEAR}|{_DAY}(?:[ ,/]+\d\d)?)
    |\d\d?[/.-]{_YEAR}|{_YEAR}[/.-]\d\d|\d\d/\d\d(?![/-])){_ENDS}"""
STAMP = re.compile(r"\d(?:[ ./-]?\d){2,7}(?: [A-Z]{2} \d\d?)?(?![\d:])")
"""Figures that are a date only after a date's label, such as 150327."""
_SIGN = r"(?:[$\u00a2-\u00a5\u20a0-\u20bf]|(?<![a-z])(?-i:[A-Z]{1,3}\$|[A-Z]{1,3}|Rs\.?|Ksh))"
_FIGURE = rf"{GROUPED}|\d+(?:,\d{{2,3}})*(?:[.,]\d+)?|\.\d+"
_AMOUNT = rf"""(?:(?<!\w)-)?(?:{_SIGN} ?-?(?:{_FIGURE})
    |{GROUPED}(?:(?<=[.,]\d\d)|(?= ?\u20ac))|(?<![\d.,/:])(?:\d+(?:,\d{{2,3}})*|)[.,]\d\d
    |(?<![\d.,])\d+(?:p\b| ?[\u20ac\u00a2]))(?![\d:]|[.,/]\d| ?%)"""
_BARE_AMOUNT = r"(?:(?<!\w)-)?(?<![\d.,/:])\d+(?:,\d{2,3})*[.,]\d\d(?![\d:]|[.,/]\d| ?%)"
_COUNT = rf"(?:{_FIGURE})?[\u00bc-\u00be\u2153-\u215e]|(?:\d+ )?\d/\d|{_FIGURE}"
_MEASURE = rf"""(?:(?<!\w)[-<])?(?<![\d.,])(?:{_COUNT})(?: ?(?:-|to) ?(?:{_COUNT}))? ?
    (?P<unit>%|\u00b0 ?[cf]?(?![a-z])|fl\.? ?oz|[^\W\d_]+)"""
_WEB = r"[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S+\w|[\w.-]{3,}\.(?:com|org|net|gov|co)\b\S*"
_TIME = r"(?<![\d:])[0-2]?\d(?::[0-5]\d){1,2}(?: ?[ap]\.?m\b)?|\d\d?(?:\.\d\d)? ?[ap]m\b"
_ORDER = pattern(
    r"\b(Y{2,4}|DD|MM|year|month|day)\W{0,3}(MM|DD|month|day)\W{0,3}(Y{2,4}|DD|year|day)\b"
)
_LEADING = pattern(
    r"(?<![\w)])(?:[-<>\u00b1\u2264\u2265]|minus )?[$\u00a2-\u00a5\u20a0-\u20bf]?-?(?<!\.)\.?$"
)
_TRAILING = pattern(
    r"""(?: ?[$\u00a2-\u00a5\u20a0-\u20bf](?!\d)|(?-i: ?(?:EUR|USD|GBP|CHF|kr)\b)|(?<=%) ?RH
    |\+(?!\w)|[km]\b| (?:million|billion|lakh|crore)\b)?
    (?:/\d*[^\W\d_]+| (?:per|a|an) (?:kg|lb|hour|day|week|month|year)\b)?
    (?:-(?! ?\w)|(?-i: ?(?:CR|DR|OD|Cr|Dr)\b(?!\.? [A-Z][a-z]))| (?:in )?(?:credit|debit)\b(?! card)
    | overdrawn\b)?"""
)
_JOINS_A_RANGE = pattern(r" ?(?:-|\u2014|~|to|till?|until|through|thru) ?")
_NOT_UNITS = FUNCTION_WORDS | set("am pm st nd rd th x no point points".split())


class Value(NamedTuple):
    form: Form
    text: str
    start: int
    end: int


@cache
def _date_parser(order: str) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {
        "DATE_ORDER": order,
        "PARSERS": ["absolute-time"],
        "PREFER_DAY_OF_MONTH": "last",
        "RELATIVE_BASE": datetime(NO_YEAR, 1, 1),
    }
    return DateDataParser(languages=["en"], settings=settings)


NO_YEAR = 1904
"""A date that is printed without its year gets this one, which has a 29th of February."""


def spaced(text: str) -> str:
    """APR302013 becomes APR 30 2013. No character changes."""
    text = re.sub(r"(?i)(?<=[a-z]{3})(?=\d)|(?<=\d)(?=[a-z]{3})", " ", text)
    return re.sub(r"(?i)(?<=[a-z] )(\d\d)((?:19|20)\d\d)$", r"\1 \2", text)


def order_marked(text: str) -> str:
    """Such as "YMD", where the print says that its dates are YY/MM/DD. Otherwise empty."""
    marks = {"".join(x[0] for x in match).upper() for match in _ORDER.findall(text)}
    return marks.pop() if len(marks) == 1 and marks <= {"YMD", "DMY", "MDY"} else ""


def days_meant(text: str, order: str = "") -> set[date]:
    """Each day that it means in some country, or in this `order`. A month means its last day."""
    if order:
        return _in_order(text, order)
    text = spaced(text)
    texts, orders = [text], ["YMD"] if re.match(_YEAR, text) else ["DMY", "MDY"]
    if short := re.fullmatch(r"(\d\d|[A-Za-z]+)\W+(\d\d)", text):  # 08/27 may be August 2027
        texts = [f"{short[1]}/20{short[2]}", *([] if short[1].isdigit() else texts)]
        if short[1].isdigit() and not (int(short[1]) <= 12 < int(short[2])):
            texts, orders = [text], orders
    found = (_date_parser(order).get_date_data(x).date_obj for x in texts for order in orders)
    days = {one.date() for one in found if one}
    # The parser takes 69 and above for the last century, and print is seldom so old.
    return {x.replace(year=x.year + 100) if _is_last_century(x, text) else x for x in days}


def _in_order(text: str, order: str) -> set[date]:
    run = re.fullmatch(r"(\d\d)(\d\d)(\d\d)|(\d{1,4})\W(\d\d?)\W(\d{1,4})", text)
    if not run:
        return set()
    parts = dict(zip(order, map(int, filter(None, run.groups())), strict=True))
    try:
        return {date(2000 + parts["Y"] % 100, parts["M"], parts["D"])}
    except ValueError:
        return set()


def days_in(text: str) -> int | None:
    """The longest time that it names, as "28 days" and "one month" do, rounded up."""
    figures = re.findall(r"(?i)(\d{1,3}|\ba) ?-?(hour|day|week|month|year)s?\b", in_figures(text))
    days = {"h": 1 / 24, "d": 1, "w": 7, "m": 31, "y": 366}
    lengths = (int(n.lower().replace("a", "1")) * days[unit[0].lower()] for n, unit in figures)
    return max(map(math.ceil, lengths), default=None)


def _is_last_century(day: date, text: str) -> bool:
    return NO_YEAR < day.year < 1980 and str(day.year) not in text


def amount_of(text: str) -> Decimal | None:
    from price_parser import Price

    return Price.fromstring(plain_marks(text).replace("'", "")).amount


def _is_money(match: re.Match[str]) -> bool:
    from price_parser import Price

    price, letters = Price.fromstring(match.group()), re.sub(r"[^A-Za-z]", "", match.group())
    if len(letters) == 1 and not re.search(r"[.,]\d\d$|\dp$", match.group()):
        return False
    known = letters in ("", "p", "R") or "$" in match.group() or letters in (price.currency or "")
    return price.amount is not None and known


def _is_phone(match: re.Match[str]) -> bool:
    import phonenumbers

    def possible(region: str) -> bool:
        return phonenumbers.is_possible_number_string(match.group(), region)

    amounts = re.search(r"(?<![\d.])\d+\.\d\d(?![\d.])", match.group())
    return not amounts and not match.group().isdigit() and any(map(possible, PHONE_REGIONS))


@cache
def _units() -> Any:
    import pint

    return pint.UnitRegistry()


@lru_cache(1024)
def dimension(unit: str) -> str | None:
    """Such as "[mass]". None if it is no unit."""
    plain = unit.casefold()
    if plain in ("%", "iu") or (plain.startswith(("\u00b0", "fl")) and len(plain) <= 6):
        return plain[0]
    if plain in _NOT_UNITS or (len(plain) == 1 and plain not in "glmvwh"):
        return None
    for spelling in (plain, unit, plain.replace("j", "J").replace("w", "W")):
        if (known := _unit(spelling)) is not None:
            return str(known.dimensionality)
    return None


def _unit(spelling: str) -> Any:
    """None unless pint can measure with it. It knows many a word that it then fails on."""
    try:
        unit = _units().Unit(spelling)
        return unit if spelling.isalpha() and unit.dimensionality is not None else None
    except Exception:
        return None


def unit_name(quantity: str) -> str:
    unit = re.sub(r".*[\d ]", "", quantity).casefold()
    return "percent" if unit.startswith("%") else str(_unit(unit) or "")


def _measures(time: bool) -> Callable[[re.Match[str]], bool]:
    return lambda m: (found := dimension(m["unit"])) is not None and (found == "[time]") == time


def _always(_: re.Match[str]) -> bool:
    return True


_FORMS: tuple[tuple[Form, str, Callable[[re.Match[str]], bool]], ...] = (
    ("web", _WEB, _always),
    ("date", _DATE, lambda match: bool(days_meant(match.group()))),
    ("time", _TIME, _always),
    ("phone", r"(?<![\w.])\+?\(?\d(?:[ ().-]{0,2}\d){6,13}(?![\d.,]*\d)", _is_phone),
    ("duration", _MEASURE, _measures(time=True)),
    ("quantity", _MEASURE, _measures(time=False)),
    ("amount", _AMOUNT, _is_money),
    ("amount", _BARE_AMOUNT, _always),
    ("number", rf"(?<![\w/-])-?(?:{_COUNT})(?![\w/-]|[.,]\d)", _always),
    ("code", r"(?<![\w-])[\w/-]*\d[\w/-]*", _always),
)  # fmt: skip
"""Where two overlap, the first has it."""
_COMPILED = [(form, pattern(expression), holds) for form, expression, holds in _FORMS]


@lru_cache(4096)
def values_in(text: str) -> tuple[Value, ...]:
    found: list[Value] = []
    for form, shape, holds in _COMPILED:
        for match in shape.finditer(plain_marks(text)):
            start, end = match.span()
            if all(end <= x.start or start >= x.end for x in found) and holds(match):
                found.append(Value(form, text[start:end], start, end))
    return tuple(sorted(found, key=lambda value: value.start))


def whole_value(text: str, value: Value) -> str:
    """With all that changes its sense: its sign, its unit, a CR, and the other end of a range."""
    plain, (start, end) = plain_marks(text), (value.start, value.end)
    if value.form in ("web", "phone", "code"):
        return value.text
    for other in values_in(text):
        gap = plain[other.end : start] if other.end <= start else plain[end : other.start]
        between = gap == " and " and re.search(r"(?i)between $", plain[: min(start, other.start)])
        # "Tea 2 - 3.50" is no range, but "9 - 5pm" is.
        alike = (
            other.form == value.form
            or (other.form == "number" and value.form != "amount" and other.end <= start)
            or (value.form == "number" and other.form != "amount" and other.start >= end)
        )
        signed = not gap.strip() and plain[max(start, other.start)] == "-" and not gap
        if other != value and alike and (_JOINS_A_RANGE.fullmatch(gap) or between or signed):
            start, end = min(start, other.start), max(end, other.end)
    if value.form in ("time", "date") and (
        first := re.search(r"(?<![\w.:/-])\d\d?(?:[.:]\d\d)? ?- ?$", plain[:start])
    ):
        start = first.start()
    if value.form not in ("time", "date"):
        leading, trailing = _LEADING.search(plain[:start]), _TRAILING.match(plain, end)
        start, end = leading.start() if leading else start, trailing.end() if trailing else end
    if value.form == "amount" and plain[start - 1 : start] + plain[end : end + 1] == "()":
        start, end = start - 1, end + 1  # an accountant's minus
    return text[start:end]


def prepare_parsers() -> None:
    """They take a second or two to start."""
    values_in("1 May 2030, $1.50, 2 kg, +44 20 7946 0000, 1/5/2030")
