"""What each risk needs before a thing is said, or said as sure. No score overrides this table."""

from enum import Flag, auto
from typing import NamedTuple

from model.core.request import Risk


class Basis(Flag):
    """What a claim rests on."""

    QUOTATION = auto()
    """A dose, a warning or an allergen statement, whole."""
    PRINT = auto()
    """A piece of print that was picked as the answer, or a sum done on such pieces."""
    PIXELS = auto()
    """A measurement, such as a colour, a barcode or the place of an object."""
    LOOKS = auto()
    """What a small model makes of the picture."""
    OWN_WORDS = auto()
    """A sentence of the model that leads."""


class Rule(NamedTuple):
    heard: Basis
    """Claims on any other basis are not even sought."""
    guesses: bool
    """What the print does not bear out may be said, with a hedge."""
    read_twice: bool
    """A figure is sure only if the second reading agrees."""
    all_round: bool
    """Print is sure only if nothing could be hidden on any side of it."""


_ANY, _QUOTED = ~Basis(0), Basis.QUOTATION
_CONFIRMED = Basis.QUOTATION | Basis.OWN_WORDS
_READ = _CONFIRMED | Basis.PRINT
POLICY: dict[Risk, Rule] = {
    "ordinary":    Rule(_ANY,       guesses=True,  read_twice=False, all_round=False),
    "allergen":    Rule(_ANY,       guesses=False, read_twice=False, all_round=True),
    "medicine":    Rule(_ANY,       guesses=False, read_twice=True,  all_round=True),
    "near hazard": Rule(_READ,      guesses=False, read_twice=False, all_round=False),
    "caution":     Rule(_CONFIRMED, guesses=False, read_twice=True,  all_round=True),
    "grave":       Rule(_QUOTED,    guesses=False, read_twice=True,  all_round=True),
}  # fmt: skip
"""A caution is a question about a dose, an allergen, a warning or a hazard. It is grave if it is
about a medicine, or asks for a yes or a no on an allergen or a hazard."""
