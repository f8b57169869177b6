"""The VLM as a reader, with and without the print."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from model.answering.query import EXCERPT, Query
from model.answering.text.page import Page
from model.core.errors import CancelCheck
from model.core.request import BY_SIGHT, TAUGHT, WITH_TEXT, Candidate
from model.core.scene import Scene
from model.core.words import pattern, tokens

if TYPE_CHECKING:
    from model.vlm import Vlm
    from model.vlm.adapter import Adapter

BRIEF = "Give a very brief answer."
TEXT_PROMPT = (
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


def ask_vlm(
    vlm: "Vlm", scene: Scene, prompt: str, check: CancelCheck, adapter: "Adapter | None" = None
) -> Candidate:
    """The heart of the VLM's first sentence."""
    text, probability = vlm.propose(scene, prompt, MAX_TOKENS, check, adapter)
    first = re.split(r"\n|(?<=[a-z]{3}[.!?])\s", text.strip())[0]
    return Candidate(BY_SIGHT, _LEAD_IN.sub("", first).strip(' ."'), probability)


def by_sight(vlm: "Vlm", query: Query) -> list[Candidate]:
    """Without the OCR text, so that agreement with it counts as a second reading."""
    prompt = f"{query.request.said}\n{BRIEF}"
    return [ask_vlm(vlm, query.page.scene, prompt, query.check)]


def text_prompt(query: Query) -> str:
    return TEXT_PROMPT.format(text=query.excerpt.replace("\n", ", "), question=query.request.said)


def with_text(vlm: "Vlm", query: Query, adapter: "Adapter | None" = None) -> list[Candidate]:
    said = ask_vlm(vlm, query.page.scene, text_prompt(query), query.check, adapter)
    return [replace(said, reader=TAUGHT if adapter else WITH_TEXT)]


def opening(page: Page) -> str:
    """How `with_text` will start for any question. That of a long page depends on the question."""
    if not 0 < len(page.scene.text) <= EXCERPT:
        return ""
    text = ", ".join(one.text for one in page.layout.statements)
    return TEXT_PROMPT.partition("{question}")[0].format(text=text).rstrip()


def is_refusal(text: str) -> bool:
    words = tokens(text)
    return not words or (words[0] in _NO_ANSWER and (len(words) == 1 or words[0] == "not"))
