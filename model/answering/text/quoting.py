"""The last checks on anything that is said from print.

Answers, finds, `read` and live reading all pass through them.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from model.answering.policy import POLICY
from model.answering.text.doses import DOSE, QUANTITY
from model.answering.text.tables import is_a_body_row, is_ragged, spelt_out, with_headings
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.layout import Lines, Statement, lines_of, quotation
from model.core.request import Request, Risk
from model.core.scene import SIDES, Line, Scene, Side, joined
from model.core.words import pattern
from model.perception.aiming import judge_aim
from model.perception.layout import layout_of
from model.perception.layout.statements import LEADS_ON

CLEAR_LETTER, CLEAR_DIGIT, CLEAR_LINE = 0.5, 0.75, 0.85
CLEAR_IN_SMALL_PRINT = 0.95
CLEARLY_ASKED = 0.6
_BROKEN_FIGURE = pattern(
    r"""[$\u00a3\u20ac]\d+ \d+[.,]\d\d\b|\b\d+(?:[.,] | [.,])\d+ ?(?:mg|mcg|ml)\b
    |\b\d\d/\d\d/(?! ?\d)|\b(?:take|give) \d \d\b(?!/)
    |(?<![\w.'])(?-i:[Il|]|[\dIlO.]*(?:\d\.?[IlO]|[IlO]\.?\d)[\dIlO.]*) ?(?:tablet|capsule|mg|ml)"""
)
"""OCR can put a space in a number, as in "$6 1.96", or a letter, as in "I tablet" or "1O mg".
It can also lose the end of a date."""
_REVERSIBLE = re.compile(r"[01689\W]*[689][01689\W]*")
_FRACTION = re.compile(r"[\u00bc-\u00be\u2153-\u215e]")


def is_broken(text: str) -> bool:
    return bool(_BROKEN_FIGURE.search(text))


def doubt(
    scene: Scene, lines: Lines, risk: Risk, value: str = "", weighed: bool = False
) -> str | None:
    """The hedge that these lines need, if any. `value` is the part of them that is said.

    If the selector has `weighed` how well ordinary words were read, only figures are checked.
    """
    policy = POLICY[risk]
    if scene.exact and all(line.confidence == 1 for line in lines):
        return None
    if hedge := _unseen(lines, policy.all_round):
        return hedge
    if is_disputed(lines, risk):
        return phrases.UNSURE_NUMBER
    said = [w for x in lines for w in x.words if not value or w.text in value or value in w.text]
    if weighed := weighed and risk == "ordinary":
        said = [word for word in said if re.search(r"\d", word.text)]
    unclear = (
        any(line.confidence < CLEAR_LINE and not weighed for line in lines)
        or any(word.confidence < _needed_confidence(word.text) for word in said)
        or is_broken(joined(lines))
        or scene.quality.flaw == "blurred"
        or (scene.too_small and any(x.confidence < CLEAR_IN_SMALL_PRINT for x in said))
        or _REVERSIBLE.fullmatch(scene.text)  # with no letters, 089 may be 680 upside down
    )
    return phrases.UNCLEAR if unclear else None


def is_disputed(lines: Lines, risk: Risk) -> bool:
    """A fraction or a display needs both readings, whatever the risk."""
    twice = POLICY[risk].read_twice
    return any(x.disputed and (twice or x.on_display or _FRACTION.search(x.text)) for x in lines)


def dosing_lines(scene: Scene) -> Lines:
    """Those of each block that has the form of a dose, for where no question says what it is."""
    panels = layout_of(scene).panels
    dosing = (x for x in panels if DOSE.search(quotation(x)) or _is_a_table_of_doses(x))
    return lines_of(one for panel in dosing for one in panel)


def _is_a_table_of_doses(panel: Sequence[Statement]) -> bool:
    return any(QUANTITY.search(x.text) and re.search(r"(?i)adult|child", x.text) for x in panel)


def risk_by_form(scene: Scene, lines: Lines) -> Risk:
    return "ordinary" if set(lines).isdisjoint(dosing_lines(scene)) else "medicine"


def _needed_confidence(word: str) -> float:
    if re.search(r"\d", word):
        return CLEAR_DIGIT
    return CLEAR_LETTER if word.isalpha() else 0.0


def _unseen(lines: Lines, all_round: bool) -> str | None:
    """The frame can end between two words or lines, and lose "Do not" or "once a week" unseen."""
    cut = [x for x in lines if x.cut_off or all_round]
    if side := next((side for side in SIDES if any(side in x.beyond_frame for x in cut)), None):
        return phrases.CUT_OFF_AT[side]
    if any(line.cut_off for line in lines):
        return phrases.CUT_OFF
    hidden = (line.covered if all_round else _figure_is_covered(line) for line in lines)
    return phrases.COVERED if any(hidden) else None


def _figure_is_covered(line: Line) -> bool:
    ends: dict[Side, str] = {"start": line.text[0], "end": line.text[-1]}
    return any(side in line.covered and end.isdigit() for side, end in ends.items())


def cut_sides(line: Line) -> tuple[bool, bool]:
    """Whether its start and its end may be missing. A whole sentence near the edge is not cut."""
    unseen = line.beyond_frame | line.covered
    opens, closes = line.text[:2].istitle(), line.text.endswith((".", "!", "?"))
    start = "start" in unseen and (line.cut_off or not opens)
    return start, "end" in unseen and not closes


def with_cuts_marked(text: str, lines: Lines) -> str:
    """`text` holds these lines, or the part of them that is one sentence."""
    for line in lines:
        start, end = cut_sides(line)
        first, last = line.words[0].text, line.words[-1].text
        own = line.text if line.text in text else ""
        if start and (own or text.startswith(first)):
            text = text.replace(own or first, phrases.CUT_BEFORE.format(text=own or first), 1)
        if end and (own or text.endswith(last)):
            before, tail, after = text.rpartition(own or last)
            text = before + phrases.CUT_AFTER.format(text=tail) + after
    return text


def supported(scene: Scene, clause: str, lines: Lines, value: str, risk: Risk) -> Finding:
    """A finding that rests on `lines`, hedged if they need it."""
    finding = Finding(clause, "answered", "ocr", tuple(map(Evidence.of, lines)), value)
    hedge = doubt(scene, lines, risk, value)
    return finding.hedged(hedge) if hedge else finding


def quote(
    scene: Scene,
    statements: Sequence[Statement],
    risk: Risk,
    wording: str = phrases.SAYS,
    text: str = "",
) -> Finding:
    spelt = (replace(x, text=spelt_out(x)) if is_a_body_row(x) else x for x in statements)
    text = text or quotation(spelt)
    return supported(scene, wording.format(text=text), lines_of(statements), text, risk)


def quote_whole(
    scene: Scene, said: Sequence[Statement], risk: Risk, thing: str, among: Sequence[Statement]
) -> Finding:
    """A dose or an allergen statement, after the name of the `thing` that it belongs to.

    It was chosen from `among` others, and a doubt about any of those could change that choice.
    """
    said = with_headings(said, among) or said
    text, lines = quotation(said), lines_of(said)
    evidence = tuple(map(Evidence.of, lines))
    clause = phrases.SAYS.format(text=with_cuts_marked(text, lines))
    finding = Finding(clause, "answered", "ocr", evidence, text).about(thing)
    if hedge := doubt(scene, lines, risk) or _unseen(lines_of(among), all_round=True):
        return finding.hedged(hedge)
    if not scene.exact and any(map(_breaks_off, said)):
        return finding.hedged(phrases.CUT_OFF_AT["below"])
    return finding.hedged(phrases.RAGGED) if is_ragged(among) else finding


def _breaks_off(statement: Statement) -> bool:
    """As "Take 2 tablets every" does."""
    texts = [x.text for x in statement.cells if " " in x.text]
    texts = texts if statement.cells else [statement.text]
    ends = (re.sub(r"(?i)(?:(?:and|or|&) (?:over|under)|-)$", "", x) for x in texts)
    return not statement.is_heading and any(map(LEADS_ON.search, ends))


def refusal(scene: Scene, cause: str) -> Finding:
    """Advice on aiming is given only where the picture has that fault."""
    aim = "good" if scene.exact else judge_aim(scene)
    if aim in phrases.FLAWS and not (scene.lines or scene.too_small):
        return declined(phrases.FLAWS[aim], "quality")
    if scene.too_small:
        return declined(f"{cause} {phrases.TOO_SMALL}" if scene.lines else phrases.TOO_SMALL)
    if not scene.lines:
        cause = phrases.OTHER_SCRIPT if scene.unread else phrases.NO_TEXT
    elif scene.unread > 1:
        cause = f"{cause} {phrases.MORE_UNREAD}"
    advice = phrases.FLAWS.get(aim) or phrases.AIMS.get(aim)
    return declined(f"{cause} {advice}" if advice else cause)


def not_printed(scene: Scene, thing: str) -> Finding:
    name = phrases.THINGS.get(thing)
    return refusal(
        scene, phrases.NOT_PRINTED.format(name=name[1]) if name else phrases.NOT_ANSWERED
    )


def not_answered(scene: Scene, request: Request) -> Finding:
    """It names what is missing only if the question clearly asked for just that."""
    clear = request.intents[request.intent] > CLEARLY_ASKED and not request.subject
    return not_printed(scene, request.intent if clear else "")
