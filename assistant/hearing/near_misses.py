"""Names in the print, which a recogniser has never met, and spells as best it can."""

import re
from collections.abc import Sequence

from jellyfish import metaphone
from rapidfuzz import fuzz

from model.core.scene import Scene
from model.core.words import FUNCTION_WORDS, is_everyday

MOST_NAMES, SHORTEST_NAME, FEWEST_SOUNDS = 40, 5, 4


def names_in(scene: Scene) -> list[str]:
    """Its long words that start with a capital, from the largest print down."""
    lines = sorted(scene.lines, key=lambda line: -line.page.height)
    words = (word for line in lines for word in re.findall(r"[^\W\d_]+", line.text))
    names = (x for x in words if len(x) >= SHORTEST_NAME and x[0].isupper())
    return list(dict.fromkeys(x.title() for x in names if not is_everyday(x.lower())))[:MOST_NAMES]


def with_names(text: str, names: Sequence[str]) -> str:
    """Respells what sounds the same as a name: "Velma Rin" is Velmarin.

    Each consonant must be there, though B, P, F and V count as one. Many medicines differ by one,
    and "is this prednisone?" must not become a question about the prednisolone that is in view.
    """
    sounds = {_sound(name): name for name in reversed(names)}
    words = list(re.finditer(r"[^\W\d_]+", text))
    for first in range(len(words)):
        for span in (words[first : first + count] for count in (3, 2, 1)):
            said = "".join(word[0] for word in span).lower()
            name = sounds.get(sound := _sound(said))
            if name and len(sound) >= FEWEST_SOUNDS and _is_respelling(span, said, name.lower()):
                rest = with_names(text[span[-1].end() :], names)
                return f"{text[: span[0].start()]}{name}{rest}"
    return text


def as_known_word(text: str, known: Sequence[str]) -> str:
    """A word on its own that lacks one letter of a known one, as "Aster" does of "Faster"."""
    word = text.strip(".?! ").lower()
    close = (
        one for one in known if len(one) == len(word) + 1 and fuzz.ratio(one.lower(), word) > 90
    )
    return next((f"{one}." for one in close), text)


def _sound(word: str) -> str:
    """Its consonants, with those of the lips as one, as they are the hardest to tell apart."""
    return metaphone(word).translate(str.maketrans("BP", "FF"))


def _is_respelling(span: list[re.Match[str]], said: str, name: str) -> bool:
    """ "Expire" is not a miss for "Expiry", nor "a tablet" for "Tablet"."""
    if {span[0][0].lower(), span[-1][0].lower()} & FUNCTION_WORDS and said != name:
        return False
    another_form = len(span) == 1 and said.rstrip("aeiouy") == name.rstrip("aeiouy")
    return not another_form and fuzz.ratio(said, name) >= 60
