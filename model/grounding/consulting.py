"""How the VLM is asked, and how far its confidence is trusted."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from model.errors import Checkpoint
from model.scene import Scene, joined
from model.words import content_words, pattern

MAX_CONTEXT = 900
PAGE_ROWS = 14
BRIEF = "Give a very brief answer."
DESCRIBE = "What is the main object in this picture? Answer in a few words."
PLAIN_QUESTIONS = {"brand": "What brand is this?", "shop": "What is the name of the shop?"}
_LEAD_IN = pattern(
    r"""^(?:(?:the|this|it)\b[\w' ]{0,40}?\b(?:is|are|was|says|reads|contains)\s+|it's\s+)?
    (?:(?:from|by|called|named|titled|made by)\s+)?(?:a close-up of )?
    (?:an? (?:person's )?(?:hand|person) (?:is )?holding )?"""
)


class Proposal(NamedTuple):
    text: str
    probability: float
    """That of its least likely word piece."""


class Proposer(Protocol):
    calibrated: bool

    def look(self, scene: Scene, check: Checkpoint) -> None: ...

    def propose(self, scene: Scene, prompt: str, limit: int, check: Checkpoint) -> Proposal: ...


@dataclass(frozen=True)
class Thresholds:
    """The least probability for a proposal to be said as sure, or as a guess.

    It may be merely `printed`, also `agreed` with a label or a second reading, or only `seen`.
    """

    printed_sure: float
    agreed_sure: float
    printed_guess: float
    agreed_guess: float
    seen_sure: float
    seen_guess: float


CALIBRATED = Thresholds(0.6, 0.35, 0.3, 0.12, 0.4, 0.16)
STRICTEST = Thresholds(0.95, 0.8, 0.6, 0.5, math.inf, 0.4)


class Consultant:
    """Puts questions about one Scene to the VLM."""

    def __init__(self, vlm: Proposer, scene: Scene, check: Checkpoint) -> None:
        self._vlm, self._scene, self._check = vlm, scene, check
        self.thresholds = CALIBRATED if vlm.calibrated else STRICTEST

    @property
    def is_page(self) -> bool:
        """Small print that the VLM cannot make out for itself."""
        return len(self._scene.rows) >= PAGE_ROWS

    def main_object(self) -> Proposal:
        return self._ask(DESCRIBE, 14)

    def by_sight(self, question: str) -> Proposal:
        """Without the OCR text, so that agreement with it counts as a second reading."""
        return self._ask(f"{question}\n{BRIEF}", 24)

    def with_text(self, question: str) -> Proposal:
        return self._ask(
            f"Text in the picture:\n{self._context(question)}\n\n{question}\n{BRIEF}", 24
        )

    def readings(self, question: str) -> Iterator[Proposal]:
        """The likelier way of asking first. The second is only asked if it is wanted."""
        if self.is_page:
            yield self.with_text(question)
        yield self.by_sight(question)
        if self._scene.lines and not self.is_page:
            yield self.with_text(question)

    def _ask(self, prompt: str, limit: int) -> Proposal:
        text, probability = self._vlm.propose(self._scene, prompt, limit, self._check)
        first = re.split(r"\n|(?<=[a-z]{3}[.!?])\s", text.strip())[0]
        return Proposal(_LEAD_IN.sub("", first).strip(' ."'), probability)

    def _context(self, question: str) -> str:
        """All the text, or of a long page the rows most like the question and then the first."""
        rows = [joined(row) for row in self._scene.rows]
        asked = set(content_words(question))
        order = sorted(range(len(rows)), key=lambda n: -len(asked & set(content_words(rows[n]))))
        kept, room = [], MAX_CONTEXT
        for number in order:
            if (room := room - len(rows[number]) - 1) < 0:
                break
            kept.append(number)
        return "\n".join(rows[number] for number in sorted(kept))
