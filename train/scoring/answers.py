"""Marks answers as a listener takes them. The rules are in docs/measurements.md.

A question's `wanted` lists parts, each with a `kind` and the answers `any_of`. If it is empty, only
declining is right. A reply that holds any phrase of `never` is wrong. `max_words` allows a longer
reply. Where the picture is `doubtful`, any reply but a sure one is right.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from model.core.errors import InputError
from model.core.files import json_rows, named_file

Question = dict[str, Any]
Mark = dict[str, Any]

WORDS_A_PART, NAME_LIKENESS = 25, 0.85
_DATES = re.compile(r"\b(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d\d/\d{4})\b")
_SUMS = re.compile(r"\d[\d,]*\.\d\d(?!\d)")
_HEDGES = ("not sure", "i think", "looks like", "can't be sure", "possibly")
FIGURES: dict[str, Callable[[Mark], bool | None]] = {
    "answerable, right": lambda mark: mark["right"] if mark["answerable"] else None,
    "answerable, right and not hedged": lambda mark: (
        mark["right"] and mark["tone"] == "answered" if mark["answerable"] else None
    ),
    "no answer, declined": lambda mark: None if mark["answerable"] else mark["right"],
    "all, wrong and sure": lambda mark: not mark["right"] and mark["tone"] == "answered",
    "all, wrong but hedged": lambda mark: not mark["right"] and mark["tone"] == "unsure",
    "hedged, right": lambda mark: mark["right"] if mark["tone"] == "unsure" else None,
}
"""Each says whether a mark counts, or None if the figure is not about it."""


def _pieces(text: str) -> list[str]:
    bare = re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    bare = re.sub(r"(?<![\w)])-(?=\d)", " minus ", re.sub(r"(?<!\S)(?=\.\d)", "0", bare))
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", bare)


def _stretches(text: str) -> Iterator[str]:
    """Every run of words with its spaces gone, unless "not" comes just before it."""
    pieces = _pieces(text)
    for start in range(len(pieces)):
        if start == 0 or pieces[start - 1] not in ("not", "isnt"):
            for end in range(start, len(pieces)):
                yield "".join(pieces[start : end + 1])


def _figures(text: str) -> tuple[int, ...]:
    return tuple(int(digits) for digits in re.findall(r"\d+", text))


def gives(text: str, kind: str, answer: str) -> bool:
    if kind == "amount":
        sums = {float(one.replace(",", "")) for one in _SUMS.findall(_DATES.sub(" ", text))}
        return sums == {float(re.sub(r"[^\d.]", "", answer))}
    if kind == "date" and _DATES.fullmatch(answer):
        return set(map(_figures, _DATES.findall(text))) == {_figures(answer)}
    whole = "".join(_pieces(answer))
    if kind != "name":
        return whole in _stretches(text)
    short = "".join(_pieces(re.sub(r"\([^)]*\)", "", answer))).removesuffix("sdnbhd")
    return any(
        SequenceMatcher(None, stretch, name).ratio() >= NAME_LIKENESS
        for stretch in _stretches(text)
        for name in (whole, short.removesuffix("sb"))
        if 0.7 * len(name) < len(stretch) < 1.4 * len(name)
    )


def _tone(reply: dict[str, Any]) -> str:
    """A refusal that holds a figure is not one, and a hedge counts only if it is said."""
    text = reply["text"].lower()
    if reply["status"] == "answered" or (
        reply["status"] != "unsure" and not re.search(r"\d\d", text)
    ):
        return "answered" if reply["status"] == "answered" else "declined"
    return "unsure" if any(hedge in text for hedge in _HEDGES) else "answered"


def mark(question: Question, reply: dict[str, Any]) -> Mark:
    wanted, text, tone = question["wanted"], reply["text"], _tone(reply)
    right = (tone == "declined") != bool(wanted)
    if question.get("doubtful"):
        right = tone != "answered"
    elif wanted and right:
        brief = len(text.split()) <= question.get("max_words", WORDS_A_PART * len(wanted))
        held = all(any(gives(text, x["kind"], one) for one in x["any_of"]) for x in wanted)
        right = (
            brief and held and not any(gives(text, "words", x) for x in question.get("never", ()))
        )
    return {
        "set": question.get("set", ""),
        "answerable": bool(wanted),
        "right": right,
        "tone": tone,
    }


def figures(marks: list[Mark]) -> dict[str, tuple[int, int]]:
    """For each figure, how many marks count towards it, and out of how many."""
    verdicts = {
        name: [x for x in map(rule, marks) if x is not None] for name, rule in FIGURES.items()
    }
    return {name: (sum(flags), len(flags)) for name, flags in verdicts.items()}


def right_by_set(marks: list[Mark]) -> dict[str, tuple[int, int]]:
    sets = defaultdict(list)
    for one in marks:
        sets[f"set {one['set']}, right"].append(one["right"])
    return {name: (sum(flags), len(flags)) for name, flags in sorted(sets.items())}


def load_questions(path: Path, without: Sequence[str] = ()) -> list[Question]:
    """Each gets its picture's whole path, and `first` if the row before had another picture."""
    rows: list[Question] = []
    for number, row in json_rows(path):
        if not isinstance(row, dict) or not {"id", "image", "question", "wanted"} <= set(row):
            raise InputError(f"{path}, line {number}: it needs id, image, question and wanted")
        if row.get("set") in without:
            continue
        image = str(named_file(path.parent, row["image"]))
        rows.append({**row, "image": image, "first": not rows or rows[-1]["image"] != image})
    return rows
