"""Lists with tick boxes. What is not ticked is never given as if it applied."""

from collections.abc import Iterator
from dataclasses import replace

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked
from model.answering.text import allergens
from model.answering.text.matching import shared_words
from model.answering.text.quoting import supported
from model.answering.text.tables import spelt_out
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.request import Request
from model.core.scene import Line, Scene
from model.perception.layout import layout_of


def answer_ticks(scene: Scene, request: Request) -> Finding:
    """The items that the question names, with their state, or else all that are ticked."""
    boxed, names = (
        [x for x in scene.lines if x.ticked is not None],
        allergens.named_in(request.said),
    )
    named = [
        x
        for x in boxed
        if shared_words(request.subject, x.text.rpartition(" (")[0])
        or any(allergens.mentions(x.text, name) for name in names)
    ]
    wanted = request.intent != "unticked"
    rows = (x for x in layout_of(scene).statements if x.cells and x.lines[0].ticked is None)
    asked = [
        x for row in rows if shared_words(request.subject, row.lines[0].text) for x in row.lines
    ]
    lines = tuple(named or (line for line in asked or boxed if line.ticked == wanted))
    if not lines:
        return declined(phrases.NO_TICKS if wanted else phrases.NO_EMPTY_BOXES)
    text = "; ".join(_with_its_question(scene, line) for line in lines)
    return supported(scene, phrases.SAYS.format(text=text), lines, text, "allergen")


def _with_its_question(scene: Scene, line: Line) -> str:
    """A bare "Yes (ticked)" says nothing, and nor does a box in a table."""
    (row, *_) = layout_of(scene).holding([line])
    own = [cell for cell in row.cells[1:] if line in cell.lines and row.lines[0].ticked is None]
    return spelt_out(replace(row, cells=(row.cells[0], *own))) if own else line.text


def _fit(query: Query) -> float:
    boxed = any(line.ticked is not None for line in query.page.scene.lines)
    return boxed * asked("ticked", "unticked")(query)


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(answer_ticks(query.page.scene, query.request), Basis.PRINT)


SKILL = Skill(_fit, _propose, Basis.PRINT)
