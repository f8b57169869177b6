"""A Scene as the readers see it: its layout, each statement's role, and its labelled values."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from model.answering.text.doses import DOSE, HOW_OFTEN, QUANTITY
from model.answering.text.intents import Chances, IntentModel
from model.answering.text.values import STAMP, Form, Value, unit_name, values_in, whole_value
from model.core.layout import Lines, Statement
from model.core.scene import Scene, joined
from model.perception.layout import layout_of

LABEL_WORDS, SHORT_COUNT = 6, 4
LIKELY = 0.6
MEDICINAL = ("medicine", "dose")
_LETTERS = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, eq=False)
class Field:
    """A value, with the print that says what it is."""

    form: Form
    text: str
    label: str
    column: str
    statement: Statement
    lines: Lines
    """Those that hold the value."""
    label_lines: Lines
    whole: str
    """What must be said for it: "9am to 5pm" for "9am", and "38.20 CR" for "38.20"."""

    @property
    def unit(self) -> str:
        """In full, so that "calories" finds kcal."""
        return unit_name(self.text) if self.form == "quantity" else ""


def _whole(statement: Statement, cell: str, value: Value) -> str:
    """A unit or a CR can stand so far from its figure that it is a cell of its own."""
    row = statement.text[statement.text.find(cell) :] if statement.cells[1:] else cell
    alone = len(values_in(row)) == len(values_in(cell))
    return whole_value(row if alone and row.startswith(cell) else cell, value)


class Page:
    def __init__(self, scene: Scene, intents: IntentModel) -> None:
        self.scene, self.layout, self.intents = scene, layout_of(scene), intents

    def role(self, statement: Statement, *roles: str) -> float:
        return self.role_of(statement.text, *roles)

    def role_of(self, text: str, *roles: str) -> float:
        chances = self.intents.printed(text)
        return sum(chances[role] for role in roles)

    def named(self, label: str) -> Chances:
        """The field that a label names. Only its last words count."""
        words = " ".join(label.split()[-LABEL_WORDS:])
        return self.intents.printed(words) if _LETTERS.search(words) else {}

    def is_dose(self, statement: Statement) -> bool:
        """By its form, which no score overrides, or by what it says, if this is a medicine."""
        worded = len(statement.text.split()) > 2 or not values_in(statement.text)
        learned = self.is_medicine and worded and self.role(statement, "dose") > LIKELY
        charted = any(
            HOW_OFTEN.search(joined(x.column))
            and (QUANTITY.search(x.text) or (self.is_medicine and len(x.text) < SHORT_COUNT))
            for x in statement.cells
            if statement.headings and x.column
        )
        return learned or charted or bool(DOSE.search(statement.text))

    @cached_property
    def is_medicine(self) -> bool:
        statements = self.layout.statements
        if any(DOSE.search(one.text) for one in statements):
            return True
        signs = [self.role(one, *MEDICINAL) for one in statements if len(one.text) > 5]
        food = sum(self.role(one, "nutrient") > LIKELY for one in statements)
        prices = sum(one.form == "amount" for one in self.fields)
        return sum(x for x in signs if x > LIKELY) > 0.7 + (food + prices) / 2

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return tuple(field for one in self.layout.statements for field in self._fields(one))

    def labelled(self, name: str) -> list[Field]:
        """The amounts whose label names this field."""
        amounts = (field for field in self.fields if field.form == "amount")
        return [field for field in amounts if self.named(field.label).get(name, 0) > LIKELY]

    def label_of(self, statement: Statement) -> str:
        """For a statement whose value is words, such as a name after "Patient:"."""
        if statement.cells:
            return statement.cells[0].text
        label, colon, _ = statement.text.partition(":")
        before = self.before(statement)
        return label if colon else before.text if before else ""

    def before(self, statement: Statement) -> Statement | None:
        block = self.layout.block_of(statement.lines[0]).statements
        return block[at - 1] if (at := block.index(statement)) else None

    def after(self, statement: Statement) -> Statement | None:
        block = self.layout.block_of(statement.lines[0]).statements
        return next(iter(block[block.index(statement) + 1 :]), None)

    def _fields(self, statement: Statement) -> list[Field]:
        parts: list[tuple[str, Lines, Lines]] = [
            (x.text, x.lines, x.column) for x in statement.cells
        ]
        found = []
        for text, lines, column in parts or [(statement.text, statement.lines, ())]:
            values = self._with_stamp(text, lines)
            for value in values:
                holding = tuple(line for line in lines if value.text in line.text) or lines
                label, label_lines = self._label(text, value, values, holding, statement)
                found.append(
                    Field(
                        value.form,
                        value.text,
                        label,
                        joined(column),
                        statement,
                        holding,
                        label_lines + column,
                        _whole(statement, text, value),
                    )
                )
        # A lone price needs no heading to tell it from others.
        priced = [one for one in found if one.form == "amount"]
        return [replace(x, column="") if priced == [x] else x for x in found]

    def _with_stamp(self, text: str, lines: Lines) -> tuple[Value, ...]:
        """After a date's label, a run of figures is one date, whether or not it can be parsed."""
        values, stamp = values_in(text), STAMP.search(text)
        if not stamp or any(
            x.form in ("date", "duration", "time") and x.start < stamp.end() for x in values
        ):
            return values
        label = text[: stamp.start()] or joined(self.layout.labels.get(lines[0], ()))
        named = self.named(label)
        if re.search(r"\d", label) or named.get("expiry", 0) + named.get("made", 0) < LIKELY:
            return values
        rest = (x for x in values if x.start >= stamp.end())
        return (Value("date", stamp.group(), *stamp.span()), *rest)

    def _label(
        self, text: str, value: Value, values: tuple[Value, ...], lines: Lines, row: Statement
    ) -> tuple[str, Lines]:
        """The words before it, or else those beside or over its line, or else those after it."""
        alike = [x for x in values if x.form == value.form or x.form in ("date", "phone")]
        start = max((x.end for x in alike if x.end <= value.start), default=0)
        end = min((x.start for x in alike if x.start >= value.end), default=len(text))
        before, after = text[start : value.start].strip(" ,;|"), text[value.end : end].strip(" ,;|")
        own = re.sub(r".*\d\W*", "", before)  # in "LOT 4471 EXP", only the last word is a date's
        before = own if value.form in ("date", "phone") and len(own) > 2 else before
        beside = self.layout.labels.get(lines[0], ())
        level = bool(beside) and beside[0].row == lines[0].row
        if row.headings and lines[0] not in (first := row.cells[0]).lines:
            # A merged cell stands in several rows, and has another label in each.
            beside, level = beside if set(beside) & set(row.lines) else first.lines, True
        if _LETTERS.search(before) and not (level and len(before) <= 3):
            return before, ()
        over = self.layout.above.get(lines[0])
        if over and self.named(over.text).get("expiry", 0) > LIKELY and value.form == "date":
            return over.text, (over,)
        if level or (beside and len(after) < 4 and not values_in(beside[0].text)):
            return joined(beside), beside
        return (after if re.search(r"[^\W\d_]{2}", after) else ""), ()
