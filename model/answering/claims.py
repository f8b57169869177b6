"""What skills propose, and what checks say of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from model.answering.policy import Basis
from model.core.answer import Evidence, Finding, declined
from model.core.layout import Lines

REFUSAL = 0.25
"""What a refusal is worth, as a chance. Any answer that is good enough to be said beats it."""


@dataclass(frozen=True, eq=False)
class Claim:
    """Something that could be said. A skill may doubt its own claim, but cannot make it sure."""

    draft: Finding
    """Its words and evidence, with any doubt of the skill's in them."""
    basis: Basis
    chance: float = 1.0
    """That it is right, if the question is of the kind that the skill speaks to."""
    lines: Lines = ()
    """The print that it picked, which the checks look at."""
    value: str = ""
    """The figure in those lines that it gives, if it gives only one."""
    weighed: bool = False
    """Its chance is the selector's, which allows for how well the words were read."""
    labelled: bool = False
    """It says what each of its figures is."""
    rest: "Iterator[Claim] | None" = None
    """The sentences that follow it, which a model is still writing."""
    last: bool = True
    """The model has not begun another sentence."""

    @property
    def refuses(self) -> bool:
        return self.draft.status == "declined"

    @classmethod
    def of(cls, draft: Finding, basis: Basis, chance: float = 1.0) -> "Claim":
        """For a draft that may be a refusal."""
        return cls(draft, basis, REFUSAL if draft.status == "declined" else chance)

    @classmethod
    def about(cls, lines: Lines, clause: str, value: str, chance: float = 1.0) -> "Claim":
        """Words that rest on these lines of print."""
        draft = Finding(clause, "answered", "ocr", tuple(map(Evidence.of, lines)), value)
        return cls(draft, Basis.PRINT, chance, lines, value)

    @classmethod
    def refusal(cls, cause: str, chance: float = REFUSAL) -> "Claim":
        return cls(declined(cause), Basis.QUOTATION, chance)


class Support(NamedTuple):
    """What one check found. Silence is not contradiction: OCR misses much that is there."""

    verdict: Literal["agrees", "contradicts", "silent"]
    span: tuple[int, int] | None = None
    """The part of the claim's words that it is about. None for all of them."""
    evidence: tuple[Evidence, ...] = ()
    correction: str = ""
    """What the print has in that place."""
    hedge: str = ""
    """The wording of the doubt, if it has a cause that the user can mend."""
