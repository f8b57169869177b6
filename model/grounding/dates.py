"""A date is only given with the meaning that its printed label gives it."""

import re
from dataclasses import dataclass

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.grounding.amounts import AMOUNT, is_transaction
from model.grounding.passages import Passage, above, matching_statements, quote, supported
from model.scene import Line, Scene, joined
from model.words import print_pattern, tokens

_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"""
_DAY, _YEAR = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:19|20)\d\d"
_TIME_NEXT = r"(?:(?!\d)|(?=\d\d?:\d\d))"
_FULL = rf"""(?<![\d/])(?<!\d[.-])(?:{_YEAR}(?P<a>[/.-]){_DAY}(?P=a){_DAY}
    |{_DAY}(?P<b>[/.-]){_DAY}(?P=b)(?:{_YEAR}|\d\d)){_TIME_NEXT}(?![/-]\d)|(?<![\d:.]){_DAY}(?:st|nd
    |rd|th)? [/.-]? {_MONTH}[/.,-]? (?:{_YEAR}|\d\d(?![:.]\d))(?!\d)
    |(?<![a-z]){_MONTH}\.? (?:{_DAY}(?:st|nd|rd|th)?[,./-]? |[/.-] )?{_YEAR}(?!\d)
    |(?<![\d/.-])(?:(?:0?[1-9]|1[0-2])[/.-]{_YEAR}|{_YEAR}[/-](?:0[1-9]|1[0-2]))(?![\d/-]|\.\d)"""
_SHORT = rf"""(?<![\d/.-])\d\d?[/.-]\d\d(?![\d/.-])|(?<!\d){_DAY} {_MONTH}
    |(?<![a-z]){_MONTH}[\s./-]*\d\d?(?:[\s,]+\d\d)?(?!\d)|(?<!\d)\d\d\s\d\d\s(?:{_YEAR}|\d\d)(?!\d)
    |(?<!\d)\d\d\s{_YEAR}(?!\d)|(?<!\d)(?:{_YEAR}(?:\d{{4}})?|\d{{4}}(?:{_YEAR}|\d\d))(?!\d)"""
DATE = print_pattern(_FULL)
_DATE_OR_SHORT = print_pattern(f"{_FULL}|{_SHORT}")
"""Forms such as 03/27 are dates only when a label says so."""

_LABELS = {
    "expiry": r"""(?<![a-z])(?:exp(?:iry|ires?|iration)?|bbe?|bbd)(?![a-z])|exp date
        |best (?:before|by|if used by)|use (?:by|before)|valid (?:until|till|thru|through|to)
        |good (?:until|thru|through)|discard (?:after|by)|(?:not|never) use after
        |consume (?:by|before)""",
    "sell": r"sell by|display until",
    "made": r"""(?<![a-z])(?:mf[gd]|pkd|prod|made|packed)(?![a-z])|manufactur|produc(?:ed|tion)
        |pack(?:ing)? date""",
    "due": r"(?<![a-z])due(?![a-z])|due date|pay (?:by|before)|payable by|return by",
    "birth": r"(?<![a-z])(?:d\.?o\.?b|born)(?![a-z])|birth",
    "other": r"""filled|dispensed|issued?\b|valid from|\bsince\b|deliver|\bopened\b|\blot\b
        |\bbatch\b|refill""",
}
_LABEL_RULES = {kind: print_pattern(expression) for kind, expression in _LABELS.items()}
_PLAIN_LABEL = print_pattern(r"(?<![a-z])date")
_OPENED = print_pattern(
    r"""\b(?:once|after|when|if|since|of|now|already)\b.{0,20}(?<!un)open
    |\b(?:i|been|it'?s)\s+open|first use"""
)
_WITHIN = print_pattern(r"(?:hour|day|week|month)s?\b|immediately")


@dataclass(frozen=True)
class _Date:
    text: str
    line: Line
    kinds: frozenset[str]
    label: str
    label_lines: Passage

    @property
    def key(self) -> tuple[str, ...]:
        parts = re.findall(r"\d+|[a-z]{3}", self.text.lower())
        return tuple(part[-2:].lstrip("0") if part.isdigit() else part for part in parts)


def _kinds(label: str) -> frozenset[str]:
    """The meaning of the last label. "MFG/EXP" has two, and so settles nothing."""
    found = sorted(
        (match.start(), match.end(), kind)
        for kind, rule in _LABEL_RULES.items()
        for match in rule.finditer(label)
    )
    if len(found) > 1 and not re.search(r"\d", label[found[-2][1] : found[-1][0]]):
        return frozenset({found[-2][2], found[-1][2]})
    return frozenset(kind for _, _, kind in found[-1:])


def _find(scene: Scene) -> list[_Date]:
    dates: list[_Date] = []
    for row in scene.rows:
        matches = list(_DATE_OR_SHORT.finditer(joined(row)))
        for number, match in enumerate(matches):
            line = _line_at(row, match.start())
            label, sources = _label(scene, row, line, matches, number)
            kinds = _kinds(label)
            if number and not label and dates and len(dates[-1].kinds) > 1:
                kinds = dates[-1].kinds
            if _is_date(match, label, kinds):
                dates.append(_Date(match.group().strip(), line, kinds, label, sources))
    return dates


def _label(
    scene: Scene, row: Passage, line: Line, matches: list[re.Match[str]], number: int
) -> tuple[str, Passage]:
    """The words before a date in its row, a lone word after it, or the line above."""
    match = matches[number]
    before = match.string[matches[number - 1].end() if number else 0 : match.start()].strip()
    after = match.string[match.end() :].strip()
    if not _kinds(before):
        if len(matches) == 1 and len(tokens(after)) == 1 and _kinds(after):
            return after, row[-1:]
        upper = above(scene, line, 2.0)
        if upper and _kinds(upper.text) and not re.search(r"\d", upper.text):
            return upper.text, (upper,)
    return before, row[: row.index(line)][-1:]


