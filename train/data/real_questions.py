"""Real questions have no intent as a label. But an answer rules most intents out."""

import re
from collections.abc import Iterator, Sequence

from model.answering.readers.layout import FITS
from model.answering.text.values import values_in
from model.answering.understanding.splitting import pieces_of
from model.core.request import KINDS
from model.core.words import squashed
from train.data.fields.answered import Rows
from train.data.spans import Told

Hinted = tuple[str, frozenset[str]]
"""A question, and the intents that it may have."""

_OF_ANY_PRINT = """text read fact dose allergen warning list ticked task"""
_OF_WORDS = f"""{KINDS["name"]} {KINDS["passage"]} {KINDS["web"]} identify password network model
    language cheapest dearest"""
_OF_FIGURES = "money display sum expired time_left cheapest dearest barcode address"
_OF_LOOKS = f"{KINDS['seen']} count product money"


def _intents_for(answers: Sequence[str]) -> frozenset[str]:
    """Those that one of these printed answers would meet."""
    forms = {value.form for answer in answers for value in values_in(answer)}
    names = [KINDS[kind] for kind, served in FITS.items() if forms & served.keys()]
    worded = any(re.search(r"[^\W\d_]{3}", answer) and not values_in(answer) for answer in answers)
    names += [_OF_ANY_PRINT, _OF_FIGURES * bool(forms), _OF_WORDS * (worded or not forms)]
    return frozenset(" ".join(names).split())


def hints_of_photos(questions: Rows) -> Iterator[Hinted]:
    """Of those that ask one thing, and have an answer."""
    for one in (x for x in questions if len(x["wanted"]) == 1):
        pieces = pieces_of(one["question"])
        if len(asking := [x for x in pieces if x.asks] or pieces) == 1:
            printed = _intents_for(one["wanted"][0]["any_of"])
            yield asking[0].text, printed | frozenset(_OF_LOOKS.split() if one.get("seen") else ())


def hints_of_told(told: Sequence[Told]) -> Iterator[Hinted]:
    """Of those whose answer OCR read. Any other may be about looks."""
    for question, answers, words in told:
        if len(first := squashed(answers[0])) > 1 and first in squashed("".join(words)):
            yield question, _intents_for(answers[:1])
