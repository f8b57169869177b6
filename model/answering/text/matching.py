"""Compares what was asked or proposed with print. Letters may differ a little; digits never."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from model.core.words import content_words, singular, tokens

MAX_WORDS = 14


def _digits(words: Iterable[str]) -> list[str]:
    return [x for word in words for x in re.findall(r"\d+", word)]


@lru_cache(8192)
def likeness(claim: str, text: str) -> float:
    """From 0 to 1: how closely some run of the text's words spells the claim."""
    wanted, printed = tokens(claim), tokens(text)
    whole, digits, best = "".join(wanted), _digits(wanted), 0.0
    if not whole or fuzz.partial_ratio(whole, "".join(printed)) < 50:
        return 0.0
    for start in range(len(printed)):
        for end in range(start + 1, min(start + MAX_WORDS, len(printed)) + 1):
            run = "".join(printed[start:end])
            ratio = fuzz.ratio(run, whole) / 100
            best = max(best, ratio if _digits(printed[start:end]) == digits else min(ratio, 0.7))
            if len(run) > len(whole):
                break
    return best


def _same_word(asked: str, printed: str) -> bool:
    """Allowing for endings, misreading, lost spaces, and a till's abbreviations."""
    shorter = min(len(asked), len(printed))
    if asked == printed or shorter < 3 or not (asked + printed).isalpha():
        return asked == printed
    stem = max(min(shorter - 1, 5), 4)
    shortened = asked[0] == printed[0] and not re.search("[aeiou]", printed[1:])
    return (
        (
            shorter >= 4
            and (
                asked[:stem] == printed[:stem]
                or asked[:5] in printed[: None if len(asked) > 4 else 4]
            )
        )
        or fuzz.ratio(asked, printed) >= 82
        or (shortened and LCSseq.similarity(asked, printed) == len(printed))
    )


@lru_cache(8192)
def has_word(word: str, text: str) -> bool:
    return any(_same_word(word, singular(token)) for token in tokens(text))


def shared_words(words: Iterable[str], text: str) -> int:
    return sum(has_word(word, text) for word in set(words))


def share_asked(text: str, question: str) -> float:
    """How much of a label the question names."""
    words = [word for word in content_words(text) if len(word) > 2 and word.isalpha()]
    asked = content_words(question)
    return sum(any(_same_word(x, word) for x in asked) for word in words) / max(len(words), 1)
