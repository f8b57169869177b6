"""The fields that the captioner learns, and what it says before the print that it copies."""

from collections.abc import Sequence

from model.captioner.vocabulary import ECHOES, INITIAL, QUOTE
from model.core.phrases import LINKS, THINGS
from model.core.words import is_everyday, singular, word_list

CAPTIONS = {
    **{
        field: f"the {THINGS[field][0]} is"
        for field in """date expiry made due total subtotal price change tax tip discount cash
        balance strength weight volume phone email website address password network serial model
        batch brand shop title author addressee sender doctor""".split()
    },
    **{
        field: f"the {field} is"
        for field in "time flavour seat gate destination size temperature reference code".split()
    },
    **dict.fromkeys(("dose", "warnings", "storage", "directions", "ingredients"), "it says"),
    **{field: f"the {field} is" for field in "fat sugar protein carbohydrate".split()},
    "salt": "the salt or sodium is",
    "calories": "the energy is",
    "medicine": "the medicine is",
    "product": "the product is",
    "person": "the name is",
    "count": "the quantity is",
    "account": "the account number is",
    "prescription": "the prescription number is",
    "refills": "the number of refills is",
    "hours": "the hours are",
    "error": "the error is",
}
NAMED_FIELDS = frozenset(
    [*"date expiry made due total subtotal change tax tip discount balance phone".split(), *LINKS]
)
"""A fluent caption says what these are. Any other print it quotes."""
FLUENT_WORDS = (*"a with that marked saying ,".split(), *LINKS.values(), QUOTE, INITIAL, *ECHOES)
SHORT = 4
"""With more words than this, an initial caption is of a whole scene, and not of one thing."""
_BEFORE_A_THING = frozenset("on does do did me what's s is in".split())
_POINTERS = frozenset("the this that his her their my".split())


def bearer(words: Sequence[str]) -> range:
    """Where a question names the thing that bears the print, as "on the green sign" does."""
    things, found = word_list("things"), range(0)
    for start in range(2, min(len(words), len(ECHOES))):
        if words[start - 1] not in _POINTERS or words[start - 2] not in _BEFORE_A_THING:
            continue
        for end in range(start + 1, min(start + 3, len(words), len(ECHOES)) + 1):
            word = words[end - 1]
            if not (word.isalpha() and is_everyday(word)) or word in _POINTERS | _BEFORE_A_THING:
                break
            of = words[end : end + 1] == ["of"] or word == "text"
            if word in things and singular(word) == word and not of:
                found = found if found and found.start != start else range(start, end)
    return found


class Sentence:
    """The words that lead to each answer in turn, so that the clauses make one sentence."""

    def __init__(self, initial: str) -> None:
        self._initial = initial.split()
        self._begun = self._listing = False
        self._of_a_thing = 0 < len(self._initial) <= SHORT
        """So far it only names a thing, as "a book titled Winter Harbour" does."""

    def lead(self, field: str, words: Sequence[str], answered: bool) -> list[str]:
        """`words` are the question's. One that is passed on leaves the sentence as it was."""
        named = field in NAMED_FIELDS and (self._begun or len(self._initial) <= SHORT)
        thing = [ECHOES[number] for number in bearer(words)]
        if thing and words[bearer(words)[-1]] in self._initial:  # it has been named already
            thing = []
        lead = self._naming(field) if named else self._quoting(thing)
        if answered:
            self._begun, self._of_a_thing = True, self._of_a_thing and named
            self._listing = field not in LINKS
        return lead

    def _naming(self, field: str) -> list[str]:
        if not self._of_a_thing:
            return [*[",", "and"] * self._begun, *CAPTIONS[field].split()]
        link = LINKS.get(field) or f"{'and' if self._listing else 'with'} a {THINGS[field][0]} of"
        return [*[INITIAL] * (not self._begun), *link.split()]

    def _quoting(self, thing: list[str]) -> list[str]:
        if len(self._initial) > SHORT:
            one = ["a", *thing, "saying"] if thing else []
            first = ["with", *one] if thing else ["marked"]
            return ["and", *one, QUOTE] if self._begun else [INITIAL, ",", *first, QUOTE]
        if not self._begun and self._initial and not thing:
            return [INITIAL, "that", "says", QUOTE]
        return [*[",", "and"] * self._begun, *(["the", *thing] if thing else ["it"]), "says", QUOTE]
