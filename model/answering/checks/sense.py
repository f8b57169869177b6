"""Does the print say what a sentence says, apart from its figures and names?"""

import re
from collections.abc import Iterator

from model.answering.claims import Support
from model.answering.query import Query
from model.answering.selection.passages import NEGATION
from model.answering.text.matching import has_word, share_asked, shared_words
from model.core import phrases
from model.core.words import content_words, is_everyday, pattern

BORNE_OUT = 0.5
"""The share of a sentence's new words that must be printed."""
RESTATED = 0.7
"""A sentence with this share of a statement's words says that statement again."""
_VERDICT = pattern(
    r"""\b(?:safe|harmless|edible|genuine|expired|in date|out of date|still good
    |(?:fine|ok|okay|clear|alright) to)\b"""
)
"""Only code gives a verdict on a date, and nothing gives one on safety."""


def sense_checked(query: Query, text: str, has_values: bool) -> Iterator[Support]:
    statements = [(x, page) for page in query.pages_in_hand for x in page.layout.statements]
    printed = " ".join(statement.text for statement, _ in statements)
    if not all(_is_printed(query, verdict) for verdict in _VERDICT.finditer(text)):
        yield Support("contradicts")
    said = re.sub(r"(?i)^(?:yes|no)\b\W*", "", text)
    words = {word for word in content_words(said) if len(word) > 2} - {"label", "yes"}
    new = words - set(content_words(query.spoken)) or words
    found = {word for word in new if has_word(word, printed)}
    borne_out = bool(found) and len(found) >= BORNE_OUT * len(new)
    if has_values:  # but a medicine's name does not vouch for what is said of it
        telling = [word for word in new - found if not is_everyday(word)]
        lore = query.risk_of(text) == "medicine" and len(telling) > 1 and not re.search(r"\d", text)
        if lore and not borne_out:
            yield Support("silent", hedge=phrases.GUESS)
        return
    if not borne_out:
        yield Support("silent")
        return
    best, page = max(statements, key=lambda pair: shared_words(found, pair[0].text))
    denies = bool(NEGATION.search(said)) and not NEGATION.search(best.text)  # absence is not seen
    yield Support("silent" if denies else "agrees", None, query.evidence_from(page, best.lines))


def _is_printed(query: Query, verdict: re.Match[str]) -> bool:
    """Of the same thing, and the same way round. "Keep in a safe place" makes no food safe."""
    said = f"{query.spoken} {verdict.string}"
    return any(
        re.search(rf"(?i)\b{verdict[0]}\b", x.text)
        and bool(NEGATION.search(x.text)) == bool(NEGATION.search(verdict.string))
        and (share_asked(x.text, said) >= RESTATED or _says_no_more(verdict.string, x.text))
        for page in query.pages_in_hand
        for x in page.layout.statements
    )


def _says_no_more(sentence: str, printed: str) -> bool:
    return len(content_words(sentence)) > 1 and share_asked(sentence, printed) >= RESTATED


def lost_denial(query: Query, text: str) -> Support | None:
    """It says a statement again, but without its "not". The statement is said in its place."""
    restated = [
        (statement, page)
        for page in query.pages_in_hand
        for statement in page.layout.statements
        if len(content_words(plain := NEGATION.sub("", statement.text))) > 1
        and share_asked(plain, text) >= RESTATED
    ]
    if (
        not restated
        or NEGATION.search(text)
        or not all(NEGATION.search(x.text) for x, _ in restated)
    ):
        return None
    statement, page = restated[0]
    evidence = query.evidence_from(page, statement.lines)
    return Support(
        "contradicts", (0, len(text)), evidence, phrases.SAYS.format(text=statement.text)
    )
