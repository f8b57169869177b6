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
    """What it says that was not copied, such as "the total is"."""
    confidence: float
    """The calibrated chance that this reply, or this pass, is right."""

    @property
    def value(self) -> str:
        return spell_out(self.copied).rstrip(",;:")


@dataclass(frozen=True)
class Caption:
    clauses: tuple[Clause, ...]
    """One for each question. A config without `clauses` gives one for each group of questions."""

    @property
    def sentence(self) -> str:
        said = list(dict.fromkeys(clause.text for clause in self.clauses if clause.text))
        return phrases.sentence(phrases.one_clause(said)) if said else ""
