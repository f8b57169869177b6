"""Stacks rows into blocks, and ties each statement to its heading, columns, label and notes."""

import re
from dataclasses import replace
from itertools import chain, count, dropwhile, groupby, islice, pairwise, takewhile, zip_longest
from weakref import WeakKeyDictionary

import numpy as np

from model.core.layout import Block, Cell, Layout, Lines, Statement
from model.core.scene import Line, Pixels, Scene
from model.perception.layout.columns import partitioned, regions
from model.perception.layout.footnotes import Footnotes
from model.perception.layout.rows import ground_of, is_figure, is_mark, linked, overlap
from model.perception.layout.statements import statements_of
from model.perception.layout.tables import Table, tables_in

BLOCK_SPACE = 1.3
"""In line heights. More space than this between two rows ends a block."""
MAX_HEADING_WORDS = 6
SHORTEST_HEADING = 5
"""Letters. "May contain" can be a mark or a heading, but "Yes" is only a mark."""
_made: WeakKeyDictionary[Scene, Layout] = WeakKeyDictionary()


def layout_of(scene: Scene) -> Layout:
    """Made once for each Scene, when it is first wanted."""
    if scene not in _made:
        _made[scene] = _build(scene)
    return _made[scene]


def _build(scene: Scene) -> Layout:
    tables, partitions = tables_in(scene)
    tabled = {line for table in tables for line in table.lines}
    loose = tuple(line for line in scene.lines if line not in tabled)
    parts = (region for part in partitioned(loose, partitions) for region in regions(part))
    image = _without_the_struck(scene)
    rows = [row for region in parts for row in linked(region, image)]
    numbers, wide = count(), {line for row in rows if len(row) > 2 for line in row}
    drafts = [
        Block(
            tuple(stack),
            tuple(_with_columns(one, loose, wide) for one in statements_of(stack, numbers)),
            panel,
        )
        for stack, panel in _stacks(rows)
    ]
    above = {line: over[0] for line in loose if (over := _over(line, loose, most=1))}
    labels = _labels(rows, above)
    for number, table in enumerate(tables, len(rows)):
        drafts = _with_table(drafts, table, next(numbers), number)
        labels |= _labels([tuple(cell.line for cell in row.cells) for row in table.rows], {})
    notes, blocks = Footnotes([x for draft in drafts for x in draft.statements]), list[Block]()
    for draft in drafts:
        tied, heading = list(map(notes.tied, draft.statements)), _lone_heading(blocks, draft)
        blocks.append(replace(draft, statements=_with_headings(tied, heading)))
    return Layout(tuple(blocks), labels, above)


def _without_the_struck(scene: Scene) -> Pixels:
    """An old price, between an item and its new price, would seem to part them."""
    standing = {line.box for line in scene.lines}
    image = scene.image.copy() if scene.in_full else scene.image
    for line in (line for line in scene.in_full if line.box not in standing):
        line.box.cut(image)[:] = ground_of(line, image)
    return image


def _with_table(blocks: list[Block], table: Table, paragraph: int, panel: int) -> list[Block]:
    """It is read after the last print that is over it, or else before the first that is lower."""
    top = min(line.page.top for line in table.lines)
    left, right = min(x.page.left for x in table.lines), max(x.page.right for x in table.lines)
    higher = [n for n, block in enumerate(blocks) if block.lines[0].page.top < top]
    over = [
        n
        for n in higher
        if any(left < x.page.right and x.page.left < right for x in blocks[n].lines)
    ]
    place = max(over or higher, default=-1) + 1
    touched = (blocks[n].panel for n in over[-1:] if _is_just_over(blocks[n].lines[-1], top))
    rows = tuple(replace(row, paragraph=paragraph) for row in table.rows)
    block = Block(tuple(row.lines for row in rows), rows, next(touched, panel))
    return [*blocks[:place], block, *blocks[place:]]


def _is_just_over(line: Line, top: float) -> bool:
    return top - line.page.bottom < 2 * BLOCK_SPACE * line.page.height


def _stacks(rows: list[Lines]) -> list[tuple[list[Lines], int]]:
    """Each block's rows, and its panel. Where print forks into two, or two join, a block ends."""
    if not rows:
        return []
    left, right = np.array([(row[0].page.left, row[-1].page.right) for row in rows]).T
    top, bottom = np.array([np.mean([x.page[1::2] for x in row], axis=0) for row in rows]).T
    height, width, middle = bottom - top, right - left, (top + bottom) / 2
    shared = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    lower = middle[None] - middle[:, None] > 0.4 * np.minimum.outer(height, height)
    near = top[None] - bottom[:, None] < BLOCK_SPACE * np.minimum.outer(height, height)
    over = lower & near & (shared > 0.2 * np.minimum.outer(width, width))  # (upper, lower)
    over &= over.astype(np.float32) @ over.astype(np.float32) == 0  # with no row between
    panels = list(range(len(rows)))
    for a, b in np.argwhere(over):
        panels = [panels[a] if panel == panels[b] else panel for panel in panels]
    after = {a: b for a, b in np.argwhere(over) if over[a].sum() == over[:, b].sum() == 1}
    stacks: list[tuple[list[Lines], int]] = []
    for number in sorted(set(range(len(rows))) - set(after.values())):
        stack = [rows[number]]
        while number in after:
            stack.append(rows[number := after[number]])
        if stacks and _flows(stacks[-1][0], stack):
            stacks[-1][0].extend(stack)
        else:
            stacks.append((stack, panels[number]))
    return stacks


