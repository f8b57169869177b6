"""What one question wants, and the answers that readers propose for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from model.core.answer import Wording
from model.core.layout import Lines

Risk = Literal["ordinary", "allergen", "medicine", "near hazard", "caution", "grave"]

KINDS = {
    "date": "expiry made due date",
    "time": "time",
    "duration": "duration opened",
    "amount": "total subtotal tax tip discount cash change balance price",
    "phone": "phone fax mobile",
    "web": "email website",
    "code": "password network serial model batch account bank reference",
    "number": "number count",
    "quantity": "size strength nutrient temperature measure",
    "name": "brand shop product medicine title author addressee sender person place name",
    "text": "text read",
    "passage": "address purpose directions storage ingredients",
    "fact": "fact",
    "caution": "dose allergen warning",
    "reasoning": """expired time_left cheapest dearest list summary everything language ticked
        unticked money display task sum explain""",
    "seen": "identify colour appearance state light barcode where closest farthest distance more",
    "refused": "hazard unsupported genuine talk",
}
"""Each kind of answer, and the intents that want it."""
STAMPED = ("expiry", "made", "expired", "time_left", "batch")
"""These ask for what is often stamped on a pack in dots."""
KIND_OF = {intent: kind for kind, intents in KINDS.items() for intent in intents.split()}


class Pick(NamedTuple):
    """Which of several answers is wanted."""

    which: str
    """One of "other", "nth", "last", "top", "bottom", "left" and "right"."""
    number: int = 0
    """For the first two, how many are passed over."""


@dataclass(frozen=True, eq=False)
class Request:
    question: str
    intents: Mapping[str, float]
    """The chance of each."""
    context: str = ""
    """What else the user said, such as "I'm allergic to nuts"."""
    said: str = ""
    """The question with that talk around it, as it was said."""
    subject: tuple[str, ...] = ()
    """The words that are particular to this question, such as the name of a dish."""
    pick: Pick | None = None

    @property
    def intent(self) -> str:
        return max(self.intents, key=lambda name: self.intents[name])

    def chance(self, *intents: str) -> float:
        return sum(self.intents.get(name, 0.0) for name in intents)

    def wants(self, *kinds: str) -> float:
        return self.chance(*(name for kind in kinds for name in KINDS[kind].split()))


class Reader(NamedTuple):
    """One of those that point at print. The selector's features go by its name."""

    name: str
    finds_values: bool = True
    finds_statements: bool = True
    sees: bool = False
    """It looks at the picture, and so may propose what OCR did not read."""


VALUES = Reader("values", finds_statements=False)
LAYOUT = Reader("layout", finds_values=False)
EXTRACTOR, CAPTIONER = Reader("extractor"), Reader("captioner")
BY_SIGHT, WITH_TEXT = Reader("sight", sees=True), Reader("text", sees=True)
TAUGHT = Reader("taught", sees=True)
"""The built-in VLM, with the text and our adapter."""


@dataclass(frozen=True)
class Candidate:
    """What one reader takes the answer to be. Nothing here has been checked."""

    reader: Reader
    text: str
    score: float
    """The reader's own, on its own scale."""
    lines: Lines = ()
    """The print that it rests on, if the reader knows."""
    wording: Wording | None = None
    """The captioner's sentence, if all that it says of the thing is borne out."""
