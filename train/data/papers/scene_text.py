"""Finds the words of a caption that were printed in its picture: Qc-TextCap section 3.1."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rapidfuzz import fuzz, process
from spacy.tokens import Doc, Span, Token

from model.core.words import FUNCTION_WORDS, is_everyday, squashed, tokens

_NAMES = frozenset("PERSON ORG PRODUCT GPE LOC FAC WORK_OF_ART EVENT LAW".split())
_FIGURES = frozenset("DATE TIME MONEY QUANTITY PERCENT CARDINAL".split())
_QUOTED = re.compile(
    r"""["\u201c]([^"\u201c\u201d]+)["\u201d]|(?<!\w)['\u2018](\w.*?)['\u2019](?!\w)"""
)
_SAID = re.compile(
    r"""\b(?:says|saying|reads|titled|entitled|the\ words?)[\s:,]+
    (?!(?:on|that|something|it|(?-i:the))\b)(\w[^,;"]*?)
    (?=\s+(?:on|in|it|next|near|with|written|printed|is|are|sit\w*|l[ay]+ing|and\ (?:an?|has))\b
    |[,;]|\.?\s*$|\.\s)""",
    re.IGNORECASE | re.VERBOSE,
)
_SEEN_NOT_READ = frozenset(
    """tv dvd cd usb pc lcd led id vhs ac dc hdmi gps atm qr upc suv vcr us usa american english
    spanish french chinese japanese asian italian mexican caucasian christmas braille k t""".split()
)
"""Captions give these capitals, though they tell what a thing is and not what it says."""
_VAGUE = frozenset("different unknown generic store name same another other his her".split())
_JOINERS = frozenset("- & / + n".split())
_UNITS = frozenset("ml mg g gram kg l oz ounce lb pound fl percent calorie".split())
ALIKE, LONG_WORD = 84, 5


def is_printed(answer: str, read: Iterable[str]) -> bool:
    """Whether OCR read any word of it, bar the likes of "the": the paper's appendix A.2."""
    words = set(tokens(answer))
    return not (words - FUNCTION_WORDS or words).isdisjoint(tokens(" ".join(read)))


def scene_text(doc: Doc, read: Sequence[str]) -> list[Span]:
    """Runs of words that OCR `read`, that are names or figures, or that are quoted."""
    guessed = {token.i for token in (*_named(doc), *_quoted(doc))}
    names = {
        doc[number].text for number in guessed if doc[number].is_title and not doc[number].is_stop
    }
    marked = guessed | _matched(doc, read) | {token.i for token in doc if token.text in names}
    marked |= {token.i for token in _joining(doc, marked, squashed(" ".join(read)))}
    runs = [list(run) for found, run in groupby(doc, lambda token: token.i in marked) if found]
    spans = (_less_its_object(doc[run[0].i : run[-1].i + 1], guessed) for run in runs)
    return [span for span in spans if squashed(span.text)]


def _matched(doc: Doc, read: Sequence[str]) -> set[int]:
    """OCR may get a letter of a long word wrong, or run a word into its neighbour."""
    printed = {squashed(word) for text in read for word in (*text.split(), *tokens(text))}
    keys, found = [squashed(token.text) for token in doc], set()
    for token, key in zip(doc, keys, strict=True):
        if not key or (token.is_stop and not (token.like_num or _stands_out(token))):
            continue
        if key in printed or (
            len(key) >= LONG_WORD
            and not is_everyday(key)
            and process.extractOne(key, printed, scorer=fuzz.ratio, score_cutoff=ALIKE)
        ):
            found.add(token.i)
    for size in (2, 3, 4):
        for start in range(len(doc) - size + 1):
            run = keys[start : start + size]
            if run[0] and run[-1] and len("".join(run)) > LONG_WORD and "".join(run) in printed:
                found.update(range(start, start + size))
    return found


def _stands_out(token: Token) -> bool:
    """A capital in the middle of a sentence, unless the writer gives most words one."""
    small = [one for one in token.doc if one.is_alpha and one.is_lower]
    return (
        bool(small)
        and token.i > 0
        and not token.is_lower
        and token.text[0].isalpha()
        and (token.text != "I" and token.nbor(-1).text not in ".!?")
    )


