"""Cuts a block's rows into statements: sentences, lone lines, and rows of a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from model.core.figures import RAISED
from model.core.layout import Cell, Lines, Statement
from model.core.scene import Line
from model.perception.layout.hyphens import carried_on
from model.perception.layout.rows import is_figure, overlap

FULL_LINE = 0.8
PARAGRAPH_SPACE = 0.3
"""In line heights, over the block's usual space between rows."""
FOOTNOTE = re.compile(
    rf"(?:^|(?<=[\s,;]))(?:(?P<sign>[*\u2020\u2021]{{1,2}}(?=\s*[^\W\d_])|[{RAISED}]+(?=\s*\w))"
    r"|\(?(?P<key>[A-Za-z]{1,3})\)?\s*=(?=\s*[^\W\d_])|\((?P<held>[A-Za-z]{1,2})\)(?=\s*[^\W\d_]))\s*"
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|No)\.)(?<!\bMrs\.)(?<!^\d\.)(?<=\w{3}.|\d\w\w.)"
    r"\s+(?=[A-Z\"\u201c])|(?<=\s[a-z]{2}\.)\s+(?=[A-Z])"
    rf"|(?<=[.!?][{RAISED})])\s+(?=[A-Z])"
)
_LINKS = """and|or|of|to|in|for|with|without|than|from|by|per|every|if|unless|until|under|over
    |before|after|except|but|at|on|within|each|as|then|when""".replace("\n    ", "")
LEADS_ON = re.compile(rf"(?i)(?:[,&(-]|\b(?:{_LINKS}|the|an?|not|no|never|may)|n't)$")
_CARRIES_ON = re.compile(rf"(?i)(?:\(|&|(?:{_LINKS})\b)(?!.*:)")
"""English cannot end a sentence on these words, and seldom starts one with them."""


@dataclass(frozen=True)
class _Run:
    """Lines that run on, or one row of a table with the lines that its cells wrap onto."""

    lines: Lines
    paragraph: int
    cells: tuple[Cell, ...] = ()
    full: bool = False
    """Its last line reaches across the block, as one that was wrapped does."""


def statements_of(rows: list[Lines], numbers: Iterator[int]) -> list[Statement]:
    """`numbers` gives each paragraph its own."""
    width = max(row[-1].page.right - row[0].page.left for row in rows)
    runs: list[_Run] = []
    for row, paragraph in zip(rows, _paragraphs(rows, numbers), strict=True):
        last = runs[-1] if runs and runs[-1].paragraph == paragraph else None
        full = row[0].page.width >= FULL_LINE * width and len(row[0].words) >= 4
        if last and last.cells and (longer := _with_wrapped_cells(last, row)):
            runs[-1] = longer
        elif len(row) > 1:
            runs.append(_Run(row, paragraph, tuple(Cell(line, line.text) for line in row)))
        elif last and not last.cells and _runs_on(last, row[0]):
            runs[-1] = _Run(last.lines + row, paragraph, full=full)
        else:
            runs.append(_Run(row, paragraph, full=full))
    return [statement for run in runs for statement in _split(run)]


def _paragraphs(rows: list[Lines], numbers: Iterator[int]) -> list[int]:
    spaces = [
        (b.page.centre[1] - a.page.centre[1]) / ((a.page.height + b.page.height) / 2)
        for (a, *_), (b, *_) in pairwise(rows)
    ]
    usual = max(sorted(spaces)[len(spaces) // 3], 0.9) if spaces else 0
    paragraphs = [next(numbers)]
    for space in spaces:
        paragraphs.append(next(numbers) if space > usual + PARAGRAPH_SPACE else paragraphs[-1])
    return paragraphs


def _runs_on(run: _Run, line: Line) -> bool:
    last = run.lines[-1]
    if last.text.endswith((".", "!", "?", ":")) or FOOTNOTE.match(line.text):
        return False
    if LEADS_ON.search(last.text):
        return True
    shorter, taller = sorted((last.page.height, line.page.height))
    if line.text[0].islower() or _CARRIES_ON.match(line.text):
        return taller < 2 * shorter
    prose = len(run.lines) > 1 or bool(re.search(r"[^\W\d_][.,]", last.text + line.text))
    item = last.text[-1].isdigit() or re.search(r"^[\w ]+:|\d[.,]\d\d$", line.text)
    return run.full and prose and taller < 1.4 * shorter and not item


def _with_wrapped_cells(run: _Run, row: Lines) -> _Run | None:
    """A row that only carries on the cells above it belongs to them."""
    under = [[cell for cell in run.cells if overlap(cell.line, line) > 0] for line in row]
    if any(len(cells) != 1 or is_figure(cells[0].line) for cells in under):
        return None
    more = {cells[0]: line for cells, line in zip(under, row, strict=True)}
    headings = all(len(x.line.words) <= 2 and x.text[0].isupper() for x in run.cells)
    whole_row = len(row) == len(run.cells) and (headings or run.cells[0].text[0].islower())
    carries_on = not whole_row and all(line.text[0].islower() for line in row)
    broke_off = any(
        LEADS_ON.search(x.text) and " " in x.text and more[x].text[0].islower() for x in more
    )
    if len(more) < len(row) or not (carries_on or broke_off):
        return None
    wraps = ((x, (*x.wraps, more[x]) if x in more else x.wraps) for x in run.cells)
    cells = (replace(x, text=run_together((x.line, *lines)), wraps=lines) for x, lines in wraps)
    return replace(run, lines=run.lines + row, cells=tuple(cells))


def run_together(lines: Lines) -> str:
    return _with_starts(lines)[0]


def _with_starts(lines: Lines) -> tuple[str, list[int]]:
    text, starts = "", []
    for line in lines:
        text = text and (carried_on(text, line.text) or f"{text} ")
        starts.append(len(text))
        text += line.text
    return text, starts


def _split(run: _Run) -> list[Statement]:
    if run.cells:
        text = " ".join(cell.text for cell in run.cells)
        return [Statement(text, run.lines, run.paragraph, run.cells)]
    text, starts = _with_starts(run.lines)
    breaks = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    placed = list(zip(run.lines, starts, strict=True))
    return [
        Statement(
            text[start:end].strip(),
            tuple(
                line
                for line, at in placed
                if at < end and at + max(len(line.text.removesuffix("-")), 1) > start
            ),
            run.paragraph,
            is_footnote=bool(FOOTNOTE.match(text[start:end])),
        )
        for start, end in pairwise(breaks)
    ]
