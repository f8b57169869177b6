"""The extractor, which marks the span of the print that answers a question."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from model.answering.query import Query
from model.answering.text.tables import spelt_out
from model.core.layout import Statement, Statements, lines_of
from model.core.request import EXTRACTOR, Candidate
from model.core.timing import stage
from model.runtime.encoders import Encoder

ROOM, LARGE = 560, 0.8
"""Characters for the extractor, and the share of the tallest line's height that is large."""
MAX_SPAN, MOST_SPANS, LEAST = 24, 4, 0.01


class Excerpt(NamedTuple):
    text: str
    starts: list[int]
    statements: Statements


def passage_for(query: Query) -> Excerpt:
    """A statement to a line, with each cell after its heading, and large print after a hash."""
    statements = query.within(ROOM)
    tallest = max((line.page.height for line in query.page.scene.lines), default=0)

    def written(one: Statement) -> str:
        large = len(statements) > 1 and max(x.page.height for x in one.lines) > LARGE * tallest
        return "# " * large + spelt_out(one)

    rows = list(map(written, statements))
    starts = [0, *accumulate(len(row) + 1 for row in rows[:-1])]
    return Excerpt("\n".join(rows)[: 2 * ROOM], starts, statements)


def extract(extractor: Encoder, query: Query) -> list[Candidate]:
    """The likeliest spans, the best first. All are unlikely where it would give no answer."""
    text, starts, statements = passage_for(query)
    with stage("extractor"):
        pieces, logits = extractor(query.request.said, text)  # (pieces, 2): start and end
    inside = np.flatnonzero([part == 1 for part in pieces.sequence_ids])
    if not len(inside):
        return []
    allowed = logits[[0, *inside]]  # the first piece stands for no answer
    firsts, lasts = np.exp(allowed - np.logaddexp.reduce(allowed, axis=0))[1:].T
    chances = np.tril(np.triu(np.outer(firsts, lasts)), MAX_SPAN)
    found = list[Candidate]()
    while len(found) < MOST_SPANS and chances.max() > (LEAST if found else 0):
        first, last = np.unravel_index(chances.argmax(), chances.shape)
        start, end = pieces.offsets[inside[first]][0], pieces.offsets[inside[last]][1]
        holding = statements[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
        overlapping = chances[: last + 1, first:]
        span = " ".join(text[start:end].replace("# ", "").split())
        found.append(Candidate(EXTRACTOR, span, float(overlapping.sum()), lines_of(holding)))
        overlapping[:] = 0
    return found
