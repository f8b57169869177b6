"""Which of a medicine's directions are for the age or weight that was asked about.

A statement is left out only when it is certainly for somebody else.
"""

import math
import re
from dataclasses import replace

from model.answering.text.bands import ADULTS, Band, Span, band_printed
from model.answering.text.cautions import is_about_storage
from model.answering.text.doses import FORBIDS, LIMITS, QUANTITY, gives_an_amount
from model.core.layout import Statement, Statements
from model.core.scene import joined


def band_of(statement: Statement) -> Band:
    if is_about_storage(statement):
        return Band()
    cells = [band_printed(cell.text, joined(cell.column)) for cell in statement.cells]
    return Band.of_all(cells or [band_printed(statement.text)])


def one_band_a_row(statements: Statements) -> Statements:
    """A table whose bands run across the top is turned, so that each band is one statement."""
    for at, top in enumerate(statements):
        rest = statements[at + 1 :]
        below = [row for row in rest if len(row.cells) == len(top.cells)]
        banded = (band_printed(cell.text, top.cells[0].text).exact for cell in top.cells[1:])
        if len(top.cells) > 2 and all(banded) and below and not band_of(below[0]):
            columns = [_column([top, *below], number) for number in range(1, len(top.cells))]
            return (*statements[:at], *columns, *(x for x in rest if x not in below))
    return statements


def _column(rows: list[Statement], number: int) -> Statement:
    cells = tuple(replace(row.cells[number], column=(row.cells[0].line,)) for row in rows)
    text = " ".join(cell.text for cell in cells)
    return Statement(text, tuple(cell.line for cell in cells), rows[0].paragraph, cells)


def for_whom(statements: Statements, asked: Band, titled: Band) -> Statements:
    """`titled` is whom the medicine's name says it is for. Empty if nothing is for the asker.

    What names nobody goes with the band before it, and after the last band it is everyone's.
    """
    statements = tuple(x for x in statements if not is_about_storage(x))
    bans = [x for x in statements if _is_a_ban(x)]
    bands = _bands_of([x for x in statements if x not in bans])
    leading = [x for x in bands if not _stands_alone(x)]
    current, past_the_last, kept = Band(), False, list[Statement]()
    for statement in statements:
        if statement in bands:
            whom = bands[statement]
        elif statement in bans:
            whom = Band()
        elif not current:
            whom = _unnamed(statement, titled, bans, asked)
        else:
            whom = Band() if past_the_last and _is_for_all(statement, current, kept) else current
        if statement in leading:
            current, past_the_last = whom, statement is leading[-1]
        if not whom.rules_out(asked):
            kept.append(statement)
    in_words = not any(map(gives_an_amount, statements))  # such as "apply thinly"
    addressed = not bands or any(x in bands for x in kept)
    if any(map(gives_an_amount, kept)) or (in_words and addressed):
        return tuple(kept)
    return tuple(filter(band_of, kept))


def _bands_of(statements: list[Statement]) -> dict[Statement, Band]:
    """Among bands in years, "8 to 12 weeks:" is an age too. By itself, it may be a taper's step."""
    bands = {x: band_of(x) for x in statements}
    if any(span.exact for band in bands.values() for span in band.ages):
        for statement in (x for x in statements if not bands[x] and ":" in x.text):
            bands[statement] = band_printed(statement.text.partition(":")[0], "age")
    return {statement: band for statement, band in bands.items() if band}


def _is_a_ban(statement: Statement) -> bool:
    """As "Do not give to babies" is. "Under 2: ask a doctor" is a band like any other."""
    text, forbids = statement.text, FORBIDS.search(statement.text)
    if not forbids or statement.cells or band_printed(text[: forbids.start()]):
        return False
    return not (QUANTITY.search(text) or LIMITS.search(text))


def _stands_alone(banded: Statement) -> bool:
    """A band such as "Under 1: on medical advice." has no dose, so what follows is not theirs."""
    closed = banded.text.endswith(".") or FORBIDS.search(banded.text)
    return bool(closed) and not (banded.cells or gives_an_amount(banded))


def _unnamed(statement: Statement, titled: Band, bans: list[Statement], asked: Band) -> Band:
    """Whom print before any band is for. A dose with no sign of children is an adult's."""
    if not gives_an_amount(statement):
        return Band()
    too_young = [span.most for ban in bans for span in band_of(ban).ages if span.least == 0]
    if too_young and any(span.exact for span in asked.ages):
        return Band((Span(max(too_young), math.inf),))
    for_children = titled or (re.search(r"(?i)\bgive\b", statement.text) and not too_young)
    return Band() if for_children else ADULTS


def _is_for_all(statement: Statement, last_band: Band, kept: list[Statement]) -> bool:
    """A limit after the last band is that band's if the asker has one, or if it counts for adults.

    So "No more than 4 doses" is everyone's, and "No more than 8 tablets" after "Adults" is not.
    """
    if not LIMITS.search(statement.text):
        return not gives_an_amount(statement)
    amount = QUANTITY.search(statement.text)
    counted = amount and "dose" not in amount[0].casefold()
    if gives_an_amount(statement) or (counted and not last_band.rules_out(ADULTS)):
        return False
    return not any(LIMITS.search(x.text) for x in kept) or not (counted or _is_bare(statement))


def _is_bare(limit: Statement) -> bool:
    """As "Max 4 in 24 hours" is, and "Do not use for more than 3 days" is not."""
    return not re.search(r"(?i)\d ?(?:days|nights|weeks|doses|times)", limit.text)
