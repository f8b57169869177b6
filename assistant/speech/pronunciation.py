"""Rewrites text as a person would read it aloud, leaving nothing that a synthesiser could obey."""

import re
import textwrap
import unicodedata
from collections.abc import Callable
from datetime import date

from num2words import num2words

from assistant.speech import lexicon
from model.core.figures import FRACTION, GROUPED, RAISED, plain_marks, ungrouped
from model.core.words import printable

MAX_SENTENCE = 240
FIRST_CLAUSE = 40
_BEFORE_A_PHRASE = re.compile(r" (?=(?:is|are|with|for|from|that|which|if|when|by|in|on|every) )")
_NUMBER = rf"(?:{GROUPED}|\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)"
_UNIT = "|".join(map(re.escape, sorted(lexicon.UNITS, key=len, reverse=True)))
_MONEY = "|".join(map(re.escape, lexicon.CURRENCIES))
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]}|t)?" for name in lexicon.MONTHS)
_SHORT_WORDS = frozenset(
    "a an and any are as at be by day do eat for if in is it may net no not of off on one or out"
    " per six ten the to two up us use you all nut egg soy oil tea fat tax".split()
)


def _digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)


def _whole(digits: str) -> str:
    return _digits(digits) if len(digits) > 12 else str(num2words(int(digits))).replace(",", "")


def _number(text: str) -> str:
    """Every printed decimal digit is said: 2.50 is "two point five zero"."""
    whole, _, fraction = ungrouped(text).partition(".")
    words = _digits(whole) if len(whole) > 1 and whole[0] == "0" else _whole(whole or "0")
    return f"{words} {lexicon.POINT} {_digits(fraction)}" if fraction else words


def _year(digits: str) -> str:
    return str(num2words(int(digits), to="year"))


def _day(day: int, month: int, year: str) -> str | None:
    try:
        date(int(year), month, day)
    except ValueError:
        return None
    return f"{lexicon.MONTHS[month - 1]} {num2words(day, to='ordinal')}, {_year(year)}"


def _numeric_date(match: re.Match[str]) -> str:
    """03/04/2027 is March to some and April to others, so it stays as numbers, in their order."""
    first, _, second, third = match.groups()
    if len(first) == 4:
        readings = {_day(int(third), int(second), first)}
    elif len(third) == 4:
        readings = {_day(int(first), int(second), third), _day(int(second), int(first), third)}
    else:
        readings = set()
    if len(certain := [reading for reading in readings if reading]) == 1:
        return certain[0]
    return ", ".join(_year(n) if len(n) == 4 else _number(n) for n in (first, second, third))


def _month_name(text: str) -> str:
    return next(name for name in lexicon.MONTHS if name[:3].lower() == text[:3].lower())


def _money(match: re.Match[str]) -> str:
    symbol, amount = match["symbol"], match["amount"]
    one, many, cent, cents = lexicon.CURRENCIES[symbol]
    if scale := match["scale"]:
        return f"{_number(amount)} {lexicon.SCALES[scale.strip().lower()]} {many}"
    digits, _, decimals = ungrouped(amount).partition(".")
    if len(decimals) not in (0, 2):
        return f"{_number(amount)} {many}"
    whole, fraction = digits.lstrip("0") or "0", int(decimals or 0)
    large = f"{_whole(whole)} {one if whole == '1' else many}"
    small = f"{_whole(str(fraction))} {cent if fraction == 1 else cents}"
    return large if not fraction else small if whole == "0" else f"{large} {lexicon.AND} {small}"


def _balance(match: re.Match[str]) -> str:
    """After a bare whole number, as in "Adalat 30 CR", the letters mean something else."""
    return match[0] if match[1].isdecimal() else f"{match[1]} {lexicon.BALANCES[match[2].upper()]}"


def _unit(text: str, single: bool) -> str:
    return lexicon.UNITS.get(text.lower(), (text, text))[not single]


def _measure(match: re.Match[str]) -> str:
    return f"{_number(match[1])} {_unit(match[2], single=match[1] == '1')}"


def _time(match: re.Match[str]) -> str:
    hour, minute = _whole(match[1]), match[2]
    if minute == "00":
        return f"{hour} {lexicon.OCLOCK}"
    return (
        f"{hour} {lexicon.OH} {_whole(minute)}" if minute[0] == "0" else f"{hour} {_whole(minute)}"
    )


