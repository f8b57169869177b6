"""Which print belongs to which thing, where two boxes, or the dishes of a menu, are in view."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from model.answering.text.bands import band_printed
from model.answering.text.doses import DOSE, HOW_OFTEN, QUANTITY, STRENGTH
from model.answering.text.page import LIKELY, Page
from model.answering.text.tables import is_a_body_row
from model.core.layout import Statement, Statements
from model.core.words import content_words, squashed

NAME_WORDS = 8
SAME_NAME = 92
"""Of 100. "Prednisone" and "prednisolone" score 91."""
CLEAR_NAME = 0.95
"""Scraps of small print can stand where a name would, and OCR is less sure of those."""
_A_NAME = re.compile(r"(?=.*[^\W\d_]{3})[^:,]*\w")
_SECTIONS = "dose warning allergen ingredients storage directions nutrient expiry made".split()
_PEOPLE = "shop address addressee".split()


class Pack(NamedTuple):
    title: Statements
    """Empty if no name was read."""
    statements: Statements

    @property
    def name(self) -> str:
        """A title can run on into the print below it, so only its first line counts."""
        return " ".join(_opening(one) for one in self.title)


def _opening(one: Statement) -> str:
    return one.cells[0].text if one.cells else min(one.text, one.lines[0].text, key=len)


def names_a_medicine(page: Page, one: Statement) -> bool:
    """As "Warfarin 5 mg" and "Amlodipine tablets" do, and "Each tablet contains 5 mg" does not."""
    if is_a_body_row(one) and _lists_medicines(page, one):
        return True
    text = re.split(r":| - ", _opening(one))[0]
    text = text[: dose.start()] if (dose := DOSE.search(text)) else text
    if len(text.split()) > NAME_WORDS or re.search(r"(?i)\bcontains?\b|\beach\b", text):
        return False
    words = [x for x in re.findall(r"[^\W\d_]{4,}", text) if not QUANTITY.match(f"1 {x}")]
    coined = any(map(page.intents.is_rare, words[:3])) and text.rstrip()[-1:] not in ".,"
    medicinal = page.intents.printed(text)["medicine"] > LIKELY if words else False
    strength = STRENGTH.search(text)
    named_first = strength and re.search(r"[^\W\d_]{4}", text[: strength.start()])
    return (coined or medicinal) if named_first else coined and medicinal


def _lists_medicines(page: Page, row: Statement) -> bool:
    """Its table's first column holds their names, and not ages or times of day."""
    first = row.cells[0]
    if first.span.start or band_printed(first.text) or HOW_OFTEN.search(first.text):
        return False
    coined = any(map(page.intents.is_rare, re.findall(r"[^\W\d_]{5,}", first.text)[:1]))
    rows = (x for x in page.layout.paragraph_of(row) if is_a_body_row(x))
    return (coined or page.named(row.headings[0]).get("medicine", 0) > LIKELY) and any(
        map(page.is_dose, rows)
    )


def names_a_thing(page: Page, one: Statement) -> bool:
    """A priced item, or a few words that head other print and are not a section's name."""
    text = _opening(one)
    if any(field.statement is one and field.form == "amount" for field in page.fields):
        return not one.cells or bool(re.search(r"[^\W\d_]{3}", text))
    worded = _A_NAME.fullmatch(text) and len(text.split()) <= NAME_WORDS
    if one.cells or not worded or one.lines[0].confidence < CLEAR_NAME:
        return False
    leads = one.is_heading or page.layout.paragraph_of(one)[0] is one
    roles = page.intents.printed(text)
    return (
        leads and not text[0].islower() and sum(roles[x] for x in (*_SECTIONS, *_PEOPLE)) < LIKELY
    )


def packs_of(page: Page, is_title: Callable[[Page, Statement], bool]) -> list[Pack]:
    """Each statement goes with the nearest title over it. With no title, all is one pack."""
    statements = page.layout.statements
    titles: list[list[Statement]] = []
    for one in (one for one in statements if is_title(page, one)):
        if titles and page.before(one) is titles[-1][-1] and _is_bare(titles[-1][-1]):
            titles[-1].append(one)  # a brand, and under it what it is
        else:
            titles.append([one])
    if len(titles) < 2:
        return [Pack(tuple(titles[0]) if titles else (), statements)]
    owners = {one: min(titles, key=lambda x: _distance(page, x[0], one)) for one in statements}

    def belongs(one: Statement, title: list[Statement]) -> bool:
        """What is printed around a table bears on each of its rows."""
        owner = owners[one][0]
        shared = owner.headings and title[0].paragraph == owner.paragraph and not is_a_body_row(one)
        return owners[one] is title or bool(shared)

    return [Pack(tuple(x), tuple(one for one in statements if belongs(one, x))) for x in titles]


def _is_bare(title: Statement) -> bool:
    return not (title.cells or DOSE.search(title.text) or re.search(r"\d[.,]\d\d\b", title.text))


def _distance(page: Page, title: Statement, one: Statement) -> tuple[int, float]:
    """Above it in its own block is nearest, then above it anywhere, and then beside or below."""
    order = page.layout.statements.index
    blocks = [page.layout.block_of(x.lines[0]) for x in (title, one)]
    if blocks[0] is blocks[1] and order(title) <= order(one):
        return 0, order(one) - order(title)
    lefts, rights = (
        [f(getattr(x.page, side) for x in block.lines) for block in blocks]
        for f, side in ((min, "left"), (max, "right"))
    )
    across = max(max(lefts) - min(rights), 0)
    down = one.lines[0].page.centre[1] - title.lines[0].page.top
    return 1 if down > 0 and not across else 2, abs(complex(across, down))


def has_name(word: str, text: str) -> bool:
    """Far stricter than `has_word`, as two medicines can differ by a letter or two."""
    if len(word) > 6 and word in squashed(text):  # OCR loses spaces
        return True
    return any(fuzz.ratio(word, printed) >= SAME_NAME for printed in content_words(text))


def named_packs(packs: list[Pack], words: Iterable[str]) -> list[Pack]:
    """Those whose titles have most of the words. All of them, if none has any."""
    words = [word for word in words if word.isalpha()]
    shared = [sum(has_name(word, pack.name) for word in words) for pack in packs]
    return [pack for pack, count in zip(packs, shared, strict=True) if count == max(shared)]
