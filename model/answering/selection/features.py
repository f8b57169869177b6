"""What the selector knows of a passage. No feature knows a brand, a country or a wording."""

import math
import re
from collections import Counter

import numpy as np
from rapidfuzz import fuzz

from model.answering.query import Query
from model.answering.readers.layout import agreement, fit
from model.answering.readers.seeing import is_refusal
from model.answering.selection.passages import Passage, agrees
from model.answering.selection.pointing import colour_fit, place_fit
from model.answering.text.matching import likeness, share_asked, shared_words
from model.answering.text.values import amount_of, values_in
from model.answering.understanding.splitting import is_yes_or_no
from model.core.request import (
    BY_SIGHT,
    CAPTIONER,
    EXTRACTOR,
    KIND_OF,
    KINDS,
    TAUGHT,
    VALUES,
    WITH_TEXT,
    Candidate,
)
from model.core.words import content_words, is_everyday, squashed, tokens

ABSENT = -1.0
PROPOSERS = (CAPTIONER, EXTRACTOR, BY_SIGHT, WITH_TEXT, TAUGHT)
"""The readers that each give one answer, or their best one first."""
_COMPARED = (
    "likeness",
    "asked",
    "label",
    "label asked",
    "values",
    "height",
    "votes",
    "marked",
    "colour",
    "column asked",
)
"""Each of these is also given as its margin over the best rival."""

Row = dict[str, float]


def support(candidate: Candidate, passage: Passage) -> float:
    """From 0 to 1: how far the passage says what the candidate does."""
    if is_refusal(candidate.text) and not candidate.lines:
        return 0.0
    if passage.field:
        return agrees(candidate.text, passage.field.text)
    return likeness(candidate.text, passage.text)


def feature_table(query: Query, passages: list[Passage], candidates: list[Candidate]) -> list[Row]:
    shared = _of_question(query, candidates)
    rows = [
        {
            **shared,
            **_of_readers(query, x, candidates),
            **_of_match(query, x),
            **_of_print(query, x),
        }
        for x in passages
    ]
    cores, said = [x.core.lines if x.core else () for x in passages], query.request.said
    for row, lines in zip(rows, cores, strict=True):
        row["colour"] = colour_fit(query.page.scene, lines, said)
        row["direction"] = place_fit(lines, cores, said)
    same = [squashed(x.field.text if x.field else x.text) for x in passages]
    for name in _COMPARED:
        best: dict[str, float] = {}
        for key, row in zip(same, rows, strict=True):
            best[key] = max(best.get(key, -math.inf), row[name])
        for key, row in zip(same, rows, strict=True):
            rivals = [score for other, score in best.items() if other != key]
            row[f"{name} margin"] = row[name] - max(rivals, default=min(row[name], 0))
    return [{**row, "claims": len(set(same))} for row in rows]


def _of_question(query: Query, candidates: list[Candidate]) -> Row:
    request, scene = query.request, query.page.scene
    both = [one.text for one in candidates if one.reader.sees]
    subject = request.subject
    return {
        **{f"wants {kind}": request.wants(kind) for kind in KINDS},
        "intent": request.intents[request.intent],
        "asks what it is": request.chance("brand", "shop", "product", "title", "medicine"),
        "asks who": request.chance("addressee", "sender", "person", "author"),
        "words in view": len(scene.words),
        "subject words": len(subject),
        "subject in view": shared_words(subject, scene.text) / len(subject) if subject else ABSENT,
        "fitting values": sum(fit(request, field.form) for field in query.page.fields),
        "VLM agrees with itself": max(likeness(*both), likeness(*both[::-1]))
        if both[1:]
        else ABSENT,
        "asks yes or no": is_yes_or_no(request.question),
        "VLM refusals": sum(map(is_refusal, both)),
    }


def _of_readers(query: Query, passage: Passage, candidates: list[Candidate]) -> Row:
    row: Row = {"votes": 0}
    for reader in PROPOSERS:
        name, one = reader.name, next((x for x in candidates if x.reader == reader), None)
        agreed = support(one, passage) if one else ABSENT
        echo = bool(one and set(content_words(one.text)) <= set(content_words(query.request.said)))
        row[f"{name} agrees"], row[f"{name} score"] = agreed, one.score if one else ABSENT
        row[f"{name} backs"] = one.score * (agreed > 0.8 and not echo) if one else ABSENT
        row[f"{name} is printed"] = likeness(one.text, query.page.scene.text) if one else ABSENT
        row["votes"] += (agreed > 0.8 and not echo) * (0.3 + one.score) if one else 0
    lines = set(passage.lines)
    valued = [x for x in candidates if x.reader == VALUES and lines & set(x.lines)]
    own = [x.score for x in valued if not passage.field or x.text == passage.field.text]
    marked = [x for x in candidates if x.reader == EXTRACTOR]
    return {
        **row,
        "values": max(own, default=0),
        "marked": sum(x.score for x in marked if support(x, passage) > 0.8),
        "marked near": sum(x.score for x in marked if lines & set(x.lines)),
        "marked at all": sum(x.score for x in marked) if marked else ABSENT,
    }