def _code(match: re.Match[str]) -> str:
    """Character by character, with a pause between groups. A word inside it stays a word."""
    groups = []
    for group in re.findall(r"[A-Za-z]+|\d{1,4}", match.group()):
        word = len(group) > 3 and group.isalpha() and re.search(r"(?i)[aeiou]", group)
        groups.append(
            _digits(group) if group.isdigit() else group if word else " ".join(group.upper())
        )
    return ", ".join(groups)


def _address(match: re.Match[str]) -> str:
    return re.sub(r"[.:/@_-]", lambda m: f" {lexicon.SPELLED_SYMBOLS[m.group()]} ", match.group())


def _fraction(match: re.Match[str]) -> str:
    words = lexicon.FRACTIONS[match[2]]
    words = f"{_whole(match[1])} {lexicon.AND} {words}" if match[1] else words
    return f"{words} {_unit(match[3] or '', single=not match[1])}"


def _capitals(match: re.Match[str]) -> str:
    """Synthesisers spell out words in capitals. Short ones may be initials, and stay."""
    word = match.group()
    return word.lower() if len(word) > 3 or word.lower() in _SHORT_WORDS else word


def _month_and_year(match: re.Match[str]) -> str:
    return f"{lexicon.MONTHS[int(match['month']) - 1]} {_year(match['year'])}"


def _day_first(match: re.Match[str]) -> str:
    return f"{_whole(match[1])} {_month_name(match[2])} {_year(match[3])}"


def _month_first(match: re.Match[str]) -> str:
    day = f"{_whole(match[2])}," if match[2] else ""
    return f"{_month_name(match[1])} {day} {_year(match[3])}"


def _per_unit(match: re.Match[str]) -> str:
    return f"{match[1]} {_unit(match[2], single=True)}"


_START, _CODE_START = r"(?<![\d/.-])", r"(?<![\w.,-])"
_FRACTIONS = "|".join(lexicon.FRACTIONS)
_PHONE = (
    rf"{_CODE_START}(?!\d+(?: \d{{3}})+(?:,\d| ?\u20ac| ?(?i:{_UNIT})\b))"
    rf"(?:\+?\(?\d{{2,}}\)?(?:[ -]\d{{2,}}){{2,}}(?![\w.,]\w)"
    rf"|\d{{1,3}}(?:-\d{{3,}}){{2,}}|0\d+-\d{{4,}}|\d{{3}}-(?!\d\d00)\d{{4}}\b(?! ?(?i:{_UNIT})\b))"
)
_MIXED = (
    r"(?<![\w.,])(?=[A-Za-z0-9-]*\d)(?=[0-9-]*[A-Za-z])"
    r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*(?!\w|[.,]\d)"
)
_SCALE = rf"(?P<scale>(?i: ?(?:{'|'.join(lexicon.SCALES)})\b)?)"
_SIGN = rf"(?:{_MONEY}) ?"
_END_OF_RANGE = (
    rf"(?:{_SIGN})?(?:(?:\d\d? )?(?:{_FRACTIONS})|\d\d?:\d\d|{GROUPED}|\d{{1,4}}(?:[.,]\d+)?|\.\d+)"
)
_NEGATIVE_SUM = rf" -(?:{_SIGN}|[\d,]+\.\d\d(?! ?[^\W\d]))"
_RANGE = (
    rf"(?i)(?<![\w.,/:])(?<!\w-)(?<!\d - )(-?{_END_OF_RANGE}(?: ?(?:{_UNIT}|[ap]m|\u20ac|\u00b0))?)"
    rf"(?!{_NEGATIVE_SUM}) ?- ?"
    rf"(?=-?{_END_OF_RANGE}(?![\d/-]| - \d|[.,]\d))"
)
"""Two figures and a dash. With a third it is a code, a date, or a count for each time of day."""
_MINUS = rf"(?<![\w)-])(?:-(?=(?:{_SIGN})?\.?\d)|({_SIGN})-(?=\.?\d))"
_MINUS_AFTER = rf"(?<![\w.,-])((?:{_SIGN})?{_NUMBER}(?<=[.,]\d\d)(?: ?\u20ac)?)-(?![\w-]| ?[\d.]\d)"
_BALANCE = rf"((?:{_SIGN})?{_NUMBER}(?: ?\u20ac)?) ?(CR|Cr|DR|Dr)\b(?!\.? [A-Z][a-z])"
_MIXED_NUMBER = rf"(?<![\w/.,-])([1-9])-(?=(?:{_FRACTIONS})(?![\d/]))"
"""In America, 1-1/2 is one and a half."""
_RATIO = rf"(?i)(?:(?<=\d)|(?<=\d ))({_UNIT}) ?/ ?(?=\d|(?:{_UNIT}|day|dose)\b)"
_RAISED = rf"((?<![^\W\d])(?:[cmk]?m|ft|in|yd)|(?<![\w.,])10)?([{RAISED}]+)"

