"""Reads text as it comes into view, each line once."""

from collections import Counter, deque
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from model.answering.skills import codes
from model.answering.text.quoting import CLEAR_LINE, dosing_lines, doubt, is_broken, is_disputed
from model.core import phrases
from model.core.answer import Answer, Evidence, Finding, as_answer
from model.core.layout import Layout
from model.core.scene import Line, Scene, joined
from model.core.words import numbers, squashed
from model.perception.barcodes import read_barcodes
from model.perception.layout import layout_of

REMEMBERED = 2000
AT_ONCE = 0.97
"""A line whose every character is read this well needs no second frame to agree."""
PATIENCE = 4
"""A line that stays cut off or unclear for this many frames is read out, with a hedge."""


def same_line(a: str, b: str) -> bool:
    """A letter or two may be misread. Another number makes it another line."""
    first, second = squashed(a), squashed(b)
    slack = min(len(first) // 12, 2)
    close = Levenshtein.distance(first, second, score_cutoff=slack) <= slack
    return close and (first == second or numbers(a) == numbers(b))


class LiveReading:
    def __init__(self) -> None:
        self._said: deque[str] = deque(maxlen=REMEMBERED)
        self._streaks: Counter[str] = Counter()
        self.unsettled = False
        """Some line is waiting for another frame."""

    def step(self, scene: Scene) -> Answer | None:
        layout, dosing = layout_of(scene), dosing_lines(scene)
        lines = [line for row in layout.rows if not self._was_said(row) for line in row]
        lines = [line for line in lines if len(line.text) > 1 and not self._was_said((line,))]
        self._streaks = Counter({x.text: self._streaks[x.text] + 1 for x in lines})
        doubtful = {line for line in lines if not self._is_sure(line)}
        # No line of a dose goes ahead of the rest, which may be "Do not take more than".
        waiting = doubtful if doubtful.isdisjoint(dosing) else doubtful | set(dosing)
        sure = [line for line in lines if line not in waiting]
        stuck = [x for x in lines if self._streaks[x.text] >= PATIENCE and x.confidence > 0.75]
        ready = sure or stuck
        self.unsettled = any(x not in ready and self._streaks[x.text] < PATIENCE for x in lines)
        if not ready:
            return self._new_code(scene)
        self._said.extend(line.text for line in ready)
        text = _as_text(layout, ready)
        finding = Finding(text, "answered", "ocr", tuple(map(Evidence.of, ready)), text)
        if not sure:
            cut = any(line.cut_off for line in ready)
            finding = finding.hedged(phrases.CUT_OFF if cut else phrases.UNCLEAR)
        doses = tuple(line for line in ready if line in dosing)
        if doses and (hedge := doubt(scene, doses, "medicine")):
            finding = finding.hedged(hedge)
        if is_broken(text) or is_disputed(tuple(ready), "ordinary"):
            finding = finding.hedged(phrases.UNSURE_NUMBER)
        if finding.status != "answered":
            return as_answer(finding)
        return Answer(text, "answered", "ocr", finding.evidence, value=text)

    def _is_sure(self, line: Line) -> bool:
        clear = min(word.confidence for word in line.words) >= AT_ONCE
        agreed = self._streaks[line.text] > 1 and line.confidence >= CLEAR_LINE
        return not line.cut_off and (clear or agreed)

    def _was_said(self, lines: tuple[Line, ...]) -> bool:
        """Also true of what is left of a line as it slides out, and of a row that OCR split."""
        text = joined(lines)
        if any(same_line(text, said) for said in self._said):
            return True
        if any(line.cut_off for line in lines):
            return any(_is_part(squashed(text), squashed(said)) for said in self._said)
        return False

    def _new_code(self, scene: Scene) -> Answer | None:
        new = [x for x in read_barcodes(scene.image) if x.checked and x.text not in self._said]
        self._said.extend(code.text for code in new)
        return as_answer(codes.read_out(new)) if new else None


def _as_text(layout: Layout, lines: list[Line]) -> str:
    """A semicolon parts statements, so that their numbers do not run together."""
    text = lines[0].text
    for before, line in pairwise(lines):
        runs_on = len(layout.holding((before, line))) == 1 or before.text[-1] in ".!?;:,"
        text += (" " if runs_on else "; ") + line.text
    return text


def _is_part(part: str, whole: str) -> bool:
    """The letters at a cut are often misread."""
    return (part[1:-1] if len(part) > 4 else part) in whole
