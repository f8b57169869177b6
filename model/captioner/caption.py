"""What the captioner returns."""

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
    """All that comes before the print, if the clause ends with that print and has no other."""
    echoed: str = ""
    """The words that it took from the question, such as "green sign"."""
    has_initial: bool = False

    @property
    def value(self) -> str:
        return spell_out(self.copied).rstrip(",;:")

    @property
    def quotes(self) -> bool:
        return self.lead.endswith('"')

    def saying(self, text: str) -> str:
        """With this in place of the print that it copied."""
        return f'{self.lead}{text}"' if self.quotes else f"{self.lead} {text}"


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
    return " ".join(clauses).replace(" , ", ", ")
