"""What a food contains. Its lines are quoted whole, and absence is never inferred."""

import re

from rapidfuzz import fuzz

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.grounding.passages import Passage, merged, quote, statement
from model.scene import Line, Scene
from model.words import content_words, print_pattern, singular, squashed, tokens

_NUTS = "nut peanut groundnut almond hazelnut walnut cashew pecan pistachio macadamia"
_MILK = "milk dairy lactose whey casein butter cream cheese yogurt yoghurt"
_GLUTEN = "gluten wheat barley rye oat spelt coeliac celiac"
_SHELLFISH = "shellfish crustacean mollusc mollusk shrimp prawn crab lobster seafood"
FAMILIES = [
    frozenset(family.split())
    for family in (
        _NUTS, _MILK, _GLUTEN, _SHELLFISH, "egg albumen", "soy soya soybean", "sesame tahini",
        "fish anchovy tuna salmon cod seafood", "mustard", "celery", "lupin",
        "sulphite sulfite metabisulphite", "penicillin amoxicillin ampicillin", "latex",
    )
]  # fmt: skip
STATEMENT = print_pattern(
    r"allerg|\bcontains?\b|may contain|traces? of|free from|\w.?free\b|suitable for"
)
_NOT_A_SUBSTANCE = frozenset(
    """allergy allergic allergen allergie intolerant intolerance contain free trace suitable safe
    eat drink got im food include without anything information info advice warning list listed
    mentioned label he she son daughter ok okay fine inside product any ingredient""".split()
)


def named_allergens(text: str) -> list[str]:
    return [t for t in dict.fromkeys(tokens(text)) if any(singular(t) in f for f in FAMILIES)]


def mentions(line: Line, term: str) -> bool:
    """Generous about misreading, as the result is only ever a quotation."""
    words = [singular(token) for token in tokens(line.text)]
    if term in words or (len(term) >= 5 and term in squashed(line.text)):
        return True
    return len(term) >= 6 and any(fuzz.ratio(term, word) >= 83 for word in words)


def _passage(scene: Scene, name: str) -> Passage:
    term = singular(name)
    terms = {term}.union(*(family for family in FAMILIES if term in family))
    lines = [line for line in scene.lines if any(mentions(line, one) for one in terms)]
    return merged(scene, (statement(scene, line) for line in lines))


def _substances(question: str) -> list[str]:
    asked = re.sub(r"(?i)\b(this|these|that|the) \w+ (?=contain|have|got)", "", question)
    kept = set(content_words(asked)) - _NOT_A_SUBSTANCE
    return [token for token in tokens(asked) if singular(token) in kept and token.isalpha()]


def answer_contains(scene: Scene, question: str, context: str = "") -> Finding:
    names = named_allergens(question) or _substances(question) or named_allergens(context)
    if not names:
        lines = [
            line
            for line in scene.lines
            if STATEMENT.search(line.text) or named_allergens(line.text)
        ]
        passage = merged(scene, (statement(scene, line) for line in lines))
        return quote(scene, passage) if passage else cannot_read("allergens")
    found = {name: _passage(scene, name) for name in names}
    missing = [name for name in names if not found[name]]
    absence = phrases.NOT_MENTIONED.format(name=phrases.listed(missing, "or"))
    if len(missing) == len(names):
        return declined(absence)
    finding = quote(scene, merged(scene, found.values()))
    if missing and named_allergens(" ".join(missing)):
        return finding.hedged(phrases.NOT_SURE).followed_by(absence)
    return finding
