"""Corrections and fragments, which make sense only after another question."""

import re
from dataclasses import replace

from model.answering.text.intents import IntentModel
from model.answering.understanding.splitting import is_elliptical, is_whole_question
from model.core.request import KIND_OF, Pick, Request
from model.core.words import content_words, pattern

ALIKE = 0.3
_RETRACTS = pattern(
    r"""^(?:\W*\b(?:(?:no|nope|wait|wrong(?:\s\w+)?)(?=\W*[,.!]|\s(?:no|the|i|not|for)\b)|sorry
    |actually|i\smean[t]?(?:\sto\s(?:say|ask))?|i\ssaid|i\s(?:was\sasking|asked)\s(?:about|for)
    |i\swant(?:ed)?(?=\sthe\b)|that's\s(?:not\s(?:it|right|the\sone)|wrong)
    |not\s[^,.]{1,30}(?=[,.]\s*\w))\b)+\W*"""
)
_NOT_THAT = pattern(r"(?:,\s*not|\snot(?=\s(?:the|an?|for)\s))\s[^,.?]{1,30}\W*$|\sinstead\W*$")
_OPENING = pattern(r"^\W*(?:(?:and|so|then|now)\s+)*(?:(?:what|how)\sabout\s+|what\s(?=if))?")
_ORDINALS = "first second third fourth fifth sixth".split()
_SIDES = {"upper": "top", "lower": "bottom", "final": "last", "another": "other"}
_PICKS = pattern(
    rf"""(?:(?:what's|what\sis|is\sthere|read|give|tell)\s(?:me\s)?)?(?:the\s|any\s|a\s)?
    (?:(?P<noun_first>\w+)\s(?:on|at)\sthe\s)?
    (?P<which>other|another|different|{"|".join(_ORDINALS)}|last|final|top|upper|bottom|lower|left|right)
    (?:\s(?P<noun>\w+(?:\s\w+)?))?"""
)
_WHAT_NEXT = pattern(
    r"(?:(?:and|ok|what|what's|do|i|comes|is|the)\W+)*"
    r"(?:then|next(?: step)?|after that)(?: what)?\W*"
)
_QUALIFIES = pattern(r"(for|per|in|if|from|with|without|after|before|when|once|on|at|by)\s")


def corrected(text: str) -> str:
    """ "No, I meant for a child" is "and for a child". Other words stay as they are."""
    rest = _RETRACTS.sub("", text)
    if rest == text or not re.search(r"\w", rest):
        return text
    rest = _NOT_THAT.sub("", rest)
    whole = is_whole_question(rest) or is_elliptical(rest) or len(rest.split()) > 6
    return rest if whole else f"and {rest}"


def picked(model: IntentModel, text: str, previous: Request) -> Request | None:
    """For "the other date" and "and the second one?", but not for "and the first name?"."""
    if previous.intent == "task" and _WHAT_NEXT.fullmatch(text):
        return replace(previous, pick=Pick("nth", previous.pick.number + 1 if previous.pick else 1))
    match = _PICKS.fullmatch(_OPENING.sub("", text).rstrip("?.! "))
    if not match:
        return None
    which, noun = match["which"].lower(), (match["noun"] or match["noun_first"] or "one").lower()
    which = "other" if which == "different" else _SIDES.get(which, which)
    if noun not in ("one", "ones", "number") and not _is_the_same_kind(model, noun, previous):
        return None
    again = previous.pick.number + 1 if previous.pick and previous.pick.which == "other" else 0
    pick = Pick("nth", _ORDINALS.index(which)) if which in _ORDINALS else Pick(which, again)
    return replace(previous, pick=pick)


def _is_the_same_kind(model: IntentModel, noun: str, previous: Request) -> bool:
    chances = model.asked(f"What is the {noun}?")
    kind = KIND_OF[max(chances, key=lambda name: chances[name])]
    repeated = set(content_words(noun)) <= set(content_words(previous.question))
    return repeated or (kind == KIND_OF[previous.intent] and kind != "name")


def merged(model: IntentModel, fragment: str, previous: Request) -> str:
    """The last question, with the fragment in place of what it is most like, or else added."""
    new, old = _OPENING.sub("", fragment).rstrip("?.! "), previous.question.rstrip("?.! ")
    if link := _QUALIFIES.match(new):
        old = re.sub(rf"(?i)\s{link[1]}\s(?:(?!\b(?:is|are|do|does)\b).)*$", "", old)
        return f"{old} {new}?"
    words = [x for x in re.finditer(r"[\w'-]+", old) if content_words(x[0])]
    likeness = [float(model.vector(x[0]) @ model.vector(new)) for x in words]
    named = [x for x in words if set(content_words(x[0])) & set(previous.subject)]
    if named and re.match(r"(?i)(?:the|an?)\s", new):  # another thing, whose name may be long
        before = re.sub(r"(?i)\b(?:the|an?)\s$", "", old[: named[0].start()])
        return f"{before}{new}{old[named[-1].end() :]}?"
    alike = [
        (score, x) for score, x in zip(likeness, words, strict=True) if x in named or score > 0.45
    ]
    score, word = max(alike, key=lambda pair: pair[0], default=(0, None))
    if word and score > ALIKE:
        return f"{old[: word.start()]}{new}{old[word.end() :]}?"
    return f"{old} {new}?"
