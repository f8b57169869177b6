"""What the captioner returns."""

import re
from dataclasses import dataclass

from model.captioner.tokens import Token, spell_out
from model.core import phrases


@dataclass(frozen=True)
class Clause:
    text: str
    """Empty if the question was passed on."""
    copied: tuple[Token, ...]
    own_words: str
    """What it says from its own vocabulary, such as "the total is"."""
    confidence: float
    """The calibrated chance that this reply, or this pass, is right."""
    lead: str = ""
    """All that comes before the print, if the clause has one piece of print and is well formed."""
    echoed: str = ""
    """The words that it took from the question, such as "green sign"."""
    has_initial: bool = False
    """It repeats the initial caption, or words of it."""
    tail: str = ""
    """All that comes after the print."""

    @property
    def value(self) -> str:
        return spell_out(self.copied).rstrip(",;:")

    @property
    def quotes(self) -> bool:
        return self.lead.endswith('"')

    @property
    def before(self) -> str:
        return self.lead if self.quotes else f"{self.lead} ".lstrip()

    @property
    def after(self) -> str:
        return run_on(['"' * self.quotes, self.tail]).rstrip()


@dataclass(frozen=True)
class Caption:
    clauses: tuple[Clause, ...]
    """One for each question. A config without `clauses` gives one for each group of questions."""
    fluent: bool = False
    """The clauses have their own joining words."""

    @property
    def sentence(self) -> str:
        said = list(dict.fromkeys(clause.text for clause in self.clauses if clause.text))
        if not said:
            return ""
        return phrases.sentence(run_on(said) if self.fluent else phrases.one_clause(said))


def run_on(clauses: list[str]) -> str:
    """Words or clauses, with no space before a comma or a colon."""
    return re.sub(r" (?=[,:](?: |$))", "", " ".join(clauses))