def _is_date(match: re.Match[str], label: str, kinds: frozenset[str]) -> bool:
    pair = re.fullmatch(r"(\d\d)\W(\d\d)(?:\W\d+)?", match.group())
    if pair and min(map(int, pair.groups())) > 12:  # neither can be a month
        return False
    if "due" in kinds and AMOUNT.fullmatch(match.group()):
        return False
    labelled = bool(kinds - {"other"}) and not re.search(r"\d\W*$", label)
    return labelled or bool(DATE.match(match.string, match.start()))


def _line_at(row: Passage, offset: int) -> Line:
    for line in row:
        offset -= len(line.text) + 1
        if offset < 0:
            return line
    return row[-1]


def _with_label(date: _Date) -> str:
    """The date with the printed words that label it."""
    starts = [m.start() for kind in date.kinds for m in _LABEL_RULES[kind].finditer(date.label)]
    return f"{date.label[min(starts) :]} {date.text}" if starts else date.text


def _spaced(text: str) -> str:
    """APR302013 becomes APR 30 2013. No character changes."""
    text = re.sub(r"(?i)(?<=[a-z]{3})(?=\d)|(?<=\d)(?=[a-z]{3})", " ", text)
    return re.sub(r"(?i)(?<=[a-z] )(\d\d)((?:19|20)\d\d)$", r"\1 \2", text)


def _finding(scene: Scene, clause: str, dates: list[_Date]) -> Finding:
    labels = [line for date in dates for line in date.label_lines]
    return supported(scene, clause, [date.line for date in dates], dates[0].text, labels)


def answer_date(scene: Scene, kind: str, question: str = "", context: str = "") -> Finding:
    if kind == "expiry" and _OPENED.search(f"{context} {question}"):
        return _once_opened(scene)
    dates = _find(scene)
    unlabelled = [date for date in dates if not date.kinds]
    if kind == "date":
        fitting = _about(dates, question) or unlabelled or dates
    elif kind == "bought":
        fitting = unlabelled
    else:
        fitting = [date for date in dates if kind in date.kinds]
    if not fitting:
        return _without_label(scene, kind, dates)
    if kind in ("date", "bought") and not any(date.kinds for date in fitting):
        fitting = [date for date in fitting if _PLAIN_LABEL.search(date.label)] or fitting
    if kind == "expiry":  # it cannot come before another date, unless the labels are misplaced
        fitting += [date for date in dates if date.kinds <= {"made"} and _is_after(date, fitting)]
    rivals = list({date.key: date for date in reversed(fitting)}.values())[::-1]
    if len(rivals) > 1:
        values = phrases.listed([_spaced(_with_label(date)) for date in rivals[:4]])
        finding = _finding(scene, phrases.RIVALS.format(values=values), rivals)
        return finding.hedged(phrases.NOT_SURE_WHICH)
    date = max(fitting, key=lambda one: (not one.line.cut_off, one.line.confidence))
    if date.kinds and (kind == "date" or len(date.kinds) > 1):
        finding = _finding(scene, phrases.SAYS.format(text=_spaced(_with_label(date))), [date])
        return finding.hedged(phrases.NOT_SURE) if len(date.kinds) > 1 else finding
    name = phrases.THINGS[kind][0]
    finding = _finding(scene, phrases.VALUE.format(name=name, value=_spaced(date.text)), [date])
    asks_of_an_event = kind == "bought" or (kind == "date" and "date" not in question.lower())
    if asks_of_an_event and not is_transaction(scene) and not _about([date], question):
        return finding.hedged(phrases.GUESS)
    return finding


def _is_after(date: _Date, others: list[_Date]) -> bool:
    first, *rest = (re.findall(r"(?<!\d)20\d\d(?!\d)", one.text) for one in (date, *others))
    return bool(first) and all(year and year < first for year in rest)


def _once_opened(scene: Scene) -> Finding:
    """The printed expiry date holds only while the pack is sealed."""
    passage = matching_statements(scene, _OPENED)
    return quote(scene, passage) if _WITHIN.search(joined(passage)) else cannot_read("opened")


def _about(dates: list[_Date], question: str) -> list[_Date]:
    """Those whose label shares a word with the question, such as "filled"."""
    asked = {token[:5] for token in tokens(question) if len(token) > 3} - {"date", "when", "this"}
    return [date for date in dates if asked & {token[:5] for token in tokens(date.label)}]


def _without_label(scene: Scene, kind: str, dates: list[_Date]) -> Finding:
    rule = _LABEL_RULES.get(kind)
    for line in scene.lines:
        if rule and rule.search(line.text) and re.search(r"(?i)\bsee\b\D*$", line.text):
            name = phrases.THINGS[kind][1]
            return declined(phrases.SEE_ELSEWHERE.format(name=name, text=line.text.rstrip(".")))
    if kind != "expiry" or is_transaction(scene):
        return cannot_read(kind)
    if selling := [date for date in dates if "sell" in date.kinds]:
        clause = phrases.SAYS.format(text=_spaced(_with_label(selling[0])))
        return _finding(scene, clause, selling[:1]).hedged(phrases.NOT_SURE)
    bare = [date for date in dates if not date.kinds and not _PLAIN_LABEL.search(date.label)]
    if len({date.key for date in bare}) != 1 or any(_is_after(date, bare) for date in dates):
        return cannot_read(kind)
    clause = phrases.DATE_WITHOUT_LABEL.format(value=_spaced(bare[0].text))
    return _finding(scene, clause, bare[:1]).hedged(phrases.NOT_SURE)
