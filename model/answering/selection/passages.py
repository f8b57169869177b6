"""Turns candidates into passages that the print bears out, whichever reader proposed them.

A value is made whole, a quotation is widened to its layout, and a neighbour's value is dropped.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product

from model.answering.policy import POLICY
from model.answering.query import Query
from model.answering.readers.layout import FITS, fit
from model.answering.readers.seeing import is_refusal
from model.answering.selection.depths import at_depth, depth_asked
from model.answering.text import cautions
from model.answering.text.matching import has_word, likeness, share_asked, shared_words
from model.answering.text.page import LIKELY, Field, Page
from model.answering.text.quoting import is_broken
from model.answering.text.tables import is_a_body_row, spelt_out, with_headings, with_times
from model.answering.text.values import NO_YEAR, amount_of, days_meant, dimension
from model.answering.understanding.requests import CLEAR
from model.core.layout import Lines, Statement, lines_of, quotation
from model.core.request import KIND_OF, Candidate
from model.core.words import FUNCTION_WORDS, content_words, numbers, singular, squashed, tokens

SIGN_WORDS, MAX_WORDS, MAX_UNREAD_WORDS = 14, 21, 8
PROSE = 3
"""A sentence has at least so many words such as "the" and "is"."""
ALIKE, SYNONYM = 0.6, 0.55
RIVALS = (
    "expiry made due",
    "total subtotal tax tip discount cash change",
    "phone fax",
    "mobile phone fax",
    "email website",
    "password network serial model batch account bank",
    "addressee sender",
)
"""A value with one of these labels never answers a question that asks for another."""
NEED_A_LABEL = """made fax mobile subtotal tax tip discount cash change balance password network
    serial batch account bank""".split()
"""Nothing in the form or the place of these shows what they are."""
NEGATION = re.compile(r"(?i)\b(?:no|not|never|non|without|except|unless)\b|n't\b")


@dataclass(frozen=True, eq=False)
class Passage:
    """One piece of print that could be the answer."""

    text: str
    statements: tuple[Statement, ...] = ()
    """Empty if OCR did not read it."""
    field: Field | None = None
    label: str = ""
    core: Statement | None = None
    """The statement that it was widened from."""
    delicate: bool = False
    """It holds a dose or a warning, every line of which matters."""

    @property
    def lines(self) -> Lines:
        return self.field.lines if self.field else lines_of(self.statements)


def verified(query: Query, candidates: list[Candidate]) -> list[Passage]:
    passages: dict[object, Passage] = {}
    for candidate in candidates:
        for passage in _passages(query, candidate):
            key = passage.field or passage.statements or squashed(passage.text)
            if key not in passages and not is_ruled_out(query, passage):
                passages[key] = passage
    return list(passages.values())


def _passages(query: Query, candidate: Candidate) -> list[Passage]:
    page, request = query.page, query.request
    if not candidate.lines and is_refusal(candidate.text):
        return []
    holding = page.layout.holding(candidate.lines) or _located(page, candidate.text)
    typed = request.wants(*FITS)
    fields = [
        field
        for field in page.fields
        if field.statement in holding
        and fit(request, field.form) > 0.08
        and candidate.reader.finds_values
        and agrees(candidate.text, field.text) > ALIKE
    ]
    passages = [passage_of_field(page, field) for field in fields]
    # A date, an amount or a phone number is said by itself, with no rival beside it.
    exact = request.wants("date", "amount", "phone") > 0.8
    if candidate.reader.finds_statements and not exact and (typed < 0.9 or not fields):
        # A figure in a table is said by its cell, and never as a row of rivals.
        rows = [x for x in holding[:3] if typed < 0.6 or sum(bool(c.column) for c in x.cells) < 2]
        passages += [passage_of_statement(page, one, candidate.text) for one in rows]
    if candidate.reader.sees and _may_be_guessed(query, candidate.text):
        passages.append(Passage(candidate.text))
    return passages


def agrees(proposed: str, value: str) -> float:
    """Whether a reader meant this value. It may have given more of its line, or less of it."""
    if likeness(value, proposed) == 1 or (numbers(proposed) and likeness(proposed, value) == 1):
        return 1.0
    figures = [[x.lstrip("0") for x in re.findall(r"\d+", text)] for text in (proposed, value)]
    same = figures[0] and [x for x in figures[0] if x] == [x for x in figures[1] if x]
    return 0.9 if same else min(likeness(value, proposed), ALIKE)


def _located(page: Page, text: str) -> tuple[Statement, ...]:
    """The statements that spell it best, or those of the block that it runs through."""
    scores = {one: likeness(text, one.text) for one in page.layout.statements}
    best = max(scores.values(), default=0.0)
    for block in page.layout.blocks if best < 0.9 else ():
        if likeness(text, quotation(block.statements)) > max(best, ALIKE):
            return (
                tuple(x for x in block.statements if likeness(x.text, text) > 0.8)
                or block.statements[:1]
            )
    return tuple(one for one, score in scores.items() if score == best > ALIKE)


def _delicate(page: Page, statement: Statement) -> tuple[Statement, ...]:
    least = LIKELY if page.is_medicine or len(statement.text.split()) < MAX_WORDS else 0.95
    caution = page.role(statement, "warning", "allergen") > least and len(statement.text) > 12
    return cautions.whole(page, statement) if caution or page.is_dose(statement) else ()


def is_a_sentence(statement: Statement) -> bool:
    """Prose, any part of which may turn the sense of the rest. It is only ever quoted whole."""
    joining = sum(word in FUNCTION_WORDS for word in tokens(statement.text))
    return not statement.cells and joining >= PROSE and statement.text.endswith((".", "!", "?"))


def passage_of_field(page: Page, field: Field) -> Passage:
    """Its statement, unless that is long or holds a rival. Then only its label and column."""
    one = field.statement
    if whole := _delicate(page, one):
        return Passage(
            quotation(with_headings(whole, whole) or whole), whole, core=one, delicate=True
        )
    rivals = [x for x in page.fields if x.statement is one and x.form == field.form]
    glued = re.search(rf"{re.escape(field.text)}\d", one.text)  # as a date is to a time
    named = page.named(field.label)
    stray = field.form == "date" and named.get("other", 0) + named.get("shop", 0) > LIKELY
    hours = field.form == "time" and not field.column and len(one.text.split()) <= MAX_WORDS
    if (
        is_broken(one.text) or is_a_sentence(one) or (hours and len(rivals) > 1)
    ):  # 9 to 1, and then 2 to 5
        text = one.text
    elif len(rivals) > 1 or field.column or glued or len(one.text.split()) > SIGN_WORDS + 6:
        first = next(x for x in rivals if x.whole == field.whole)  # the start of its range
        label = " ".join(first.label.split()[-10:])
        label = "" if label in field.whole else label
        after = label and one.text.find(first.label) > one.text.find(field.text)
        parts = [field.whole, label] if after else [label, field.whole]
        text = " ".join(filter(None, [*parts, field.column and f"({field.column})"]))
    elif field.label_lines and field.label_lines[0] not in one.lines and not stray:
        text = f"{field.label} {one.text}"
    else:
        text = one.text
    return Passage(text, (one,), field, field.label, one)


def passage_of_statement(page: Page, one: Statement, proposed: str) -> Passage:
    """A whole sign or short paragraph, or else the statement with what completes it."""
    layout, label = page.layout, page.label_of(one)
    if whole := _delicate(page, one):
        return Passage(
            quotation(with_headings(whole, whole) or whole),
            whole,
            label=label,
            core=one,
            delicate=True,
        )
    if is_a_body_row(one):
        return Passage(spelt_out(one), (one,), label=label, core=one)
    if len(one.text.split()) > MAX_WORDS and not (is_a_sentence(one) or NEGATION.search(one.text)):
        lines = tuple(line for line in one.lines if likeness(proposed, line.text) > 0.8)[:1]
        if lines:  # of lines that only run on, the one that holds the answer
            return Passage(lines[0].text, (one,), label=label, core=one)
    block = layout.block_of(one.lines[0])
    following, heading = page.after(one), one.heading
    near = [one]
    if heading and heading.text.endswith(":") and len(heading.text.split()) <= 6:
        near.append(heading)
    if following and (
        one.is_heading
        or one.text[-1] in ":,"
        or likeness(one.text, proposed) > 0.8 > likeness(proposed, one.text)
    ):
        near.append(following)
    for group in (block.statements, layout.paragraph_of(one)):
        others = [x for x in group if x not in near]
        fielded = any(":" in x.text or (x.cells and len(group) > 3) for x in others)
        measured = {x.statement for x in page.fields if x.form == "quantity" and x.label}
        listed = one in measured and len(measured.intersection(others)) > 1
        separate = (
            fielded
            or listed
            or any(re.search(r"[a-z]{3}\.$", x.text) or _delicate(page, x) for x in others)
        )
        if len(quotation(group).split()) <= SIGN_WORDS and not separate:
            near += group
            break
    statements = layout.in_order(x for part in near for x in (_delicate(page, part) or (part,)))
    delicate = any(_delicate(page, part) for part in near)
    return Passage(quotation(statements), statements, label=label, core=one, delicate=delicate)


def _may_be_guessed(query: Query, text: str) -> bool:
    """Words or a figure that only the VLM read. They are never said as sure."""
    new = set(content_words(text)) - set(content_words(query.request.said))
    wanted = bool(numbers(text)) or query.request.wants("name", "text", "seen") > 0.5
    unread = likeness(text, query.page.scene.text) < 1
    brief = len(text.split()) <= MAX_UNREAD_WORDS
    return POLICY[query.risk].guesses and bool(new) and wanted and unread and brief


def is_ruled_out(query: Query, passage: Passage) -> bool:
    request, page = query.request, query.page
    asked, named = request.intent, page.named(passage.label)
    layer = at_depth(page.scene, depth_asked(request.question, page.scene))
    if layer and not (passage.lines and set(layer).issuperset(passage.lines)):
        return True
    if request.intents[asked] > LIKELY and (passage.field or KIND_OF[asked] in ("name", "code")):
        rivals = next((x.split() for x in RIVALS if asked in x.split()), [])
        other = sum(named.get(name, 0) for name in rivals if name != asked)
        echoed = shared_words(query.words, passage.label) == len(set(query.words)) > 1
        if other > 0.7 and share_asked(passage.label, request.question) < 1 and not echoed:
            return True
    if request.intents[asked] > CLEAR and asked in NEED_A_LABEL:
        fields = [x for x in page.fields if x.statement in passage.statements and not passage.field]
        labels = [passage.label, *(x.label for x in fields)]
        agreed = max(page.named(label).get(asked, 0) for label in labels) > 0.1
        telling = (
            x for x in query.words if x in request.subject or page.named(x).get(asked, 0) > 0.1
        )
        if not agreed and not shared_words(telling, passage.text):
            return True
    if request.intents[asked] > LIKELY and not _has_the_form(page, asked, passage):
        return True
    bare = asked == "date" and not request.subject and named.get("made", 0) > LIKELY
    if bare and any(page.named(x.label).get("expiry", 0) > LIKELY for x in page.fields):
        return True  # "the date" of a pack is its expiry
    if asked == "date" and {"today", "todays"} & set(tokens(request.question)):
        return len(page.scene.words) > SIGN_WORDS and not has_word("today", passage.text)
    others = _is_another_item, _is_another_column, _is_another_case, _heads_the_table
    return any(is_other(query, passage) for is_other in others)


def _is_another_case(query: Query, passage: Passage) -> bool:
    """The user's remark, such as "mine's frozen", is printed with a like value and not this one."""
    own = (x for x in query.page.fields if x.statement is passage.core)
    if not query.told or not (field := passage.field or next(own, None)):
        return False

    def named(one: Field) -> tuple[int, int]:
        own = f"{one.label} {one.column or one.statement.text}"
        heading = one.statement.heading.text if one.statement.heading else ""
        return shared_words(query.told, f"{own} {heading}"), shared_words(query.words, own)

    told, asked = named(field)
    alike = (named(x) for x in query.page.fields if x.form == field.form)
    return any(other[0] > told and other[1] >= asked for other in alike)


