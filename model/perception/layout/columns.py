"""Parts columns of prose, which are read one by one, and leaves tables whole."""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import median

from model.core.scene import Line, Rule

Row = tuple[Line, ...]

MIN_GUTTER = 0.4
"""In heights of a line."""
MAX_DEPTH = 8
_ENDS = re.compile(r"[^\W\d_]{2}[.!?]")


def partitioned(lines: Row, rules: Sequence[Rule]) -> list[Row]:
    """What is above each upright rule, to its left, to its right, and below it."""
    if not rules:
        return [lines] if lines else []
    rule, *rest = sorted(rules, key=lambda one: -one.length)
    parts: list[list[Line]] = [[], [], [], []]
    for line in lines:
        x, y = line.page.centre
        parts[0 if y < rule.start else 3 if y > rule.end else 1 + (x > rule.at(y))].append(line)
    return [one for part in parts if part for one in partitioned(tuple(part), rest)]


def regions(lines: tuple[Line, ...], depth: int = 0) -> list[list[Row]]:
    """The rows of each part of the page. `lines` are in the Scene's order, across any columns."""
    rows = [tuple(row) for _, row in groupby(lines, lambda line: line.row)]
    found: list[list[Row]] = []
    plain: list[Row] = []
    start = 0
    while start < len(rows):
        end, gutter = _columns_from(rows, start) if depth < MAX_DEPTH else (start, None)
        if gutter is None:
            plain += rows[start : max(end, start + 1)]
            start = max(end, start + 1)
            continue
        found += [plain] if plain else []
        for side in _sides(rows[start:end], gutter):
            found += regions(side, depth + 1)
        plain, start = [], end
    return found + ([plain] if plain else [])


def _sides(rows: list[Row], gutter: float) -> tuple[Row, Row]:
    lines = [line for row in rows for line in row]
    left = tuple(line for line in lines if line.page.centre[0] < gutter)
    return left, tuple(line for line in lines if line.page.centre[0] >= gutter)


def _gutters(spans: list[tuple[float, float]], least: float) -> list[float]:
    """The middle of each upright strip that no line crosses."""
    gutters, reach = [], None
    for left, right in sorted(spans):
        if reach is not None and left - reach >= least:
            gutters.append((left + reach) / 2)
        reach = right if reach is None else max(reach, right)
    return gutters


def _columns_from(rows: list[Row], start: int) -> tuple[int, float | None]:
    """Where the rows that share a gutter end, and that gutter if it parts columns of prose."""
    height = median(line.page.height for line in rows[start])
    if not any(
        _beside(a, b) for a in rows[start][:1] for row in rows[start : start + 2] for b in row
    ):
        return start, None
    spans: list[tuple[float, float]] = []
    gutters: list[float] = []
    end = start
    for number, row in enumerate(rows[start:], start):
        gap = row[0].page.top - max(line.page.bottom for line in rows[max(number - 1, start)])
        spans += [(line.page.left, line.page.right) for line in row]
        found = _gutters(spans, MIN_GUTTER * min(height, *(line.page.height for line in row)))
        if gap > 3 * height or (gutters and not found):
            break
        end, gutters = number + 1, found
    prose = (one for one in gutters if _are_columns(*_sides(rows[start:end], one)))
    return (end, next(prose, None)) if gutters else (start, None)


def _beside(a: Line, b: Line) -> bool:
    apart = a.page.right < b.page.left or b.page.right < a.page.left
    return apart and b.page.top < a.page.bottom


def _are_columns(left: Row, right: Row) -> bool:
    """When in doubt it is a table: a dose that is parted from its row could harm."""
    sides = left, right
    if min(map(len, sides)) < 2:
        return False
    words = [median(len(re.findall(r"[^\W\d_]{2,}", x.text)) for x in side) for side in sides]
    if min(words) < 2 or _share(left, r":$") > 0.5:
        return False
    sentences = all(any(_ENDS.search(line.text) for line in side) for side in sides)
    if _share(right, r"\d") > 0.5:  # the values of a table, or else two labels side by side
        return sentences and min(words) >= 3 and _share(left, r"\d") > 0.5
    wrapped = all(_share(side[1:], r"^[a-z]") >= 0.5 and len(side) > 2 for side in sides)
    level = len({line.row for line in left} & {line.row for line in right})
    staggered = min(map(len, sides)) > 3 and level < min(map(len, sides)) / 2
    return sentences or (wrapped and min(words) >= 3) or (staggered and min(words) >= 3)


def _share(lines: Row, expression: str) -> float:
    return sum(bool(re.search(expression, line.text)) for line in lines) / len(lines)