# In order: what an earlier rule has put into words, a later one cannot mistake.
_RULES: tuple[tuple[str, Callable[[re.Match[str]], str]], ...] = (
    (r"(?i)(?:https?://|www\.)\S*\w|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", _address),
    (r"(?i)\b(exp|mfg|mfd|wt)(?![a-z])\.?", lambda m: lexicon.ABBREVIATIONS[m[1].casefold()]),
    (_START + r"(\d{4}|\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d/-]|\.\d)", _numeric_date),
    (_START + r"(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)(?![\d/])", _month_and_year),
    (_START + r"(?P<month>0[1-9]|1[0-2])-(?P<year>20\d\d)(?![\d-])", _month_and_year),
    (_START + r"(?P<year>20\d\d)[/-](?P<month>0[1-9]|1[0-2])(?![\d/-])", _month_and_year),
    (rf"(?ia)(?<![\d.])(\d\d?)[ /.-]?({_MONTH})\b[ /.,-]*(\d{{4}}|\d\d)(?!\d)", _day_first),
    (rf"(?ia)\b({_MONTH})\b\.? ?(?:(\d\d?),? )?((?:19|20)\d\d)(?!\d)", _month_first),
    (_PHONE, _code),
    (_MIXED_NUMBER, lambda m: m[1]),
    (_RANGE, lambda m: f"{m[1]} {lexicon.TO}"),
    (_MINUS_AFTER, lambda m: f"{lexicon.MINUS} {m[1]}"),
    (_MINUS, lambda m: f"{lexicon.MINUS} {m[1] or ''}"),
    (_BALANCE, _balance),
    (rf"(?<![A-Za-z])(?P<symbol>{_MONEY})\s?(?P<amount>{_NUMBER}){_SCALE}", _money),
    (rf"(?<![\w.,])(?P<amount>{_NUMBER}){_SCALE}\s?(?P<symbol>[$\u00a3\u20ac\u20b9])", _money),
    (r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?![\d:])", _time),
    (rf"(?i)(?<![\d/.])(?:(\d\d?) )?({_FRACTIONS})(?![\d/])(?: ?({_UNIT})(?!\w))?", _fraction),
    (_RATIO, lambda m: f"{m[1]} {lexicon.PER}"),
    (r"(?<=\d) ?[xX] ?(?=\d)", lambda _: lexicon.SYMBOLS["\u00d7"]),
    (rf"(?i)(?<![\d,])(?<!\b[A-Z])(?<!\b[A-Z]{{2}})({_NUMBER}) ?({_UNIT})(?![^\W_]|'\w)", _measure),
    (rf"(?i)\b({lexicon.PER}) +({_UNIT})\b", _per_unit),
    (r"(?i)\b(\d{1,3})(?:st|nd|rd|th)\b", lambda m: str(num2words(int(m[1]), to="ordinal"))),
    (
        r"(?i)(?<![\w.])(\d+(?:\.\d+)?)(?:-(?=[a-z]{3,}\b)|(?=(?:[a-z]{4,}|[ap]m|p)\b))",
        lambda m: _number(m[1]),
    ),
    (_MIXED, _code),
    (r"(?<![\d.,])\d{5,}(?![.,]?\d)", _code),
    (_NUMBER, lambda m: _number(m.group())),
    (r"\b[A-Z]{2,}(?:'S)?\b", _capitals),
    ("|".join(map(re.escape, lexicon.SYMBOLS)), lambda m: lexicon.SYMBOLS[m.group()]),
)
_COMPILED = [(re.compile(expression), rewrite) for expression, rewrite in _RULES]


