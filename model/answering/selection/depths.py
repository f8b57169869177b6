"""Questions that pick their print by its depth, such as "what does the nearer sign say?"."""

import re

from model.core.scene import Line, Scene
from model.core.words import pattern

LEAST_RANGE = 12
"""Of 255. Print whose depths differ by less lies together."""
_DEPTH = pattern(
    r"""\b(?:(?P<near>near(?:er|est)|clos(?:er|est)|foreground)
    |f[au]rth(?:er|est)|(?<=the\s)far|distant|background)\b(?!\s(?:left|right|end|side))"""
)
_OF_PRINT = re.compile(r"(?i)\b(?:says?|reads?|writ\w+|print\w*|words?|text|on the)\b")


def depth_asked(question: str, scene: Scene) -> str:
    """Near, far, or neither. On a sign that says "nearest exit", that is only a word."""
    match = _DEPTH.search(question)
    if not match or not _OF_PRINT.search(question) or len(scene.lines) < 2:
        return ""
    return "" if match[0].casefold() in scene.text.casefold() else ("far", "near")[bool(match[1])]


def at_depth(scene: Scene, asked: str) -> list[Line]:
    """The lines in the nearest or the farthest third. None if depth does not tell them apart."""
    depths = {line: line.depth for line in scene.lines if line.depth is not None}
    low, high = min(depths.values(), default=0), max(depths.values(), default=0)
    if not asked or high - low < LEAST_RANGE:
        return []
    end = low if asked == "near" else high
    return [line for line, depth in depths.items() if abs(depth - end) <= (high - low) / 3]
