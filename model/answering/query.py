"""What every skill and check is given: one request about one page."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from model.answering.text.allergens import is_about_allergy
from model.answering.text.matching import shared_words
from model.answering.text.page import LIKELY, MEDICINAL, Page
from model.answering.understanding.splitting import is_open
from model.core.answer import Evidence, Finding
from model.core.errors import CancelCheck
from model.core.history import History
from model.core.layout import Lines, Statement, Statements
from model.core.request import Request, Risk
from model.core.scene import joined
from model.core.words import content_words

HAZARD, NEAR_HAZARD = 0.6, 0.25
"""At the first chance of a physical hazard it is refused, and at the second nothing is guessed."""
POSSIBLE = 0.3
"""With this chance that a question is about a medicine or an allergen, it is treated as one."""
CAUTIONS = ("dose", "allergen", "warning", "opened")
EXCERPT = 420
"""Characters. The VLM takes a second to read about 700."""


@dataclass(frozen=True)
class Query:
    page: Page
    request: Request
    check: CancelCheck
    history: History = field(default_factory=History)
    look: bool = True
    """A model may be run on the picture."""
    lead: bool = False
    """The VLM is to lead."""
    utterance: str = ""
    """All that the user said, if this request is all that they asked."""
    one_of_many: bool = False
    """The page is one of a document's."""
    pages: Mapping[int, Page] = field(default_factory=dict)
    """Those of a document that a leading model is given, by their indexes."""
    tell: Callable[[Finding], None] = lambda _: None
    """Is given the reply so far, each time that a sentence is ready and more is coming."""

    @property
    def spoken(self) -> str:
        return self.utterance or self.request.said

    @property
    def pages_in_hand(self) -> list[Page]:
        return [*self.pages.values()] or [self.page]

    def evidence_from(self, page: Page, lines: Lines) -> tuple[Evidence, ...]:
        number = next((index + 1 for index, one in self.pages.items() if one is page), None)
        return tuple(replace(Evidence.of(line), page=number) for line in lines)

    @property
    def wants_a_figure(self) -> bool:
        return (
            self.request.wants("date", "time", "amount", "phone", "quantity", "duration") > LIKELY
        )

    @property
    def is_of_a_hazard(self) -> bool:
        return self.request.chance("hazard") >= HAZARD

    @cached_property
    def risk(self) -> Risk:
        request = self.request
        if self.is_of_a_hazard or request.intent in CAUTIONS:
            choice = re.search(r"(?i)\bor\b(?! not)", request.question)
            of_a_diet = request.intent == "allergen" and not is_about_allergy(request.said)
            mild = of_a_diet or (request.intent == "warning" and not is_about_allergy(request.said))
            grave = self.page.is_medicine or not (choice or mild or is_open(request.question))
            return "grave" if grave else "caution"
        if self.page.is_medicine or request.chance("dose", "strength", "medicine") > POSSIBLE:
            return "medicine"
        if request.chance("hazard") >= NEAR_HAZARD:
            return "near hazard"
        food = request.chance("allergen", "ingredients", "warning") > POSSIBLE
        return "allergen" if food else "ordinary"

    def risk_of(self, sentence: str) -> Risk:
        """A model may speak of a medicine where neither the print nor the question did."""
        return "medicine" if self.page.role_of(sentence, *MEDICINAL) > LIKELY else self.risk

    @cached_property
    def told(self) -> tuple[str, ...]:
        """The telling words of a remark, such as "frozen" in "mine's frozen though"."""
        return self.page.intents.subject(self.request.context)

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

    def within(self, room: int) -> Statements:
        """All the print, or as many characters of the likeliest statements and their followers."""
        kept, whole = set[Statement](), len(self.page.scene.text) <= room
        for rank, one in enumerate(self.likeliest):
            for part in (one, self.page.after(one) if rank < 4 else None):
                if part and part not in kept and (whole or not kept or len(part.text) < room):
                    kept.add(part)
                    room -= len(part.text) + 1
        return self.page.layout.in_order(kept)

    @cached_property
    def excerpt(self) -> str:
        return "\n".join(one.text for one in self.within(EXCERPT))[: 2 * EXCERPT]
