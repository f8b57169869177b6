"""Finds the print that belongs together, and quotes it without losing what qualifies it."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from model import phrases
from model.answer import Evidence, Finding
from model.scene import Line, Scene, joined
from model.words import pattern, print_pattern

Passage = tuple[Line, ...]

CLEAR_LETTER, CLEAR_DIGIT, CLEAR_LINE = 0.5, 0.75, 0.85
MAX_ROWS = 10
_JOINING = r"""and|or|of|to|in|for|with|without|than|from|by|per|every|not|no|never|if|unless
    |until|under|over|before|after|except|but|at|on|up|more|within|each|once|twice|as|a|an"""
_LEADS_ON = print_pattern(
    rf"""(?:[,:&(-]|(?<![a-z\d])(?:{_JOINING}|the|contains?|may|take|give|exceed|use|do|traces|free
    |max|maximum|handles|processes|don'?t))$"""
)
_CARRIES_ON = print_pattern(
    rf"^(?:\(|(?:{_JOINING}|free|daily|hours?|days?|times|only|mg|ml)\b(?<!not)(?<!no))"
)
NEGATION = pattern(r"\b(?:no|not|never|non|without|free|except|unless|avoid)\b|n't\b")
_RUN_TOGETHER = re.compile(r"(\d ?(?:mg|mcg|ml))(?=(?:per|in|every|once|twice)\b)")
_REVERSIBLE = re.compile(r"[01689\W]*[689][01689\W]*")


def is_below(upper: Line, lower: Line, reach: float = 1.0) -> bool:
    """Whether `lower` sits directly under `upper`, within `reach` line heights."""
    a, b = upper.page, lower.page
    overlap = min(a.right, b.right) - max(a.left, b.left)
    near = b.top - a.bottom < reach * min(a.height, b.height)
    return upper.row < lower.row and near and overlap > 0.3 * min(a.width, b.width)


def above(scene: Scene, line: Line, reach: float = 1.0) -> Line | None:
    return next((other for other in reversed(scene.lines) if is_below(other, line, reach)), None)


def below(scene: Scene, line: Line, reach: float = 1.0) -> Line | None:
    return next((other for other in scene.lines if is_below(line, other, reach)), None)


def wraps(upper: Line, lower: Line) -> bool:
    """Whether a sentence runs on from one line to the next."""
    if upper.text.endswith((".", "!", "?")):
        return False
    if _LEADS_ON.search(upper.text):
        return True
    shorter, taller = sorted((upper.page.height, lower.page.height))
    starts_inside = lower.text[0].islower() or bool(_CARRIES_ON.search(lower.text))
    return starts_inside and taller < 2 * shorter


def statement(scene: Scene, line: Line) -> Passage:
    """The line's whole row, the rest of its sentence, and the heading of a list that it is in.

    "Do not take more than" and "Free from:" change what the next line means.
    """
    chain = [line]
    while (
        len(chain) < MAX_ROWS and (upper := above(scene, chain[0], 1.5)) and wraps(upper, chain[0])
    ):
        chain.insert(0, upper)
    while (
        len(chain) < MAX_ROWS
        and (lower := below(scene, chain[-1], 1.5))
        and wraps(chain[-1], lower)
    ):
        chain.append(lower)
    rows = {one.row for one in (*_list_heading(scene, chain[0]), *chain)}
    return tuple(one for one in scene.lines if one.row in rows)


def _list_heading(scene: Scene, item: Line) -> list[Line]:
    for _ in range(MAX_ROWS):
        upper = above(scene, item, 1.5)
        if upper is None or len(item.words) > 3 or ":" in item.text:
            break
        if upper.text.endswith(":") or re.search(r"(?i)(free from|contains?|\bno)$", upper.text):
            return [upper]
        item = upper
    return []


def merged(scene: Scene, passages: Iterable[Passage]) -> Passage:
    """The lines of all the passages, once each, in reading order."""
    wanted = {line for passage in passages for line in passage}
    return tuple(line for line in scene.lines if line in wanted)


def lines_behind(scene: Scene, evidence: Iterable[Evidence]) -> Passage:
    boxes = {one.box for one in evidence}
    return tuple(line for line in scene.lines if line.box in boxes)


def matching_statements(scene: Scene, rule: re.Pattern[str]) -> Passage:
    rows = (row for row in scene.rows if rule.search(joined(row)))
    return merged(scene, (statement(scene, line) for row in rows for line in row))


def as_text(passage: Sequence[Line]) -> str:
    """Separate rows get a semicolon between them, so that their numbers do not run together."""
    text = passage[0].text
    for before, line in pairwise(passage):
        runs_on = before.row == line.row or wraps(before, line) or before.text[-1] in ".!?;"
        text += (" " if runs_on else "; ") + line.text
    return _RUN_TOGETHER.sub(r"\1 ", text)


def quote(scene: Scene, passage: Passage, wording: str = phrases.SAYS) -> Finding:
    text = as_text(passage)
    return supported(scene, wording.format(text=text), passage, text)


def supported(
    scene: Scene, clause: str, lines: Sequence[Line], value: str, label: Sequence[Line] = ()
) -> Finding:
    """A finding that rests on `lines`, hedged if they are cut off or were hard to read."""
    evidence = tuple(map(Evidence.of, dict.fromkeys((*label, *lines))))
    finding = Finding(clause, "answered", "ocr", evidence, value)
    if any(line.cut_off for line in lines):
        return finding.hedged(phrases.CUT_OFF)
    said = [w for line in lines for w in line.words if w.text in value or value in w.text]
    if (
        any(line.confidence < CLEAR_LINE for line in lines)
        or any(word.confidence < _needed_confidence(word.text) for word in said)
        or scene.quality.flaw == "blurred"
        or _REVERSIBLE.fullmatch(scene.text)  # with no letters, 089 may be 680 upside down
    ):
        return finding.hedged(phrases.UNCLEAR)
    return finding


def _needed_confidence(word: str) -> float:
    if re.search(r"\d", word):
        return CLEAR_DIGIT
    return CLEAR_LETTER if word.isalpha() else 0.0
