"""The last checks on anything that is said from print: an answer, a find or a live reading."""

import re
from dataclasses import replace

import numpy as np

from model import phrases
from model.answer import Finding
from model.grounding.medicine import DOSE, is_medicine
from model.grounding.passages import lines_behind
from model.scene import Line, Scene, joined
from model.words import pattern

EDGE_ROOM = 0.7
"""In line heights. With less before the frame's edge, more print could be just beyond it."""
_FIGURE = re.compile(r"\d+(?:[.,:/]\d+)*")
_BROKEN_FIGURE = pattern(
    r"""[$\u00a3\u20ac]\d+ \d+[.,]\d\d\b|\b\d+(?:[.,] | [.,])\d+ ?(?:mg|mcg|ml)\b
    |\b(?:take|give) \d \d\b(?!/)
    |(?<![\w.'])(?-i:[Il|]|[\dIlO.]*(?:\d\.?[IlO]|[IlO]\.?\d)[\dIlO.]*) ?(?:tablet|capsule|mg|ml)"""
)
"""OCR can put a space in a number, as in "$6 1.96", or a letter, as in "I tablet" or "1O mg"."""


def vetted(scene: Scene, finding: Finding, topic: str = "") -> Finding:
    if topic != "date":  # a date is often printed hard against a time
        finding = _with_whole_numbers(scene, finding)
    if is_disputed(scene, lines_behind(scene, finding.evidence)):
        finding = finding.hedged(phrases.UNSURE_NUMBER)
    return _mindful_of_edges(scene, finding)


def is_disputed(scene: Scene, lines: tuple[Line, ...]) -> bool:
    """A figure in a dose is sure only if both readings gave it."""
    doubt = any(line.disputed for line in lines)
    return doubt and bool(is_medicine(scene) or DOSE.search(joined(lines)))


def _with_whole_numbers(scene: Scene, finding: Finding) -> Finding:
    """A sure reply gives no figure that is only a piece of a printed one."""
    printed = [one.text for one in finding.evidence if one.kind == "text"]
    pieces = set(_FIGURE.findall(finding.clause)) - set(_FIGURE.findall(scene.text))
    if finding.status != "answered" or not printed:
        return finding
    if _BROKEN_FIGURE.search(" ".join(printed)):
        finding = replace(finding, clause=phrases.SAYS.format(text=" ".join(printed)))
    elif not pieces:
        return finding
    return finding.hedged(phrases.UNCLEAR)


def _mindful_of_edges(scene: Scene, finding: Finding) -> Finding:
    """The frame can end between two words or lines, and lose "Do not" or "once a week" unseen."""
    lines = lines_behind(scene, finding.evidence)
    at_risk = any(_is_near_edge(scene, line) for line in lines)
    delicate = at_risk and (is_medicine(scene) or DOSE.search(joined(lines)))
    return finding.hedged(phrases.CUT_OFF) if delicate else finding


def _is_near_edge(scene: Scene, line: Line) -> bool:
    size = np.array(scene.image.shape[1::-1])[:: -1 if scene.orientation.quarter_turns % 2 else 1]
    corners = scene.orientation.turn(np.reshape(line.box, (2, 2))) * size
    before, after = corners.min(), (size - corners.max(axis=0)).min()
    room = EDGE_ROOM * line.page.height * size.max()
    return bool(before < room or (after < room and not re.search(r"[a-z][.!]$", line.text)))