def _flows(column: list[Lines], following: list[Lines]) -> bool:
    """Whether a sentence runs from the foot of one column of prose to the head of the next."""
    last, first = column[-1][-1], following[0][0]
    beside = first.page.left > last.page.right and first.page.bottom < last.page.top
    prose = min(len(last.words), len(first.words)) >= 4 and len(column) > 2
    return beside and prose and first.text[0].islower() and last.text[-1] not in ".!?"


def _over(line: Line, lines: Lines, most: int | None = None) -> list[Line]:
    """The lines above it, nearest first, as far as a wide space."""
    higher = (x for x in reversed(lines) if x.row < line.row)
    above = (x for x in higher if overlap(x, line) > 0.2 * line.page.height)
    pairs, reach = pairwise(chain([line], islice(above, most))), 2.5 * line.page.height
    return [b for _, b in takewhile(lambda x: x[0].page.top - x[1].page.bottom < reach, pairs)]


def _with_columns(row: Statement, lines: Lines, wide: set[Line]) -> Statement:
    """A figure's heading is the first words above it that do not reach over the row's label."""
    if row.cells and (ruled := _under_a_header(row, lines)):
        return ruled
    if not any(is_figure(cell.line) for cell in row.cells[1:]) or is_figure(row.lines[0]):
        return row
    first, several = row.cells[0].line, sum(is_figure(cell.line) for cell in row.cells) > 1
    body = {line.row for line in lines if is_figure(line)}

    def headed(cell: Cell) -> Cell:
        above = list(dropwhile(lambda x: x.row in body, _over(cell.line, lines)))[:2]
        clear = takewhile(lambda x: x.page.left > first.page.centre[0] and x.row not in body, above)
        column = tuple(x for x in clear if len(x.words) <= MAX_HEADING_WORDS)[::-1]
        fits = is_figure(cell.line) and (several or not wide.isdisjoint(column))
        return replace(cell, column=column) if fits else cell

    return replace(row, cells=(row.cells[0], *map(headed, row.cells[1:])))


def _under_a_header(row: Statement, lines: Lines) -> Statement | None:
    """For a row of marks, or one that starts with a figure, as "2-3 years" does.

    Its header is the topmost row of the same table that has plain words over each of its cells.
    """
    first, *rest = row.cells
    counted = bool(re.search(r"\d", first.line.text))
    if not (counted or any(is_mark(cell.line) for cell in rest)):
        return None
    header, top = None, first.line.page.top
    for _, level in groupby((x for x in lines[::-1] if x.row < first.line.row), lambda x: x.row):
        over = list(level)
        columns = [[x for x in over if overlap(x, cell.line) > 0] for cell in row.cells]
        own = [column[0] for column in columns if len(column) == 1]
        spanning = len({x.text for x in own}) < len(own)
        if spanning or top - over[0].page.bottom > 2 * first.line.page.height:
            break
        marks = [x for x in own if is_mark(x) and len(x.text) < SHORTEST_HEADING]
        marks += [x for x in own if x.ticked is not None]
        plain = not marks and not any(re.search(r"\d|[:.]$|^[a-z]+ [a-z]", x.text) for x in own)
        header, top = own if plain and len(own) == len(columns) else header, over[0].page.top
    if header is None:
        return None
    cells = [replace(cell, column=(x,)) for cell, x in zip(row.cells, header, strict=True)]
    return replace(row, cells=(cells[0] if counted else first, *cells[1:]))


def _is_short(one: Statement) -> bool:
    short = len(one.text.split()) <= MAX_HEADING_WORDS and len(one.lines) == 1
    return short and not (one.is_footnote or is_figure(one.lines[0]) or one.text[-1] in ".,")


def _heads(one: Statement, following: Statement, starts_paragraph: bool) -> bool:
    if one.text.endswith(":"):
        return True
    larger = one.lines[0].page.height > 1.3 * following.lines[0].page.height
    louder = one.text.isupper() and bool(re.search("[a-z]{3}", following.text))
    over_a_list = (one.text.isupper() or len(one.text.split()) <= 2) and bool(following.cells)
    set_apart = (starts_paragraph or (over_a_list and one.text[0].isupper())) and not re.search(
        r"\d", one.text
    )
    return _is_short(one) and (
        larger or (louder and set_apart) or (set_apart and bool(following.cells))
    )


def _lone_heading(blocks: list[Block], block: Block) -> Statement | None:
    """One that stands well above its block, as a block of its own."""
    if not blocks or len(blocks[-1].statements) > 1:
        return None
    (last,), first = blocks[-1].statements, block.lines[0]
    space = first.page.top - last.lines[0].page.bottom
    return last if _is_short(last) and 0 < space < 3 * first.page.height else None


def _with_headings(plain: list[Statement], heading: Statement | None) -> tuple[Statement, ...]:
    tied: list[Statement] = []
    for one, following in zip_longest(plain, plain[1:]):
        starts = not tied or tied[-1].paragraph != one.paragraph
        if starts and heading and heading.text.endswith(":") and tied and tied[-1] is not heading:
            heading = None
        if following and not one.headings and _heads(one, following, starts):
            tied.append(heading := replace(one, is_heading=True))
        else:
            tied.append(replace(one, heading=None if one.is_footnote else heading))
    return tuple(tied)


def _labels(rows: list[Lines], above: dict[Line, Line]) -> dict[Line, Lines]:
    """The words to a line's left in its row, or else the line just above it."""
    labels: dict[Line, Lines] = {}
    for row in rows:
        for number, line in enumerate(row):
            before = dropwhile(is_figure, row[:number][::-1])
            if words := tuple(takewhile(lambda x: not is_figure(x), before)):
                labels[line] = words[::-1]
            elif line in above and not is_figure(above[line]):
                labels[line] = (above[line],)
    return labels
