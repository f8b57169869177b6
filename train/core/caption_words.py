"""A caption's words, as they are matched with print and kept in a vocabulary."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from model.captioner.vocabulary import Vocabulary
from model.core.words import printable

_MARKS = ".,;:!?\"'`()[]{}*\u2018\u2019\u201c\u201d\u2026\u00ae\u2122-"
MOST_LEAST_COUNT = 10


def one_line(text: str) -> str:
    """With single spaces, no control characters, and each accent in one piece with its letter."""
    return " ".join(printable(unicodedata.normalize("NFC", text)).split())


def plain(word: str) -> str:
    return word.strip(_MARKS).lower().replace("\u2019", "'")


def words_of(text: str) -> list[str]:
    return [word for word in map(plain, text.split()) if word]


def vocabulary_of(captions: Iterable[str]) -> Vocabulary:
    """Words that come ten times or more, or fewer in a small data set. The rest must be copied."""
    counts = Counter(word for caption in captions for word in words_of(caption))
    least = min(2 + counts.total() // 20_000, MOST_LEAST_COUNT)
    return Vocabulary(sorted(word for word, count in counts.items() if count >= least))