def _named(doc: Doc) -> Iterator[Token]:
    """Named entities, and the capitalised words that spaCy does not know to be names."""
    runs = [list(run) for found, run in groupby(doc, _stands_out) if found]
    runs = [run for run in runs if run[1:] or run[0].ent_type_ not in ("NORP", "LANGUAGE")]
    if runs and runs[0][0].i == 1 and doc[0].pos_ == "PROPN" and not doc[0].is_lower:
        runs.append([doc[0], *runs[0]])
    runs += [[x, *_unit(x)] for x in doc if re.search(r"\d", x.text) and not _counts(x)]
    runs += [[x] for x in doc[:-2] if x.nbor().lower_ == "brand" and x.lower_ not in _VAGUE]
    for entity in doc.ents:
        if entity.label_ in _NAMES and any(x.pos_ == "PROPN" for x in entity):
            runs.append([x for x in entity if not (x.i == entity.start and x.pos_ == "DET")])
        elif entity.label_ in _FIGURES and re.search(r"\d", entity.text):
            runs.append([] if _counts(entity.root) else [x for x in entity if x.pos_ != "DET"])
    for run in runs:
        words = [word for token in run for word in tokens(token.text)]
        seen = [word in _SEEN_NOT_READ or is_everyday(word) for word in words]
        titled = len(run) > 1 and all(map(_stands_out, run)) and _SEEN_NOT_READ.isdisjoint(words)
        if titled or not all(seen):
            yield from run


def _counts(figure: Token) -> bool:
    """As in "2 cans"."""
    plural = any(x.tag_ == "NNS" for x in (figure.head, *figure.doc[figure.i + 1 :][:1]))
    return figure.is_digit and len(figure) <= 2 and plural and not _unit(figure)


def _unit(figure: Token) -> list[Token]:
    return [x for x in figure.doc[figure.i + 1 :][:1] if x.lower_.rstrip("s.") in _UNITS]


def _quoted(doc: Doc) -> Iterator[Token]:
    for match in (*_QUOTED.finditer(doc.text), *_SAID.finditer(doc.text)):
        if match.re is _QUOTED or not _QUOTED.search(doc.text, match.start()):
            start, end = match.span(0 if match.re is _QUOTED else 1)
            yield from doc.char_span(start, end, alignment_mode="expand") or ()


def _joining(doc: Doc, marked: set[int], printed: str) -> Iterator[Token]:
    """What lies inside a name, as in "Coca-Cola", "Trader Joe's" and "Lord of the Rings"."""
    for found, run in groupby(doc, lambda token: token.i in marked):
        gap = list(run)
        start, end = gap[0].i, gap[-1].i + 1
        if found or not start:
            continue
        whole = doc[start - 1 : end + 1]
        if (
            end < len(doc)
            and len(gap) <= 2
            and (
                (len(gap) == 1 and gap[0].text in _JOINERS)
                or (doc[start:end].text == "and" and whole[0].is_title and whole[-1].is_title)
                or (squashed(doc[start:end].text) and squashed(whole.text) in printed)
            )
        ):
            yield from gap
        elif gap[0].lower_ in ("'s", "\u2019s", "s", "%"):
            yield gap[0]


def _less_its_object(span: Span, guessed: set[int]) -> Span:
    """In "a Dell laptop", "laptop" is what is seen, even if it is printed too."""
    doc, last = span.doc, span[-1]
    before = doc[span.start - 1] if span.start else None
    modifies = last.dep_ in ("compound", "nmod", "amod")
    heads_a_phrase = last.pos_ in ("NOUN", "PROPN") and not modifies
    introduced = before is None or before.pos_ in ("DET", "ADJ")
    common = last.i not in guessed and last.pos_ == "NOUN" and last.is_lower
    seen = common or last.lower_ in _SEEN_NOT_READ or is_everyday(last.lower_)
    return span[:-1] if heads_a_phrase and introduced and seen else span
