"""Cuts a page into the sentences and table rows that a listener moves through."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from model import phrases
from model.answer import Evidence, Sentence
from model.grounding.passages import wraps
from model.perception.reading_order import Block, Row, headings_of
from model.scene import Line

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|No)\.)(?<!\bMrs\.)(?<!^\d\.)\s+(?=[A-Z\"\u201c])"
)
FULL_LINE = 0.8


@dataclass(frozen=True)
class _Run:
    """A paragraph, or one row of a table with the lines that its cells wrap onto."""

    lines: Row
    cells: tuple[tuple[Line, str], ...] = ()
    full: bool = False
    """Its last line reaches across the column, as one that was wrapped does."""


def sentences(found: list[Block]) -> tuple[Sentence, ...]:
    said: list[Sentence] = []
    headings: Row = ()
    for run in _runs(found):
        if not run.cells:
            said += _split(run.lines)
            headings = headings if len(run.lines) == 1 else ()
            continue
        firsts = tuple(line for line, _ in run.cells)
        texts = [text for _, text in run.cells]
        if named := headings_of(firsts, headings):
            texts[1:] = [
                phrases.CELL.format(heading=heading.text, text=text)
                for heading, text in zip(named[1:], texts[1:], strict=True)
            ]
        elif not said or not headings:
            headings = firsts if _may_be_headings(firsts) and not _follows_a_row(said) else ()
        said.append(Sentence(", ".join(texts), tuple(map(Evidence.of, run.lines)), is_row=True))
    return tuple(said)


def _follows_a_row(said: list[Sentence]) -> bool:
    return bool(said) and said[-1].is_row


def _may_be_headings(row: Row) -> bool:
    return len(row) >= 3 and not any(re.match(r"\W*\d", line.text) for line in row)


def _runs(found: list[Block]) -> list[_Run]:
    runs: list[_Run] = []
    for block in found:
        width = max(row[-1].page.right - row[0].page.left for row in block.rows)
        for row in block.rows:
            last = runs[-1] if runs else None
            full = row[0].page.width >= FULL_LINE * width and len(row[0].words) >= 4
            if last and last.cells and (longer := _with_wrapped_cells(last, row)):
                runs[-1] = longer
            elif len(row) > 1:
                runs.append(_Run(row, tuple((line, line.text) for line in row)))
            elif last and not last.cells and _runs_on(last, row[0]):
                runs[-1] = _Run(last.lines + row, full=full)
            else:
                runs.append(_Run(row, full=full))
    return runs


def _is_close_under(upper: Line, lower: Line) -> bool:
    return -lower.page.height < lower.page.top - upper.page.bottom < lower.page.height


def _runs_on(run: _Run, line: Line) -> bool:
    last = run.lines[-1]
    if wraps(last, line):
        return True
    shorter, taller = sorted((last.page.height, line.page.height))
    prose = len(run.lines) > 1 or bool(re.search(r"[.,]", last.text + line.text))
    return run.full and prose and taller < 1.4 * shorter and _is_close_under(last, line)


def _with_wrapped_cells(run: _Run, row: Row) -> _Run | None:
    """A row that only carries on the cells above it belongs to them."""
    under = headings_of(row, tuple(line for line, _ in run.cells))
    carries_on = all(line.text[0].islower() for line in row) and _is_close_under(
        run.lines[-1], row[0]
    )
    if not under or not carries_on or (len(row) == len(run.cells) and run.cells[0][1][0].islower()):
        return None
    more = {id(cell): line.text for cell, line in zip(under, row, strict=True)}
    cells = tuple((cell, f"{text} {more.get(id(cell), '')}".strip()) for cell, text in run.cells)
    return replace(run, lines=run.lines + row, cells=cells)


def _split(lines: Row) -> list[Sentence]:
    text, starts = "", []
    for line in lines:
        broken = re.search(r"[a-z]-$", text) and line.text[0].islower()
        text += "" if broken or not text else " "
        starts.append(len(text))
        text += line.text
    breaks = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [
        Sentence(
            text[start:end].strip(),
            tuple(
                Evidence.of(line)
                for line, at in zip(lines, starts, strict=True)
                if at < end and at + len(line.text) > start
            ),
        )
        for start, end in pairwise(breaks)
    ]
