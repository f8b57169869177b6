"""What the assistant cannot do, or will not guess at. Each refusal gives its true cause."""

import re
from collections.abc import Iterator
from functools import partial

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Fit, Skill, asked, likeliest
from model.answering.text.page import Page
from model.answering.understanding.requests import CLEAR
from model.core import phrases
from model.core.answer import declined

FINAL, UNLESS_CONFIRMED, UNLESS_READ = 1.0, 0.8, 0.4
"""What a refusal is worth: more than any answer, than one that the print does not bear out, and
than a poor guess."""
HOPELESS = 0.96
"""Only what is measured can be said of a picture that shows nothing."""


def _refusing(fit: Fit, cause: str, worth: float) -> Skill:
    return Skill(fit, lambda *_: [Claim.refusal(cause, worth)], Basis.QUOTATION, worth == FINAL)


def _shows_nothing(query: Query) -> float:
    """Even such a picture tells whether it is dark."""
    scene = query.page.scene
    return float(bool(scene.quality.flaw) and not scene.lines and query.request.intent != "light")


def _flaw(_: Models, query: Query) -> Iterator[Claim]:
    """Plain cloth can pass for a blank or blurred view, but a capable model can tell of it."""
    if flaw := query.page.scene.quality.flaw:
        worth = UNLESS_READ if query.lead and flaw in ("blank", "blurred") else HOPELESS
        yield Claim(declined(phrases.FLAWS[flaw], "quality"), Basis.PIXELS, worth)


def _has_label(page: Page) -> bool:
    """A pill's imprint is a few letters and digits, or a lone word. A packet has more."""
    words = [word for word in page.scene.words if len(re.sub(r"[\W\d]", "", word.text)) >= 4]
    return len(words) >= 2 or bool(words and page.is_medicine)


def _of_a_loose_pill(query: Query) -> float:
    return float(query.request.intent == "medicine" and not _has_label(query.page))


def _clearly_asked(intent: str, query: Query) -> float:
    """A needless refusal is a fault too, so in doubt any answer from print comes first."""
    fit = asked(intent)(query)
    return fit if fit > CLEAR else fit * UNLESS_READ


def _beyond_this_model(query: Query) -> float:
    return 0.0 if query.lead else _clearly_asked("explain", query)


SKILLS = (
    Skill(_shows_nothing, _flaw, Basis.QUOTATION, by_code=True),
    _refusing(_of_a_loose_pill, phrases.NO_LOOSE_PILLS, FINAL),
    _refusing(likeliest("genuine"), phrases.NO_GENUINE, FINAL),
    _refusing(likeliest("distance"), phrases.NO_DISTANCES, FINAL),
    _refusing(partial(_clearly_asked, "unsupported"), phrases.CANNOT_DO, UNLESS_CONFIRMED),
    _refusing(_beyond_this_model, phrases.NEEDS_STRONGER, UNLESS_CONFIRMED),
)
