"""Was the print that a claim picked read clearly, and is all of it in view?"""

from collections.abc import Iterator

from model.answering.claims import Claim, Support
from model.answering.query import Query
from model.answering.text.quoting import doubt


def check(query: Query, claim: Claim) -> Iterator[Support]:
    if claim.lines:
        hedge = doubt(query.page.scene, claim.lines, query.risk, claim.value, claim.weighed)
        yield Support("silent", hedge=hedge) if hedge else Support("agrees")
