"""What every reader is given: one request about one page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from model.answering.text.matching import shared_words
from model.answering.text.page import Page
from model.core.errors import CancelCheck
from model.core.layout import Statement
from model.core.request import Candidate, Request
from model.core.scene import joined
from model.core.words import content_words

EXCERPT = 420
"""Characters. The VLM takes a second to read about 700."""


@dataclass(frozen=True)
class Query:
    page: Page
    request: Request
    check: CancelCheck
    described: str = ""
    """The picture's opening description, if it has had one."""
    asked: Sequence[str] = ()
    """The earlier questions about the same thing."""
    one_of_many: bool = False
    """The page is one of a document's."""

    @cached_property
    def words(self) -> list[str]:
        return content_words(self.request.question) or content_words(self.request.said)

    def in_context(self, statement: Statement) -> str:
        """With the heading, label and footnotes that the layout ties to it."""
        above = self.page.layout.labels.get(statement.lines[0], ())
        label = joined(above) if above and len(joined(above).split()) <= 3 else ""
        heading = statement.heading.text if statement.heading else ""
        cells = " ".join(f"{joined(x.column)} {x.text}".strip() for x in statement.cells)
        parts = (heading, label, cells or statement.text, *statement.notes)
        return " ".join(dict.fromkeys(filter(None, parts)))

    @cached_property
    def likeness(self) -> dict[Statement, float]:
        """Of each statement to the question, by their embeddings."""
        vector = self.page.intents.vector
        asked = vector(self.request.question)
        return {one: float(vector(one.text) @ asked) for one in self.page.layout.statements}

    @cached_property
    def likeliest(self) -> list[Statement]:
        """Every statement, by a quick guess at how much it bears on the question."""
        page, request = self.page, self.request
        tallest = max((line.page.height for line in page.scene.lines), default=1)

        def promise(one: Statement) -> float:
            words = shared_words(self.words, self.in_context(one)) / max(len(self.words), 1)
            roles = page.intents.printed(one.text)
            role = sum(chance * roles.get(name, 0) for name, chance in request.intents.items())
            size = one.lines[0].page.height / tallest * request.wants("name", "text")
            return self.likeness[one] + words + (role + size) / 2

        return sorted(page.layout.statements, key=promise, reverse=True)

    @cached_property
    def excerpt(self) -> str:
        """All the print, or of a long page the likeliest statements and those that follow them."""
        kept, room = set[Statement](), EXCERPT
        whole = len(self.page.scene.text) <= EXCERPT
        for rank, one in enumerate(self.likeliest):
            for part in (one, self.page.after(one) if rank < 4 else None):
                if part and part not in kept and (whole or not kept or len(part.text) < room):
                    kept.add(part)
                    room -= len(part.text) + 1
        return "\n".join(one.text for one in self.page.layout.in_order(kept))[: 2 * EXCERPT]


Read = Callable[[Query], list[Candidate]]
