"""What the assistant replies, and how the findings for several questions become one reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from model.core import phrases
from model.core.scene import Box, Line

Status = Literal["answered", "unsure", "declined"]
RANK = {"answered": 0, "unsure": 1, "declined": 2}


@dataclass(frozen=True)
class Evidence:
    text: str
    box: Box
    confidence: float
    kind: Literal["text", "object"] = "text"
    earlier: bool = False
    """It is in an earlier picture, such as another side of the object, and so is its box."""
    page: int | None = None
    """From 1, where there are several."""

    @classmethod
    def of(cls, line: Line) -> "Evidence":
        return cls(line.text, line.box, line.confidence)


@dataclass(frozen=True)
class Part:
    question: str
    text: str
    status: Status


class Place(NamedTuple):
    """One cell of a table, for a listener who moves from column to column."""

    heading: str
    text: str


@dataclass(frozen=True)
class Sentence:
    """One step of a page that is read aloud: a sentence, a lone line, or a table's row."""

    text: str
    evidence: tuple[Evidence, ...] = ()
    paragraph: int = 0
    is_heading: bool = False
    cells: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Answer:
    text: str
    status: Status
    source: str
    evidence: tuple[Evidence, ...] = ()
    parts: tuple[Part, ...] = ()
    seconds: float = 0.0
    value: str = ""
    """The printed words at the heart of the answer, for spelling out."""
    sentences: tuple[Sentence, ...] = ()
    """For a whole page: the steps in which `text` is spoken."""
    chance: float = 1.0
    """The selector's, for the least likely part. It is 1 where a rule answered."""
    pages_follow: bool = False
    """It is a whole page, and not the last."""
    inputs: tuple[str, ...] = ()
    """What was known of the picture: some of "text", "objects", "depth" and "concepts"."""

    def introduced(self, introduce: Callable[[str], str]) -> "Answer":
        """With some words in front, whether it is spoken whole or in steps."""
        first = [replace(one, text=introduce(one.text)) for one in self.sentences[:1]]
        return replace(self, text=introduce(self.text), sentences=(*first, *self.sentences[1:]))

    def from_earlier(self) -> "Answer":
        """For an answer whose picture is no longer in view."""
        evidence = tuple(replace(one, earlier=True) for one in self.evidence)
        return replace(self.introduced(phrases.from_earlier), evidence=evidence)

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "status": self.status,
            "source": self.source,
            "inputs": list(self.inputs),
            "evidence": [
                {
                    "text": one.text,
                    "box": [round(side, 4) for side in one.box],
                    "confidence": round(one.confidence, 3),
                    "kind": one.kind,
                    **({"earlier": True} if one.earlier else {}),
                    **({"page": one.page} if one.page else {}),
                }
                for one in self.evidence
            ],
            "seconds": round(self.seconds, 3),
            "parts": [vars(part).copy() for part in self.parts],
        }


@dataclass(frozen=True)
class Wording:
    """A clause of the captioner's, with room for the print."""

    before: str
    after: str
    field: str
    """What it calls the print, such as "total". Empty if it gives the print no name."""
    copied: str = ""
    """The print, if it is worked into the clause and not quoted."""
    claimed: frozenset[str] = frozenset()
    """The words around that which say something."""

    def restates(self, quotation: str) -> bool:
        """It has every word of this, in order, and claims no other."""
        printed, said = _words(quotation), iter(_words(self.before + self.copied + self.after))
        whole = self.claimed.union(_words(self.copied)) <= set(printed)
        return whole and all(word in said for word in printed)


def _words(text: str) -> list[str]:
    return [word.strip(":,.").casefold() for word in text.split()]


@dataclass(frozen=True)
class Fact:
    """What was verified, apart from how it is worded."""

    quotation: str
    field: str = ""
    value: str = ""
    """This may be said without the rest of the quotation, under the field's name."""

    def worded(self, wording: Wording | None) -> str:
        """Empty if the wording claims too much, or has only "it says" for a known field."""
        if wording is None or wording.field not in ("", self.field):
            return ""
        if wording.copied:
            true = wording.restates(self.quotation) and (wording.claimed or not self.field)
            return wording.before + wording.copied + wording.after if true else ""
        if self.field and wording.before.endswith('it says "'):
            return ""
        return wording.before + (self.value if wording.field else self.quotation) + wording.after