def _of_match(query: Query, passage: Passage) -> Row:
    request, page, field, core = query.request, query.page, passage.field, passage.core
    context = f"{passage.text} {query.in_context(core)}" if core and not field else passage.text
    context += f" {field.unit}" if field else ""
    words, named = query.words, page.named(passage.label)
    kind = KINDS[KIND_OF[request.intent]].split()
    roles = [page.intents.printed(one.text) for one in passage.statements]
    inside = [x for x in page.fields if x.statement in passage.statements]
    vector, before = page.intents.vector, core and page.before(core)
    return {
        "likeness": max((query.likeness[one] for one in passage.statements), default=0),
        "asked": shared_words(words, context) / max(len(words), 1),
        "subject": shared_words(request.subject, context) / max(len(request.subject), 1),
        "heading asked": shared_words(words, core.heading.text) if core and core.heading else 0,
        "column asked": _column_fit(query, field.column) if field and field.column else ABSENT,
        "label": agreement(query, passage.label),
        "label differs": sum(named.get(x, 0) for x in kind if x != request.intent),
        "label asked": share_asked(passage.label, request.question),
        "label likeness": float(vector(passage.label) @ vector(request.question))
        if passage.label
        else ABSENT,
        "role": max(
            (sum(p * x.get(n, 0) for n, p in request.intents.items()) for x in roles), default=0
        ),
        "form": fit(request, field.form)
        if field
        else max((fit(request, x.form) for x in inside or values_in(passage.text)), default=0),
        "echo": share_asked(core.text if core else passage.text, request.said),
        "talk": shared_words(query.told, context),
        "follows what was asked": share_asked(before.text, request.said) if before else ABSENT,
        "is a value": field is not None,
        "new words": len(set(tokens(passage.text)) - set(tokens(request.said))),
    }


def _column_fit(query: Query, column: str) -> float:
    vector, question = query.page.intents.vector, query.request.question
    return shared_words(query.words, column) + float(vector(column) @ vector(question))


def _of_print(query: Query, passage: Passage) -> Row:
    scene, lines, field = query.page.scene, passage.lines, passage.field
    tallest = max((line.page.height for line in scene.lines), default=1)
    words, digits = tokens(passage.text), re.sub(r"\D", "", field.text if field else passage.text)
    printed = (re.sub(r"\D", "", word.text) for word in scene.words if digits)
    alike = Counter(squashed(x.text) for x in query.page.fields if field and x.form == field.form)
    return {
        "read": bool(lines),
        "likeness to print": 1 if lines else likeness(passage.text, scene.text),
        "digits": len(digits),
        "digits in print": max((fuzz.ratio(digits, x) for x in printed), default=0) / 100,
        "everyday": float(np.mean([is_everyday(word) for word in words])) if words else 0,
        "confidence": min((line.confidence for line in lines), default=ABSENT),
        "word confidence": min((w.confidence for x in lines for w in x.words), default=ABSENT),
        "cut off": any(line.cut_off for line in lines),
        "disputed": any(line.disputed for line in lines),
        "height": max((line.page.height for line in lines), default=0) / tallest,
        "size": max((line.page.height for line in lines), default=0),
        "place": lines[0].row / len(scene.rows) if lines else ABSENT,
        "words": len(passage.text.split()),
        "share of print": sum(len(x.text) for x in lines) / max(len(scene.text), 1),
        "repeats": alike[squashed(field.text)] if field else ABSENT,
        "is a difference": _is_a_difference(query, passage),
    }


def _is_a_difference(query: Query, passage: Passage) -> float:
    """Whether it is the cash less the change, or a sum of two amounts, as a total is."""
    if not passage.field or passage.field.form != "amount":
        return ABSENT
    amounts = {amount_of(x.text) or 0 for x in query.page.fields if x.form == "amount"} - {0}
    own = amount_of(passage.field.text) or 0
    return float(sum(own + x in amounts or own - x in amounts for x in amounts - {own}))
