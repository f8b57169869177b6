"""The most prominent print of a view, which names the thing."""

import re

from model.answering.text.doses import DOSE, STRENGTH
from model.core.layout import Lines, Statement, lines_of, quotation
from model.core.scene import Line, Scene
from model.perception.layout import layout_of

MAX_BANNER_WORDS = 10


def headline(scene: Scene) -> Lines:
    """The largest clear words, favouring the middle of the picture, where a held thing is."""
    clear = [
        line
        for line in scene.lines
        if line.confidence >= 0.9 and not line.cut_off and re.search(r"[^\W\d_]{3}", line.text)
    ]

    def prominence(line: Line) -> float:
        return min(line.page.height, line.page.width) * (1 - abs(line.box.centre[0] - 0.5))

    largest = max(map(prominence, clear), default=0)
    first = next((line for line in clear if prominence(line) >= 0.8 * largest), None)
    if first is None:
        return ()
    # A name may be set one word to a line, in one size.
    block = layout_of(scene).block_of(first).lines
    stack = [first]
    for line in block[block.index(first) + 1 :][:3]:
        alike = 0.74 < line.page.height / first.page.height < 1.35
        if not (alike and line in clear and (first.text + line.text).isalpha()):
            break
        stack.append(line)
    return tuple(stack)


def banner(scene: Scene) -> tuple[Statement, ...]:
    """The headline's statements, and any strength. A dose or a long one is left for questions."""
    layout = layout_of(scene)
    whole = layout.holding(headline(scene))
    whole += tuple(x.heading for x in whole if x.heading and x.heading.text.endswith(":"))
    short = [x for x in layout.statements if len(x.text.split()) <= MAX_BANNER_WORDS]
    strengths = [x for x in short if STRENGTH.search(x.text) and not DOSE.search(x.text)]
    is_table = sum(bool(re.search(r"\d ?g\b", x.text)) for x in short) > 1 or strengths[2:]
    if len(quotation(whole).split()) > MAX_BANNER_WORDS or DOSE.search(quotation(whole)):
        whole = ()
    if not whole and len(scene.words) <= 3 and not DOSE.search(scene.text):
        lines = (x for x in scene.lines if x.confidence > 0.95 and len(x.text) > 3)
        whole = layout.holding(line for line in lines if not line.cut_off)
    return layout.in_order([*whole, *([] if is_table else strengths)])


def described_lines(scene: Scene) -> Lines:
    """The print that a description quotes."""
    return lines_of(banner(scene))
