"""Facts that are recognised by their printed label or unit, and answered by quoting them."""

import re

from model import phrases
from model.answer import Finding, cannot_read
from model.grounding.amounts import is_transaction
from model.grounding.medicine import DOSE, STRENGTH
from model.grounding.passages import (
    MAX_ROWS,
    Passage,
    below,
    matching_statements,
    merged,
    quote,
    statement,
    supported,
)
from model.questions.topics import NUTRIENTS
from model.scene import Line, Scene, joined
from model.words import FUNCTION_WORDS, pattern, print_pattern, tokens

ADDRESS = print_pattern(
    r"""\d.*\b(?:(?:street|road|avenue|lane|boulevard|blvd|square|terrace)\b
    |(?:st|rd|ave|ln|drive|dr|way|close|court|place)\.?(?:,|$))
    |\bp\.?o\.? box|^(?:no|lot|unit|suite|flat|apt)\b\W*\w?\d.*[a-z]{3}
    |(?<![\d#:-])\b\d{5},?\s+[a-z]{3}|(?-i:\b[A-Z]{2}\s\d{5}\b)
    |(?-i:\b[A-Z]{1,2}\d[A-Z\d]?\s\d[A-Z]{2}\b)"""
)
_NO = r"(?:\.? (?:number|num|no|nr|code|id|#))?"
_CODES = {
    "phone": rf"""(?<![a-z])(?:tel(?:ephone)?|phone|ph|call|mobile|hotline|helpline
        |contact)(?![a-z]){_NO}""",
    "password": r"""pass (?:word|code|phrase|key)|\bpwd?\b|(?:wi.?fi|network|wireless|wpa2?
        |security) key""",
    "network": r"\bssid\b|(?:wi.?fi|network)(?: name)?(?! (?:pass|key))",
    "serial": rf"(?:serial|\bs/n\b|\bsn\b|\bser\b){_NO}",
    "model": rf"(?:\bmodel(?![a-z])|\bm/n\b){_NO}",
    "batch": rf"(?:\bbatch|\blot(?![a-z])|\bb/?n\b){_NO}",
}
_SHORT_LABELS = {"prescription": "rx", "account": "acct?|a/c", "receipt": "rcpt|invoice|inv"}
_PHONE = r"\+?\(?\d[\d\s().-]{5,}\d"
_CODE = r"(?:[A-Z]{1,3}\s(?=\d))?[\w#/.-]*\d[\w/-]*(?:\s(?-i:[A-Z]{0,4})\d[\dA-Z-]*(?![\w/.:]))*"
_VALUES = {"phone": _PHONE, "password": r"\S{4,}.*", "network": r"\S{2,}.*"}
_OWN_LABEL = re.compile(r"[A-Za-z][A-Za-z .]{2,20}:(?:\s|$)")
_SELF_EVIDENT = {
    "email": pattern(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "website": pattern(
        r"(?:https?://|www\.)\S+\w|(?<![\w@.-])[a-z][\w-]{2,}\.(?:com|org|net|gov|edu|co\.uk)\b\S*"
    ),
    "phone": pattern(
        r"\+\d[\d ()-]{8,}\d|\(\d{3}\) ?\d{3}[ -]\d{4}|(?<![\d-])(?:1-)?\d{3}-\d{3}-\d{4}(?![\d-])"
    ),
}
_MEASURES = {
    "weight": print_pattern(r"\d (?:k?g|grams?|(?<!fl\s)oz|ounces?|lbs?|pounds?)(?![a-z])"),
    "volume": print_pattern(
        r"\d (?:[mcd]?l|lit(?:re|er)s?|fl\.? oz|pints?|gal(?:lons?)?|quarts?)(?![a-z])"
    ),
    "count": print_pattern(
        r"""\d (?:[a-z-]+\s){0,2}(?:tablets|capsules|caplets|pills|pieces|pcs|count|ct\b|pack
        |\w*bags|sachets|sheets|doses)|\b(?:qty|quantity)\W*\d"""
    ),
}
_SECTIONS = {
    "ingredients": print_pattern(r"ingredients?"),
    "warnings": print_pattern(
        r"warning|caution|danger|side effects?|may cause|do not|keep (?:out|away)|\bavoid\b"
    ),
    "storage": print_pattern(
        r"""\bstor(?:e (?:in|at|below|away|between)|age)|keep (?:refrig|frozen|cool|dry|in)
        |refrigerate|once opened"""
    ),
    "directions": print_pattern(
        rf"""directions|instructions|how to use|\d (?:min|seconds|\u00b0)|preheat|microwave\b
        |shake well|{DOSE.pattern}"""
    ),
}
_NUTRIENT = pattern(NUTRIENTS)
_SAME_NUTRIENT = ("calorie|kcal|energy", "salt|sodium", "fibre|fiber")


def answer_field(scene: Scene, thing: str, question: str) -> Finding:
    if thing in _CODES or thing in _SELF_EVIDENT or thing == "code":
        return _code(scene, thing, question)
    if thing == "strength":
        passage = matching_statements(scene, STRENGTH)
    elif thing == "nutrient":
        passage = _nutrient(scene, question)
    elif thing == "address":
        passage = _address(scene)
    elif thing in _MEASURES:
        passage = _measure(scene, thing)
    else:
        passage = _section(scene, _SECTIONS[thing])
    if not passage or (is_transaction(scene) and thing in ("strength", *_SECTIONS)):
        return cannot_read(thing)
    finding = quote(scene, passage)
    rival_measures = thing in _MEASURES and len({line.row for line in passage}) > 1
    return finding.hedged(phrases.NOT_SURE_WHICH) if rival_measures else finding


def _measure(scene: Scene, thing: str) -> Passage:
    """A pack's size, which is not a dose or a row of its nutrition table."""
    lines = [
        line
        for line in scene.lines
        if _MEASURES[thing].search(line.text)
        and not re.search(r"(?i)\bper\b|\d\s*mg\s*/", line.text)
        and not DOSE.search(joined(statement(scene, line)))
        and not (
            _NUTRIENT.search(joined(scene.row_of(line)))
            and len(scene.rows) > 4
            and "net" not in tokens(line.text)
        )
    ]
    net = [line for line in lines if re.search(r"(?i)\bnet", line.text)]
    return tuple({line.text: line for line in net or lines}.values())[:3]


def _nutrient(scene: Scene, question: str) -> Passage:
    """The nutrient's rows, and the headings that say what amount of food they are for."""
    asked = [match.group().lower() for match in _NUTRIENT.finditer(question)] or ["calorie"]
    asked = [name for name in asked if name != "serving"] or asked
    names = [next((same for same in _SAME_NUTRIENT if name in same), name) for name in asked]
    rule = pattern("|".join(names))
    rows = [row for row in scene.rows if rule.search(joined(row)) and re.search(r"\d", joined(row))]
    basis = print_pattern(r"\bper (?:\d|serving|portion|pack)|serving size")
    headings = [
        row
        for row in scene.rows
        if rows and row[0].row < rows[0][0].row and basis.search(joined(row))
    ]
    return merged(scene, [*headings[-2:], *rows[:3]])


def _section(scene: Scene, heading: re.Pattern[str]) -> Passage:
    """Each matching statement. A bare heading brings the block of print under it."""
    passages = [matching_statements(scene, heading)]
    for line in scene.lines:
        if heading.match(line.text) and (len(line.words) <= 2 or ":" in line.text):
            passages += [statement(scene, one) for one in _block_under(scene, line)]
    return merged(scene, passages)


def _block_under(scene: Scene, heading: Line) -> list[Line]:
    """Down to a gap, the next heading, or a nutrition table."""
    block = [heading]
    while len(block) < MAX_ROWS and (lower := below(scene, block[-1])):
        if re.match(r"[A-Z][A-Za-z ]{3,20}:|(?i:nutrition|per\s*100|typical values)", lower.text):
            break
        block.append(lower)
    return block


def _address(scene: Scene) -> Passage:
    """The first address, down to its postcode."""
    first = next((line for line in scene.lines if ADDRESS.search(line.text)), None)
    if first is None:
        return ()
    block = [first]
    while len(block) < 4 and (lower := below(scene, block[-1])):
        if not (
            ADDRESS.search(lower.text) or block[-1].text.endswith(",") or lower.text.endswith(",")
        ):
            break
        block.append(lower)
    return tuple(block)


def _label_from(question: str) -> str:
    """For "what is the account number?", a pattern for "Account No" and "Acc #"."""
    named = re.search(r"(?i)(\w+)\s+(?:number|code|id)\b", question)
    alone = re.search(r"(?i)\b(pin|isbn|iban|postcode|barcode|cvv|reference)\b", question)
    match = alone or named
    word = match.group(1) if match and match.group(1).lower() not in FUNCTION_WORDS else "number"
    short = _SHORT_LABELS.get(word.lower(), re.escape(word[:3]))
    return rf"(?<![a-z])(?:{re.escape(word)}|(?:{short})(?=\W))(?![a-z]){_NO}"


def _code(scene: Scene, thing: str, question: str) -> Finding:
    found: dict[str, tuple[str, list[Line]]] = {}
    label = _label_from(question) if thing == "code" else _CODES.get(thing)
    if label and not (thing == "batch" and is_transaction(scene)):
        labelled = print_pattern(label)
        value = pattern(rf"[\s:#.=-]*(?:(?:is|us|on|at)\s)*({_VALUES.get(thing, _CODE)})")
        for line in scene.lines:
            for match in labelled.finditer(line.text):
                if result := _value_after(scene, line, match, value):
                    found.setdefault(result[0], result[1:])
    if not found and thing in _SELF_EVIDENT:
        for line in scene.lines:
            for match in _SELF_EVIDENT[thing].finditer(line.text):
                found.setdefault(match.group(), (match.group(), [line]))
    if not found:
        return cannot_read(thing)
    shown = list(found.values())[:3]
    clause = phrases.SAYS.format(text="; ".join(text for text, _ in shown))
    finding = supported(scene, clause, [x for _, lines in shown for x in lines], next(iter(found)))
    return finding.hedged(phrases.NOT_SURE_WHICH) if len(found) > 1 else finding


def _value_after(
    scene: Scene, line: Line, label: re.Match[str], value: re.Pattern[str]
) -> tuple[str, str, list[Line]] | None:
    """The value, the label with the value, and their lines. It follows the label or is under it."""
    rest, lines = line.text[label.end() :], [line]
    if not any(map(str.isalnum, rest)):
        row = scene.row_of(line)
        following = next(iter(row[row.index(line) + 1 :]), None) or below(scene, line, 2.0)
        if following is None or _OWN_LABEL.match(following.text):
            return None
        rest, lines = f"{rest} {following.text}", [line, following]
    match = value.match(rest)
    return (match.group(1), label.group() + match.group(), lines) if match else None
