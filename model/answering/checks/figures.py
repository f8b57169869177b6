"""Is each figure of a sentence printed, whole, and beside the words that the sentence gives it?"""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

from model.answering.claims import Support
from model.answering.query import POSSIBLE, Query
from model.answering.readers.layout import FITS, agreement, fit
from model.answering.selection.passages import is_ruled_out, passage_of_field
from model.answering.text.matching import has_word
from model.answering.text.mentions import Figure, figures_in, is_misreading, is_same
from model.answering.text.page import LIKELY
from model.answering.text.printed_figures import (
    Printed,
    as_a_date,
    is_another_unit,
    is_clear,
    may_be,
    may_be_cut,
    printed_figures,
)
from model.answering.text.values import NO_YEAR, Value, days_meant, values_in
from model.answering.understanding.requests import CLEAR
from model.core import phrases
from model.core.answer import Evidence
from model.core.words import content_words

SHORT, FEW_FIGURES = 2, 10
"""Among more short figures than this, one of so few digits may well be there by chance."""
BETTER_LABEL = 1.3
"""A figure is taken for its neighbour if the neighbour's label fits better by this much."""
HINT = 0.5
"""What the same unit counts for, and a row that holds another of the sentence's figures."""
Fits = dict[Printed, float]
_CLAUSES = re.compile(r"[,;] | and ")
_FORMER = re.compile(r"(?i)(?:struck|crossed) (?:out|through)")
_CREDIT = re.compile(r"(?i)credit|\bcr\b|minus|negative|below|refund|discount|sav|\boff\b|back\b")


def figures_checked(query: Query, text: str) -> list[Support]:
    sentence = _Sentence(query, text)
    dates = [x for x in map(sentence.date_checked, values_in(text)) if x]
    spans = [range(*x.span) for x in dates if x.span]
    others = (x for x in sentence.figures if not any(x.start in span for span in spans))
    return [*dates, *map(sentence.checked, others)]


