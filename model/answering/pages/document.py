"""Whole pages as text, and as the sentences and table rows that a listener moves through."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from model.answering.skills.codes import only_a_code
from model.answering.text.quoting import (
    cut_sides,
    dosing_lines,
    is_disputed,
    refusal,
    with_cuts_marked,
)
from model.answering.text.tables import is_a_body_row, spelt_out
from model.core import phrases
from model.core.answer import Answer, Evidence, Place, Sentence, as_answer
from model.core.errors import CancelCheck
from model.core.layout import Layout, Lines, Statement, Statements
from model.core.scene import Scene, joined
from model.perception.layout import layout_of
from model.perception.layout.hyphens import carried_on
from model.perception.layout.rows import is_mark
from model.perception.pages import Pages


def page_text(scene: Scene) -> str:
    """Everything that was read, a row to a line, and one column after another."""
    return _rejoined(_rows(layout_of(scene.unabridged), lambda text, _: text))


def _rows(layout: Layout, marked: Callable[[str, Lines], str]) -> Iterator[str]:
    """A table with blank cells or bare marks makes no sense without its headings."""
    for block in layout.blocks:
        if any(map(_needs_headings, block.statements)):
            yield from (marked(spelt_out(row), row.lines) for row in block.statements)
        else:
            yield from (" ".join(marked(x.text, (x,)) for x in row) for row in block.rows)


def _needs_headings(row: Statement) -> bool:
    gapped = sum(len(cell.span) for cell in row.cells) < len(row.headings)
    return is_a_body_row(row) and (gapped or any(is_mark(cell.line) for cell in row.cells))


def _rejoined(rows: Iterable[str]) -> str:
    """The end of a word that was broken over two rows goes up to its start."""
    text = ""
    for row in rows:
        whole = carried_on(text, row)
        text = whole + row.replace(" ", "\n", 1) if whole else f"{text}\n{row}"
    return text[1:]


def read_all(scene: Scene) -> Answer:
    scene = scene.unabridged
    if not scene.lines:
        return as_answer(only_a_code(scene) or refusal(scene, phrases.NO_TEXT))
    layout = layout_of(scene)
    text = _rejoined(_rows(layout, with_cuts_marked))
    evidence = tuple(dict.fromkeys(Evidence.of(line) for row in layout.rows for line in row))
    sentences = tuple(x for block in layout.blocks for x in _sentences(block.statements))
    answer = Answer(text, "answered", "ocr", evidence, value=text, sentences=sentences)
    if scene.unread:
        rest = Sentence(phrases.MORE_UNREAD, paragraph=-1)
        answer = replace(answer, text=f"{text}\n{rest.text}", sentences=(*sentences, rest))
    if any(x.cut_off or any(cut_sides(x)) for x in scene.lines) or any(
        x.beyond_frame for x in dosing_lines(scene)
    ):
        hedged = answer.introduced(lambda text: phrases.PARTLY_CUT_OFF.format(text=text))
        answer = replace(hedged, status="unsure")
    if scene.too_small:
        hedged = answer.introduced(lambda text: phrases.TOO_SMALL_BUT.format(text=text))
        return replace(hedged, status="unsure")
    if is_disputed(dosing_lines(scene), "medicine") or is_disputed(scene.lines, "ordinary"):
        hedged = answer.introduced(lambda text: phrases.UNSURE_NUMBERS.format(text=text))
        return replace(hedged, status="unsure")
    return answer


def read_page(pages: Pages, page: int, check: CancelCheck) -> Answer:
    """One of several starts with its number."""
    answer = read_all(scene := pages.scene(page, check))
    if len(pages) == 1:
        return answer
    if not answer.sentences:
        blank = answer.status == "declined" and scene.quality.flaw != "crowded" and not scene.unread
        text = phrases.EMPTY_PAGE if blank else answer.text
        answer = replace(answer, text=text, sentences=(Sentence(text),))

    def numbered(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
        return tuple(replace(one, page=page + 1) for one in evidence)

    sentences = tuple(replace(x, evidence=numbered(x.evidence)) for x in answer.sentences)
    answer = replace(
        answer,
        evidence=numbered(answer.evidence),
        sentences=sentences,
        pages_follow=page + 1 < len(pages),
    )
    return answer.introduced(
        lambda text: phrases.PAGE_OF.format(page=page + 1, pages=len(pages), text=text)
    )


def bound(pages: Iterable[Answer]) -> Answer:
    """The readings of several pages as one."""
    first, *rest = read = list(pages)
    if not rest:
        return first
    statuses, text = {one.status for one in read}, "\n\n".join(one.text for one in read)
    return Answer(
        text,
        "unsure" if "unsure" in statuses else "answered" if "answered" in statuses else "declined",
        "ocr",
        tuple(x for one in read for x in one.evidence),
        seconds=sum(one.seconds for one in read),
        value=text,
        sentences=tuple(x for one in read for x in one.sentences),
    )


def _sentences(block: Statements) -> list[Sentence]:
    """A table starts with its size, as it does in a screen reader."""
    first, *rest = map(_sentence, block)
    if columns := len(block[0].headings):
        text = phrases.TABLE.format(columns=columns, rows=len(block), text=first.text)
        first = replace(first, text=text)
    return [first, *rest]


def _sentence(one: Statement) -> Sentence:
    text, evidence = with_cuts_marked(spelt_out(one), one.lines), map(Evidence.of, one.lines)
    return Sentence(text, tuple(evidence), one.paragraph, one.is_heading, _cells(one))


def _cells(row: Statement) -> tuple[Place, ...]:
    if not row.headings:
        return tuple(Place(joined(x.column), with_cuts_marked(x.text, x.lines)) for x in row.cells)
    texts = {n: with_cuts_marked(x.text, x.lines) for x in row.cells for n in x.span}
    return tuple(
        Place("" if texts.get(n) == heading else heading, texts.get(n, phrases.BLANK))
        for n, heading in enumerate(row.headings)
    )