def _heads_the_table(query: Query, passage: Passage) -> bool:
    """The question names a row, and this is only the columns' headings, such as "per 100 g"."""
    if not (row := passage.core) or any(cell.column for cell in row.cells):
        return False
    under = [x for x in query.page.fields if x.column and x.column in row.text]
    words = [word for word in query.words if not has_word(word, row.text)]
    return any(shared_words(words, one.label) for one in under)


def _is_another_column(query: Query, passage: Passage) -> bool:
    """The question names the heading of another cell in its row, and not its own."""
    if not passage.field or not passage.field.column:
        return False
    running = query.page.named(passage.field.column).get("balance", 0) > LIKELY
    if running and query.request.intent != "balance" and query.request.subject:
        return not shared_words(query.words, passage.field.column)  # it is not what the row cost
    row = (x for x in query.page.fields if x.statement is passage.core and x.column)
    named = {x.column: shared_words(query.words, with_times(x.column)) for x in row}
    return named[passage.field.column] < max(named.values())


def _may_be_the_total(page: Page, field: Field) -> bool:
    """Cash less change confirms a total. A table's row of sums yields to a total by itself."""
    amounts = [one for one in page.fields if one.form == "amount"]
    cash, change = ([amount_of(x.text) or 0 for x in page.labelled(n)] for n in ("cash", "change"))
    paid = {a - b for a in cash for b in change} & {
        amount_of(x.text) for x in page.labelled("total")
    }
    if paid - {0}:
        return amount_of(field.text) in paid

    def is_alone(one: Field) -> bool:
        return sum(x.statement is one.statement for x in amounts) <= 1

    return is_alone(field) or not any(map(is_alone, page.labelled("total")))