@dataclass(frozen=True)
class Finding:
    """The grounded result for one question. `clause` has any hedge in it already."""

    clause: str
    status: Status
    source: str = "ocr"
    evidence: tuple[Evidence, ...] = ()
    value: str = ""
    chance: float = 1.0
    fact: Fact | None = None
    """All that the clause says, if the captioner chose it."""
    thing: str = ""
    """The printed name of the medicine or dish that it is about, if the clause gives that."""
    warns: bool = True
    """False if it only reassures, as "nut free" does."""
    misnamed: bool = False
    """The question seems to name another medicine than `thing`."""

    def hedged(self, hedge: str) -> "Finding":
        """The first hedge stands: one is enough to warn the listener."""
        if self.status != "answered":
            return self
        ours = re.match(r"(?:It|The|There|For|On|A)\b", self.clause)  # a name keeps its capital
        clause = phrases.continued(self.clause) if ours else self.clause
        return replace(self, clause=hedge.format(clause=clause), status="unsure")

    def doubted(self, doubt: str) -> "Finding":
        """For a doubt that must be heard, even after another hedge. It is a whole sentence."""
        clause = f"{doubt} {phrases.sentence(self.clause)}"
        return replace(self, clause=clause, status="unsure", fact=None)

    def about(self, thing: str) -> "Finding":
        if not thing or self.status == "declined":
            return self
        clause = phrases.ABOUT.format(name=thing, clause=phrases.continued(self.clause))
        return replace(self, clause=clause, thing=thing, fact=None)

    def followed_by(self, text: str) -> "Finding":
        return replace(self, clause=f"{phrases.sentence(self.clause)} {text}", fact=None)

    def by(self, source: str) -> "Finding":
        return replace(self, source=source)


def declined(text: str, source: str = "grounding") -> Finding:
    return Finding(text, "declined", source)


def joined_findings(findings: Sequence[Finding]) -> Finding:
    """One after another, each with its own hedge. It is as sure as the least sure."""
    first, *rest = findings
    if not rest:
        return first
    return replace(
        first,
        clause=" ".join(dict.fromkeys(phrases.sentence(one.clause) for one in findings)),
        status="answered" if all(one.status == "answered" for one in findings) else "unsure",
        evidence=tuple(one for finding in findings for one in finding.evidence),
        value=" ".join(dict.fromkeys(one.value for one in findings)),
        fact=None,
    )


def as_answer(finding: Finding) -> Answer:
    """A reply that answers no question, such as a description."""
    return replace(compose([("", finding)]), parts=())


def compose(asked: list[tuple[str, Finding]], caption: str = "") -> Answer:
    """Sure findings come first, so that no hedge seems to cover them and none of them is lost.

    `caption` says all the sure ones at once.
    """
    findings = [finding for _, finding in asked]

    def clauses(status: Status) -> list[str]:
        return list(dict.fromkeys(f.clause for f in findings if f.status == status))

    sure, unsure = clauses("answered"), clauses("unsure")
    refusals = clauses("declined")
    said = unsure.copy()
    if sure:
        said.insert(0, caption or phrases.one_clause(sure))
    if refusals and sure and not unsure:
        said.append(phrases.NOT_SURE_OF_REST)
    statuses = {finding.status for finding in findings}
    given = [finding for finding in findings if finding.status != "declined"] or findings
    sources = [finding.source for finding in given]
    return Answer(
        text=" ".join(map(phrases.sentence, [*said, *refusals])),
        status=statuses.pop() if len(statuses) == 1 else "unsure",
        source=min(sources, key=lambda name: (name != "vlm", name == "captioner")),
        evidence=tuple(dict.fromkeys(one for finding in findings for one in finding.evidence)),
        parts=tuple(Part(q, phrases.sentence(f.clause), f.status) for q, f in asked),
        value=" ".join(dict.fromkeys(finding.value for finding in findings if finding.value)),
        chance=min(finding.chance for finding in findings),
    )
