"""Readers of the print alone: one that ranks statements, and one that marks a span."""

import numpy as np

from model.answering.query import Query
from model.answering.readers.layout import SHORTLIST
from model.core.request import EXTRACTOR, RANKER, Candidate
from model.core.timing import stage
from model.runtime.encoders import Encoder

MAX_SPAN = 24


def rank(ranker: Encoder, query: Query) -> list[Candidate]:
    found = []
    for one in query.likeliest[:SHORTLIST]:
        query.check()
        with stage("ranker"):
            _, logit = ranker(query.request.question, query.in_context(one))
        found.append(Candidate(RANKER, one.text, float(logit.item()), one.lines))
    return found


def extract(extractor: Encoder, query: Query) -> list[Candidate]:
    """The likeliest span. Its chance is low where the model would sooner give no answer."""
    text = query.excerpt.replace("\n", ". ")
    with stage("extractor"):
        pieces, logits = extractor(query.request.said, text)  # (pieces, 2): start and end
    inside = np.flatnonzero([part == 1 for part in pieces.sequence_ids])
    if not len(inside):
        return []
    allowed = logits[[0, *inside]]  # the first piece stands for no answer
    starts, ends = (allowed - np.logaddexp.reduce(allowed, axis=0))[1:].T
    length = np.arange(len(inside))[None] - np.arange(len(inside))[:, None]
    spans = np.where((length >= 0) & (length < MAX_SPAN), np.add.outer(starts, ends), -np.inf)
    first, last = np.unravel_index(spans.argmax(), spans.shape)
    span = text[pieces.offsets[inside[first]][0] : pieces.offsets[inside[last]][1]]
    return [Candidate(EXTRACTOR, span.strip(" ."), float(np.exp(spans.max())))]
