"""Questions about how things look. The VLM may use only words that need no reading."""

from typing import TYPE_CHECKING

from model.answering.readers import Query
from model.answering.readers.seeing import by_sight, is_refusal
from model.core import phrases
from model.core.answer import Finding, declined
from model.core.words import is_everyday, tokens

if TYPE_CHECKING:
    from model.vlm import Vlm

SEEN_SURE, SEEN_GUESS = 0.4, 0.16
MAX_COUNT, MAX_WORDS = 6, 12


def answer_looks(vlm: "Vlm", query: Query) -> Finding:
    (seen,) = by_sight(vlm, query)
    words, colour = tokens(seen.text), query.request.intent == "colour"
    counted = seen.text.isdecimal() and 0 < int(seen.text) <= MAX_COUNT and seen.score >= 0.5
    plain = all(map(is_everyday, words)) and len(words) <= MAX_WORDS and not is_refusal(seen.text)
    if seen.score < SEEN_GUESS or not (plain or counted) or (query.page.is_medicine and not colour):
        return declined(phrases.CANNOT_TELL, "vlm")
    finding = Finding(seen.text.lower(), "answered", "vlm")
    sure = colour and plain and seen.score >= SEEN_SURE
    return finding if sure else finding.hedged(phrases.GUESS_IT_IS)