def speakable(text: str) -> str:
    text = re.sub(rf"(\d)?({FRACTION})", _plain_fraction, _one_line(text))
    text = re.sub(r"[\[\]{}|^~`\"]", " ", text)  # "[[" starts commands in espeak and on macOS
    for rule, rewrite in _COMPILED:
        text = rule.sub(lambda match: f" {rewrite(match)} ", text)  # noqa: B023
        text = re.sub(r" {2,}", " ", text)
    return re.sub(r" (?=[.,;:!?](?: |$))", "", text).strip()


def for_screen_reader(text: str) -> str:
    """Print stays as printed, for braille. Only marks that may be skipped or obeyed are changed."""
    text = re.sub(r"\[(?=\[)|\](?=\])", "", _one_line(text))
    text = re.sub(_RANGE, _range_or_code, text)
    text = re.sub("[<>\u2264\u2265]", lambda m: f" {lexicon.SYMBOLS[m.group()]} ", text)
    return " ".join(text.split())


def _range_or_code(match: re.Match[str]) -> str:
    """A dash between bare figures stays, as they may be a month or a phone number."""
    unit_follows = re.match(r"\S+ ?[^\W\d_]", match.string[match.end() :])
    ranged = not match[1].isdecimal() or (len(match[1]) < 4 and unit_follows)
    return f"{match[1]} {lexicon.TO} " if ranged else match[0]


def _one_line(text: str) -> str:
    """A line's end becomes a pause, and a control character a space."""
    text = re.sub(r"(?<![.!?:;,\s])[ \t]*\n\s*", ". ", text)
    return re.sub(_RAISED, _raised, printable(plain_marks(text)))


def _raised(match: re.Match[str]) -> str:
    """Said as plain digits, a footnote's mark would run into the figure before it."""
    base, number = match[1] or "", unicodedata.normalize("NFKC", match[2])
    if base.isalpha() and number in lexicon.POWERS:
        return f"{base} {lexicon.POWERS[number]} "
    if base == "10":
        return f"{base} {lexicon.POWER.format(number=number)} "
    pause = "," * bool(base or re.search(r"\w$", match.string[: match.start()]))
    return f"{base}{pause} {lexicon.NOTE.format(number=number)} "


def _plain_fraction(match: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", match[2]).replace("\u2044", "/")
    return f"{match[1]} {fraction}" if match[1] else fraction


def sentences(spoken: str) -> list[str]:
    """Pieces short enough to synthesise at once, so that speech starts promptly."""
    pieces = re.split(r"(?<=[.!?;]) ", spoken)
    wrapped = (part for piece in pieces for part in textwrap.wrap(piece, MAX_SENTENCE))
    return [part for part in wrapped if any(map(str.isalnum, part))]


def first_clause_first(sentence: str) -> list[str]:
    """Cuts a long one once, where a reader might breathe, and never within a figure or its unit."""
    if len(sentence) <= FIRST_CLAUSE:
        return [sentence]
    marks = [x.end() for x in re.finditer(r"[,:](?= )", sentence)]
    links = [x.start() for x in _BEFORE_A_PHRASE.finditer(sentence)]
    inside = range(FIRST_CLAUSE // 5, len(sentence) - 10)
    cuts = [
        max((x for x in found if x in inside and x <= FIRST_CLAUSE), default=0)
        for found in (marks, links)
    ]
    cut = cuts[0] or cuts[1] or min((x for x in marks + links if x in inside), default=0)
    return [sentence[:cut], sentence[cut + 1 :]] if cut else [sentence]


def spelled(text: str) -> str:
    """Letter by letter. Capitals are named where they could matter, as in a password."""
    exact = any(
        not (word.islower() or word.isupper() or (word.istitle() and not re.search(r"\d", word)))
        for word in text.split()
        if any(map(str.isalpha, word))
    )

    def name(character: str) -> str:
        if exact and character.isupper():
            return lexicon.CAPITAL.format(letter=character)
        if character.isalnum():
            return character.upper()
        return lexicon.SPELLED_SYMBOLS.get(character) or unicodedata.name(character, "").lower()

    return ", ".join(filter(None, map(name, " ".join(text.split())))) + "."