class _Sentence:
    """For each of its figures, `_same` has the printed ones that are equal to it."""

    def __init__(self, query: Query, text: str) -> None:
        self._query, self._text = query, text
        said = self.figures = figures_in(text)
        self._printed = [x for page in query.pages_in_hand for x in printed_figures(page)]
        self._same = {
            x: [y for y in self._printed if is_same(x, y.figure) and may_be(x, y)] for x in said
        }
        taken = {printed for same in self._same.values() for printed in same}
        self._unsaid = [printed for printed in self._printed if printed not in taken]
        self._is_the_answer = len(said) == 1

    def date_checked(self, date: Value) -> Support | None:
        """A model may say "3 May 2031" for 2031-05-03. But 03/05/2031 is said as it is printed."""
        if date.form != "date" or not re.search("[A-Za-z]", date.text):
            return None
        meant, span = days_meant(date.text), (date.start, date.end)
        yearless = all(day.year == NO_YEAR for day in meant)
        fields = {x: text for x in self._printed if (text := as_a_date(x))}
        days = {
            x: {day.replace(year=NO_YEAR) if yearless else day for day in days_meant(text)}
            for x, text in fields.items()
        }
        fits = self._fits(
            Figure(date.text, *span), as_answer=self._query.request.wants("date") > 0.5
        )
        same = max((x for x in days if days[x] & meant), key=lambda x: fits[x], default=None)
        if same is None:
            return None
        better = max(days, key=lambda x: fits[x])
        if not days[better] & meant and fits[better] >= fits[same] + BETTER_LABEL:
            return self._corrected(span, better, fields[better])
        if days[same] <= meant:
            return Support("agrees", span, self._query.evidence_from(same.page, same.lines))
        return self._corrected(span, same, fields[same])

    def checked(self, said: Figure) -> Support:
        span, fits = (said.start, said.end), self._fits(said, self._is_the_answer)
        same = max(self._same[said], key=lambda printed: fits[printed], default=None)
        short = {x.figure.digits for x in self._printed if len(x.figure.digits) <= SHORT}
        by_chance = len(said.digits) <= SHORT and len(short) > FEW_FIGURES
        if same and (fits[same] or not by_chance):
            return self._taken_for_a_neighbour(said, same, fits) or self._whole(said, same)
        if self._is_struck_out(said):
            return Support("agrees" if _FORMER.search(self._text) else "contradicts", span)
        if evidence := self._run_of_digits(said):
            return Support("agrees", span, evidence)
        if self._is_a_sum(said):
            return Support("agrees", span)
        return self._misread(said, fits) or Support("silent", span)

    def _fits(self, said: Figure, as_answer: bool) -> Fits:
        """How well each printed figure goes with its words. A word in many rows counts for less."""
        before, after = (
            _CLAUSES.split(self._text[: said.end]),
            _CLAUSES.split(self._text[said.end :]),
        )
        asked = self._query.words if as_answer else []
        words = {x for x in (*content_words(before[-1] + after[0]), *asked) if x.isalpha()}
        shared = {x: {word for word in words if has_word(word, x.context)} for x in self._printed}
        in_rows = {(word, x.statement) for x in self._printed for word in shared[x]}
        rows = Counter(word for word, _ in in_rows)
        others = (x for x in self.figures if not said.start <= x.start < said.end)
        beside = {printed.statement for other in others for printed in self._same[other]}
        return {
            x: sum(1 / rows[word] for word in shared[x])
            + (as_answer and agreement(self._query, x.label) > LIKELY)
            + HINT * (x.statement in beside)
            + HINT * (bool(said.unit) and said.unit == x.figure.unit)
            for x in self._printed
        }

    def _taken_for_a_neighbour(self, said: Figure, same: Printed, fits: Fits) -> Support | None:
        """It is printed, but a like figure has the label that the sentence gives it."""
        alike = [
            x
            for x in self._unsaid
            if x.label and x.figure.shape == said.shape
            if abs(len(x.figure.digits) - len(said.digits)) <= SHORT
        ]
        better = _best(alike, fits)
        if not better or fits[better] < fits[same] + BETTER_LABEL:
            return None
        if same.label and len(said.digits) > SHORT:
            return self._corrected((said.start, said.end), better, better.figure.text)
        return Support("silent", (said.start, said.end), hedge=phrases.UNSURE_NUMBER)

    def _misread(self, said: Figure, fits: Fits) -> Support | None:
        """It is not printed, but one that OCR read clearly differs from it by a slip."""
        telling = len(said.digits) > SHORT or len(self._unsaid) == 1
        near = [
            x
            for x in self._unsaid
            if (telling or fits[x]) and is_misreading(said, x.figure) and is_clear(said, x)
            if may_be(said, x) and not is_another_unit(said.unit, x.figure.unit)
        ]
        if meant := _best(near, fits):
            return self._corrected((said.start, said.end), meant, meant.figure.text)
        return None

    def _whole(self, said: Figure, same: Printed) -> Support:
        """It is there. But it may have lost its sign, or been given another unit."""
        span, printed = (said.start, said.end), same.figure
        if not (said.negative or _CREDIT.search(self._text)):
            if same.in_credit:
                return self._corrected(span, same, phrases.IN_CREDIT.format(amount=said.text))
            if all(x.figure.negative for x in self._same[said]):
                return self._corrected(span, same, f"-{said.text}")
        if said.negative and not (printed.negative or same.in_credit):
            return Support("silent", span)
        if all(is_another_unit(said.unit, x.figure.unit) for x in self._same[said]):
            end = said.end + len(re.findall(r"^[ -]?[^\W\d_]*", self._text[said.end :])[0])
            return self._corrected((said.start, end), same, f"{said.text} {printed.unit}")
        evidence = self._query.evidence_from(same.page, same.lines)
        if self._is_the_answer and all(map(self._answers_something_else, self._same[said])):
            return Support("silent", span, evidence, hedge=phrases.GUESS)
        if all(map(may_be_cut, self._same[said])):
            hedge = phrases.CUT_OFF if same.lines[0].cut_off else phrases.COVERED
            return Support("silent", span, evidence, hedge=hedge)
        return Support("agrees", span, evidence)

    def _answers_something_else(self, printed: Printed) -> bool:
        """A date is no price, and another item's price is not the one that was asked for.

        The model has seen where a figure stands, so the lack of a label does not count against it.
        """
        query, field = replace(self._query, page=printed.page), printed.field
        if not field or query.request.wants(*FITS) < CLEAR:
            return False
        misfit = field.form in ("date", "phone") and not fit(query.request, field.form) > POSSIBLE
        named = re.search(r"[^\W\d_]{3}", f"{field.label} {field.column}") or field.form == "date"
        return misfit or bool(named and is_ruled_out(query, passage_of_field(printed.page, field)))

    def _corrected(self, span: tuple[int, int], meant: Printed, text: str) -> Support:
        return Support(
            "contradicts", span, self._query.evidence_from(meant.page, meant.lines), text
        )

    def _is_struck_out(self, said: Figure) -> bool:
        lines = (line for page in self._query.pages_in_hand for line in page.scene.in_full)
        printed = (figure for line in lines for figure in figures_in(line.text))
        return not self._same[said] and any(is_same(said, figure) for figure in printed)

    def _run_of_digits(self, said: Figure) -> tuple[Evidence, ...]:
        """A part of a long number, which OCR and the model have spaced differently."""
        if len(said.digits) > SHORT and "." not in said.text:
            for page in self._query.pages_in_hand:
                for line in page.scene.lines:
                    runs = (re.sub(r"\D", "", x) for x in re.findall(r"[\d ()-]{6,}", line.text))
                    if any(said.digits in run and len(run) > 5 for run in runs):
                        return self._query.evidence_from(page, (line,))
        return ()

    def _is_a_sum(self, said: Figure) -> bool:
        """Of printed figures that the sentence gives. Code does it again."""
        terms = [x.number for x, same in self._same.items() if same and x.number is not None]
        pairs = (y for a, b in combinations(terms, 2) for y in (a + b, abs(a - b), a * b))
        return len(terms) > 1 and said.number in {sum(terms), *pairs}


def _best(found: list[Printed], fits: Fits) -> Printed | None:
    """None if two different figures fit equally."""
    most = max((fits[x] for x in found), default=0)
    best = {x.figure.text: x for x in found if fits[x] == most}
    return next(iter(best.values())) if len(best) == 1 else None