def precedes_another(field: Field, fields: Iterable[Field]) -> bool:
    """Of two bare dates on a pack, the first is when it was made."""
    own = days_meant(field.text)
    others = (days_meant(x.text) for x in fields if x.form == "date")
    return any(own and days and max(own).year > NO_YEAR and max(own) < min(days) for days in others)


def _has_the_form(page: Page, asked: str, passage: Passage) -> bool:
    if asked == "total" and passage.field:
        return _may_be_the_total(page, passage.field)
    if asked == "phone" and passage.field and passage.field.form != "phone":
        other = page.named(passage.label)
        return not other or sum(other[name] for name in ("phone", "mobile", "other")) > 0.3
    if asked == "email":
        return "@" in passage.text
    if asked == "addressee":  # something must show that it was sent to somebody
        signs = (page.role(x, "addressee", "address", "medicine") for x in page.layout.statements)
        return max(signs, default=0) > 0.3
    if asked not in ("expiry", "made", "due") or not passage.field:
        return True
    named, field = page.named(passage.label), passage.field
    if asked == "expiry" and field.form == "date":  # a receipt's date is not an expiry
        dated = named.get("date", 0) > LIKELY or page.labelled("total")
        return named.get("expiry", 0) > 0.3 or not (dated or precedes_another(field, page.fields))
    return field.form == "date" or named.get(asked, 0) > LIKELY


