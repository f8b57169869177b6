"""Rids a question of the answers and descriptions that it leaks: Qc-TextCap appendix A.3."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Token

from model.core.words import content_words, is_everyday, pattern, word_list
from train.data.papers.parsing import parser
from train.data.papers.pruning import prune, without
from train.data.papers.scene_text import scene_text

SAYS = "what does the {thing} say?"
_TEMPLATES = (
    (pattern(r"\bwho wrote\b|\bauthor\b"), "who is the author of the book?"),
    (
        pattern(r"\b(?:what|which) book\b|\b(?:name|title) of the book\b"),
        "what is the title of the book?",
    ),
    (
        pattern(
            r"""\bbrand\b|\bmanufacturer\b|\b(?:company|who|person)\b.*
            \b(?:ma[dk]es?|sells|sold|invented|produce[sd]|manufacture[sd]|created|owns)\b"""
        ),
        "what is the brand of the {thing}?",
    ),
    (pattern(r"\bflavou?r\b"), "what is the flavor of the {thing}?"),
    (pattern(r"\bspelling\b|\b(?:first|last) (?:letter|word)\b|\bthat says\W*$"), SAYS),
)
_DESCRIBES = frozenset("amod nummod acl appos".split())
_PLACES = frozenset(
    "above below near behind beside under over next against between beneath".split()
)
_KINDS_OF_NAME = "company character team place city state country".split()
_SHOWN = frozenset("name number brand title date time price word text temperature year".split())


def clean(question: str, caption: str, printed: Sequence[str], thing: str) -> str:
    """`printed` is all the caption's scene text, and `thing` what this piece is printed on.

    Empty if no sound question is left.
    """
    for rule, template in _TEMPLATES:
        if rule.search(question):
            return template.format(thing=thing)
    doc = parser()(_backbone(question))
    text = prune(doc, scene_text(doc, printed)).lower().rstrip(" ?.")
    asked_of = re.search(r"(?<= of )(?:the |an? )?([\w ]+)$", text)
    known = {*content_words(caption), *_KINDS_OF_NAME}
    if asked_of and known.isdisjoint(content_words(asked_of[1])):  # T5 made that thing up
        text = f"{text[: asked_of.start()]}the {thing}"
    leaked = {word for one in printed for word in content_words(one) if not is_everyday(word)}
    asks = re.search(r"\b(?:what|which|who|whose|where|when|how)\b", text)
    broken = "something" in text or not any(x.pos_ in ("AUX", "VERB") for x in parser()(text))
    words = content_words(text)
    return f"{text}?" if asks and words and not broken and leaked.isdisjoint(words) else ""


def _backbone(question: str) -> str:
    doc = parser()(question)
    return without(
        doc, {x.i for token in doc for one in _modifiers(token) for x in one.subtree}, {}
    )


def _modifiers(head: Token) -> Iterator[Token]:
    for child in head.children:
        if any(x.tag_.startswith("W") and x.i < 2 for x in child.subtree):  # "how many"
            continue
        of_a_noun = head.pos_ in ("NOUN", "PROPN")
        describes = child.dep_ in _DESCRIBES or child.lower_ in word_list("qualities")
        if child.dep_ == "prep":
            needed = child.lower_ == "of" or not child.n_rights
            needed |= head.lemma_ in _SHOWN and child.lower_ in ("on", "in")
            if child.lower_ in _PLACES or (of_a_noun and not needed):
                yield child
        elif child.dep_ in ("relcl", "advcl") or (of_a_noun and describes):
            yield child
