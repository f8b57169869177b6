"""What the extractor learns from: a question, some print, and where in that the answer is."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from rapidfuzz import fuzz

from model.answering.query import Query
from model.answering.readers.text import passage_for
from model.answering.text.page import Page
from model.answering.understanding.requests import as_print, in_view_of, understand
from model.core.errors import never_cancelled
from model.core.words import squashed
from train.data.fields.answered import Rows
from train.data.fields.locating import places_of
from train.data.labelled_rows import rows_with

MOST_WORDS, MOST_LINE_WORDS = 60, 3
NOTHING_LIKE = 75
"""Of 100. An answer that is less like any of the print than this was not read at all."""


class Span(NamedTuple):
    question: str
    text: str
    places: list[tuple[int, int]]
    """Each is right, by its first character and the one after its last. None means no answer."""


class Told(NamedTuple):
    """A real question about a photo that is not at hand, with the words that OCR read in it."""

    question: str
    answers: list[str]
    words: list[str]


def read_told(paths: Sequence[Path]) -> Iterator[Told]:
    for path in paths:
        for row in rows_with(path, "question", "answers", "ocr"):
            yield Told(row["question"], row["answers"], row["ocr"])


def _span(question: str, text: str, answers: Sequence[str]) -> Iterator[Span]:
    """Nothing, if the answer seems to be there and cannot be placed."""
    places = places_of(answers, text)
    alike = (fuzz.partial_ratio(squashed(x), squashed(text)) for x in answers if len(x) > 3)
    if text and (places or max(alike, default=0) < NOTHING_LIKE):
        yield Span(question, text, places)


def spans_of_told(told: Sequence[Told]) -> Iterator[Span]:
    """Their layout is lost, so lines are made up. People answered a few that OCR missed."""
    rng = Random(0)
    for question, answers, words in (one for one in told if len(one.words) <= MOST_WORDS):
        text = "".join(x + rng.choice(" " * (MOST_LINE_WORDS - 1) + "\n") for x in words).strip()
        yield from (x for x in _span(question, text, answers) if x.places or rng.random() < 0.4)


def spans_of_page(page: Page, questions: Rows) -> Iterator[Span]:
    for query, answers in queries_of(page, questions):
        yield from _span(query.request.said, passage_for(query).text, answers)


def queries_of(page: Page, questions: Rows) -> Iterator[tuple[Query, list[str]]]:
    """A question in several parts is used if it has an answer for each, or none for any."""
    for question in questions:
        requests, wanted = understand(page.intents, question["question"]), question["wanted"]
        answers = [part["any_of"] for part in wanted] or [[]] * len(requests)
        if len(requests) == 1:
            answers = answers[:1]
        elif len(answers) != len(requests):
            continue
        for request, own in zip(requests, answers, strict=True):
            yield Query(page, as_print(in_view_of(page, request)), never_cancelled), own
