"""The sentences and table rows of a page, which a listener moves through."""

from model.core import phrases
from model.core.answer import Evidence, Sentence
from model.core.layout import Cell, Layout
from model.core.scene import joined


def sentences(layout: Layout) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(", ".join(map(headed, one.cells)) or one.text, tuple(map(Evidence.of, one.lines)))
        for one in layout.statements
    )


def headed(cell: Cell) -> str:
    wording = phrases.CELL if cell.column else "{text}"
    return wording.format(heading=joined(cell.column), text=cell.text)
