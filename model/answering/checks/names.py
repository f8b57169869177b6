"""Is each name and quotation in a sentence printed? On a medicine, it must be to the letter."""

import re

from rapidfuzz import fuzz

from model.answering.claims import Support
from model.answering.query import Query
from model.answering.text.matching import has_word, likeness
from model.answering.text.packs import has_name
from model.answering.text.page import LIKELY
from model.core.scene import Line
from model.core.words import FUNCTION_WORDS, is_everyday, squashed, tokens

MISREAD = 80
"""Of 100. OCR makes more slips than this in few names, even in a logo."""
LONG_WORD = 7
_QUOTED = re.compile(r'(?<=["\u201c])(?<!\S")[^"\u201c\u201d]+(?=["\u201d])')
_PARTS = re.compile(r"\w{3}|[,;\d]")
"""With none of this between them, two words are one name."""
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)?")


def names_checked(query: Query, text: str, figures: list[tuple[int, int]]) -> list[Support]:
    """`figures` are the spans that have been checked as such."""
    strict, found = query.risk_of(text) == "medicine", list[Support]()
    quoted = [range(*match.span()) for match in _QUOTED.finditer(text)]
    for word in _WORD.finditer(text):
        in_quotes = any(word.start() in span for span in quoted)
        checked = any(start <= word.start() < end for start, end in figures)
        if checked or not (_is_a_name(query, word, strict) or (in_quotes and len(word[0]) > 2)):
            continue
        support = _checked(query, word, strict and not in_quotes)
        last = found[-1] if found else None
        start, end = (last and last.span) or (0, 0)
        if last and last.verdict == support.verdict and not _PARTS.search(text[end : word.start()]):
            found[-1] = Support(last.verdict, (start, word.end()), last.evidence + support.evidence)
        else:
            found.append(support)
    return found


def _is_a_name(query: Query, word: re.Match[str], strict: bool) -> bool:
    """By its capital. A medicine's name often has none, but is no common word."""
    plain, page = squashed(re.sub(r"['\u2019].*", "", word[0])), query.page
    if len(plain) < 3 or plain in FUNCTION_WORDS:
        return False
    rare = page.intents.is_rare(plain) and not is_everyday(plain)
    if word[0][0].isupper():
        return rare or bool(re.search(r"\w", word.string[: word.start()]))
    coined = strict and rare and len(plain) >= LONG_WORD
    return coined and page.named(plain).get("medicine", 0) > LIKELY


def _checked(query: Query, word: re.Match[str], strict: bool) -> Support:
    name = squashed(re.sub(r"['\u2019]s$", "", word[0]))
    coined = strict and query.page.intents.is_rare(name)
    for page in query.pages_in_hand:
        for line in page.scene.lines:
            if has_name(name, line.text) or (not coined and _is_in(name, line)):
                return Support("agrees", word.span(), query.evidence_from(page, (line,)))
    return Support("silent", word.span())


def _is_in(name: str, line: Line) -> bool:
    """Allowing for a slip, a lost space, or a short form such as WED."""
    printed = tokens(line.text)
    if has_word(name, line.text) or any(len(x) > 2 and name.startswith(x) for x in printed):
        return True
    joined = "".join(printed)
    within = len(name) > 3 and len(joined) >= len(name) - 1
    return (within and fuzz.partial_ratio(name, joined) >= MISREAD) or likeness(
        name, line.text
    ) == 1
