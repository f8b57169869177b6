"""Tells our own voice from the user's, by its words."""

from rapidfuzz import fuzz

from model.core.words import tokens


def is_echo(heard: str, said: str) -> bool:
    """Whether the microphone caught a stretch of our own words. A short command never counts."""
    words, ours = tokens(heard), " ".join(tokens(said))
    if len(words) < 3 and " ".join(words) != ours:
        return False
    text = " ".join(words)
    return bool(ours) and len(text) <= 1.3 * len(ours) and fuzz.partial_ratio(text, ours) >= 85
