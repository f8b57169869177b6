"""Marks answers as a listener takes them. The rules are in docs/measurements.md.

A question's `wanted` lists parts, each with a `kind` and the answers `any_of`. If it is empty, only
declining is right. A reply that holds any phrase of `never` is wrong.
"""

import re
import unicodedata
from collections import defaultdict
from difflib import SequenceMatcher

WORDS_A_PART, NAME_LIKENESS = 25, 0.85
_DATES = re.compile(r"\b(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d\d/\d{4})\b")
_SUMS = re.compile(r"\d[\d,]*\.\d\d(?!\d)")
_HEDGES = ("not sure", "i think", "looks like", "can't be sure")
FIGURES = {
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


def _pieces(text):
    bare = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]+|\d+(?:\.\d+)?", bare.replace("'", ""))


def _stretches(text):
    """Every run of words with its spaces gone, unless "not" comes just before it."""
    pieces = _pieces(text)
    for start in range(len(pieces)):
        if start == 0 or pieces[start - 1] not in ("not", "isnt"):
            for end in range(start, len(pieces)):
                yield "".join(pieces[start : end + 1])


def _figures(text):
    return tuple(int(digits) for digits in re.findall(r"\d+", text))


def gives(text, kind, answer):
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
    )


def _tone(reply):
    """A refusal that holds a figure is not one, and a hedge counts only if it is said."""
    text = reply["text"].lower()
    if reply["status"] == "answered" or (
        reply["status"] != "unsure" and not re.search(r"\d\d", text)
    ):
        return "answered" if reply["status"] == "answered" else "declined"
    return "unsure" if any(hedge in text for hedge in _HEDGES) else "answered"


def mark(question, reply):
    wanted, text, tone = question["wanted"], reply["text"], _tone(reply)
    right = (tone == "declined") != bool(wanted)
    if wanted and right:
        brief = len(text.split()) <= question.get("words", WORDS_A_PART * len(wanted))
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


def figures(marks):
    """For each figure, how many marks count towards it, and out of how many."""
    verdicts = {
        name: [x for x in map(rule, marks) if x is not None] for name, rule in FIGURES.items()
    }
    return {name: (sum(flags), len(flags)) for name, flags in verdicts.items()}


def right_by_set(marks):
    sets = defaultdict(list)
    for one in marks:
        sets[f"set {one['set']}, right"].append(one["right"])
    return {name: (sum(flags), len(flags)) for name, flags in sorted(sets.items())}
