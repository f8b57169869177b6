"""Readers that look at the picture: the captioner, and the VLM with and without the print."""

import re
from typing import TYPE_CHECKING

from model.answering.readers.query import Query
from model.captioner.initial import initial_caption
from model.core.errors import CancelCheck
from model.core.request import Candidate
from model.core.scene import Scene
from model.core.words import pattern, tokens

if TYPE_CHECKING:
    from model.captioner.captioner import Captioner
    from model.vlm import Vlm

BRIEF = "Give a very brief answer."
WITH_TEXT = (
    "The text in the image reads: {text}\nQuestion: {question}\n"
    "Answer briefly with words from that text."
)
MAX_TOKENS = 16
_NO_ANSWER = frozenset("yes no none nothing unanswerable unknown not".split())
_LEAD_IN = pattern(
    r"""^(?:(?:yes|no)[,.] (?=\w))?
    (?:(?:the|this|it)\b[\w' ]{0,40}?\b(?:is|are|was|says|reads|contains)\s+|it's\s+)?
    (?:(?:from|by|called|named|titled|made by)\s+)?(?:a close-up of )?
    (?:an? (?:person's )?(?:hand|person) (?:is )?holding )?"""
)


def ask_vlm(vlm: "Vlm", scene: Scene, prompt: str, check: CancelCheck, reader: str) -> Candidate:
    """The heart of the VLM's first sentence."""
    text, probability = vlm.propose(scene, prompt, MAX_TOKENS, check)
    first = re.split(r"\n|(?<=[a-z]{3}[.!?])\s", text.strip())[0]
    return Candidate(reader, _LEAD_IN.sub("", first).strip(' ."'), probability)


def by_sight(vlm: "Vlm", query: Query) -> list[Candidate]:
    """Without the OCR text, so that agreement with it counts as a second reading."""
    prompt = f"{query.request.said}\n{BRIEF}"
    return [ask_vlm(vlm, query.page.scene, prompt, query.check, "sight")]


def with_text(vlm: "Vlm", query: Query) -> list[Candidate]:
    prompt = WITH_TEXT.format(text=query.excerpt.replace("\n", ", "), question=query.request.said)
    return [ask_vlm(vlm, query.page.scene, prompt, query.check, "text")]


def by_captioner(captioner: "Captioner", query: Query) -> list[Candidate]:
    """Only what it copied is proposed, and none of its own words."""
    scene = query.page.scene
    initial = initial_caption(scene, query.described)
    caption = captioner.caption(scene, [query.request.question], initial, check=query.check)
    clause = caption.clauses[0]
    lines = tuple(dict.fromkeys(token.line for token in clause.copied))
    return [Candidate("captioner", clause.value, clause.confidence, lines)]


def is_refusal(text: str) -> bool:
    words = tokens(text)
    return not words or (words[0] in _NO_ANSWER and (len(words) == 1 or words[0] == "not"))