def _is_another_item(query: Query, passage: Passage) -> bool:
    """In a list of prices or nutrients, one that is labelled otherwise than what was asked for."""
    request, page = query.request, query.page
    absent = [word for word in request.subject if not has_word(word, page.scene.text)]
    if request.intent == "strength":
        other = any(len(x) > 6 and page.named(x).get("medicine", 0) > LIKELY for x in absent)
        return other or _is_only_a_volume(passage.text)
    listed = [x for x in page.fields if x.form in ("amount", "quantity", "number")]
    if request.chance("price", "nutrient") < 0.5 or len(listed) < 3 or not request.subject:
        return False
    own = f"{passage.text} {passage.field.unit}" if passage.field else passage.text
    if _names_a_sibling(request.question, own, absent):
        return True
    if shared_words(request.subject, f"{own} {passage.label}"):
        return False
    if any(shared_words(request.subject, x.label) for x in listed if x.form == "amount"):
        return True
    if request.intent == "price":
        return len(absent) == len(request.subject)
    vector, label = page.intents.vector, passage.label.casefold()
    alike = any(float(vector(word) @ vector(label)) > SYNONYM for word in query.words)
    return not (alike or shared_words(query.words, f"{own} {label}"))


def _is_only_a_volume(text: str) -> bool:
    """ "150 ml" is how much a bottle holds. A strength has a weight, a share or units too."""
    units = re.findall(r"\d ?([^\W\d_]+|%)", text)
    return {dimension(unit) for unit in units} == {dimension("ml")}


def _names_a_sibling(question: str, label: str, absent: list[str]) -> bool:
    """As "carrot cake" does beside "honey cake", and "vitamin D" beside "vitamin A"."""
    asked, printed = ([singular(x) for x in tokens(text)] for text in (question, label))
    for (a, b), (x, y) in product(pairwise(asked), pairwise(printed)):
        lettered = len(b) == len(y) == 1 and b != y and (b + y).isalpha() and b not in "ai"
        if a == x and len(a) > 3 and (lettered or (b in absent and y.isalpha() and y not in asked)):
            return True
        if b == y and a in absent and x.isalpha() and x not in asked and len(x) > 2:
            return True
    return False
