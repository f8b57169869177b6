"""The figures on a meter, a thermometer or a clock, each with its unit and label."""

import re
from typing import NamedTuple

from model.answering.text.values import dimension
from model.core.request import Request
from model.core.scene import Line, Scene

_FIGURE = re.compile(r"[^\w\s]?-?\.?\d(?:[\d .,:]*\d)?")
PANEL_LINES = 16
ALONG_A_ROW = 5
"""In a figure's heights. Its label may stand this far off, as leading digits may be unlit."""


class Shown(NamedTuple):
    figure: str
    unit: str
    label: str
    lines: tuple[Line, ...]

    @property
    def text(self) -> str:
        return f"{self.figure} {self.unit}".strip()


def figures_shown(scene: Scene, request: Request | None = None) -> list[Shown]:
    """From the top down. With no seven-segment digits, large lone figures stand for a display."""
    figures = [
        x for x in scene.lines if (m := _FIGURE.search(x.text)) and len(x.text) - len(m.group()) < 8
    ]
    lines = [line for line in figures if line.on_display]
    words = [line.page.height for line in scene.lines if line not in figures]
    least = (
        0.7 * min((x.page.height for x in lines), default=1)
        if lines
        else 1.3 * max(words, default=0)
    )
    lines += [
        x for x in figures if x not in lines and x.page.height > least and _is_beside(x, lines)
    ]
    shown = [_labelled(scene, line, lines) for line in lines]
    if request and request.intent == "time":
        shown = [one for one in shown if re.fullmatch(r"\d\d?([: ]?\d\d){1,2}", one.figure)]
    elif request and request.intent != "display":
        shown = [one for one in shown if ":" not in one.figure] or shown * (
            request.intent == "read"
        )
    return sorted(shown, key=lambda one: one.lines[0].page.top)


def is_a_panel(scene: Scene) -> bool:
    """Little but several large figures, each with its own label and unit, in any type."""
    shown = figures_shown(scene) if len(scene.lines) < PANEL_LINES else []
    return len(shown) > 1 and all(one.label and one.unit for one in shown)


def _is_beside(line: Line, others: list[Line]) -> bool:
    return not others or any(_gap(line, one) < 1.5 for one in others)


def _gap(a: Line, b: Line) -> float:
    """In the second one's heights."""
    across = max(a.page.left - b.page.right, b.page.left - a.page.right, 0)
    down = max(a.page.top - b.page.bottom, b.page.top - a.page.bottom, 0)
    return abs(complex(across, down)) / b.page.height


def _is_level(word: Line, figure: Line) -> bool:
    return figure.page.top < word.page.centre[1] < figure.page.bottom


def _is_a_unit(text: str) -> bool:
    parts = re.sub(r"(?i)^mm ?hg$", "mm", text.strip("/ ")).split("/")
    return (
        len(text) <= 7
        and all(x.isalpha() or x[:1] in "%\u00b0" for x in parts)
        and all(x and dimension(x) not in (None, "[time]") for x in parts[:1])
    )


def _labelled(scene: Scene, line: Line, shown: list[Line]) -> Shown:
    """Print belongs to the figure that it is nearest to. Of two units, neither is trusted."""
    match = _FIGURE.search(line.text)
    assert match
    before, after = line.text[: match.start()].strip(), line.text[match.end() :].strip(" .")

    def distance(word: Line, figure: Line) -> float:
        return (
            _gap(word, figure)
            + abs(word.page.centre[1] - figure.page.centre[1]) / figure.page.height
        )

    def is_before(word: Line) -> bool:
        return word.page.centre[0] < line.page.left

    near = [
        x
        for x in scene.lines
        if x not in shown
        and _gap(x, line) < (ALONG_A_ROW if _is_level(x, line) else 1.5)
        and x.confidence > 0.7
        and not re.search(r"\d\d|(?<![^\W\d])\d", x.text)  # a label such as CO2 may have a digit
        and min(shown, key=lambda figure: distance(x, figure)) is line
    ]
    near.sort(key=lambda x: distance(x, line))
    labelled = any(map(is_before, near))
    follows = [
        x for x in near if labelled and x.page.left > line.page.centre[0] and x.text.islower()
    ]
    units = [x for x in near if (_is_a_unit(x.text) or x in follows) and _gap(x, line) < 0.8]
    units = units if len({x.text for x in units}) == 1 and not after else []
    labels = [
        x
        for x in near
        if x not in units
        and (is_before(x) or not _is_a_unit(x.text))
        and len(x.words) <= 2
        and len(x.text) > 1
    ][:1]
    unit, label = (
        after or (units[0].text if units else ""),
        before or (labels[0].text if labels else ""),
    )
    return Shown(match.group(), unit, label, (line, *units[:1], *labels))
