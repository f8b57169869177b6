"""Words a leading model's sentence by what the checks found, with each doubt in its place."""

import re
from dataclasses import replace

from model.answering.claims import Support
from model.answering.query import Query
from model.core import phrases
from model.core.answer import Finding
from model.core.words import is_everyday, tokens
from model.vlm.briefing import IN_GENERAL

_BEFORE_A_VALUE = re.compile(r"(?i)(?:\b(?:an?|the) )?(?:[^\w\s,;:]+|[A-Z]+)?$")
"""A hedge goes before these too, as in "possibly a £5 note"."""
_JOINS = re.compile(r"[^,;]{0,3}|(?:st|nd|rd|th) (?:of )?")
_YES_OR_NO = re.compile(r"(?i)(yes|no)\b(?:[,.!:] ?|$)")
MAX_WORDS = 25
_OPENERS = frozenset("its they theyre theres thats youre youve hes shes each both please".split())


def own_words(query: Query, draft: Finding, supports: list[Support], doubting: bool) -> Finding:
    """`doubting` spares a sentence with no figure or name a second hedge in a row.

    Nor does such a sentence need one if it says that it is general knowledge.
    """
    doubts = [x for x in supports if x.verdict != "agrees"]
    runs = _runs(draft.clause, supports)
    doubted = [run for run in runs if any(x.verdict != "agrees" for x in run)]
    cause = next((x.hedge for x in doubts if x.hedge), "")
    in_place = len(doubted) < len(runs) and not cause and all(x.span for x in doubts)
    text = draft.clause
    for run in reversed(doubted):
        for support in reversed(run):
            start, end = support.span or (0, 0)
            text = text[:start] + (support.correction or text[start:end]) + text[end:]
        text = _possibly(text, start) if in_place else text
    if doubts and not in_place:
        text = text.removeprefix(phrases.GUESS.format(clause=""))  # or it would be said twice
    if cause:
        text = cause.format(clause=_continued(text))
    elif doubts and not in_place and (doubted or not (doubting or text.startswith(IN_GENERAL))):
        text = _guessed(text, seen=not doubted and query.request.wants("seen") > 0.5)
    said = [support for run in runs for support in run]
    return replace(
        draft,
        clause=phrases.sentence(text),
        status="unsure" if doubts else "answered",
        evidence=tuple(dict.fromkeys(line for x in supports for line in x.evidence)),
        value=" ".join(x.correction or draft.clause[slice(*x.span or (0,))] for x in said),
    )


def _runs(text: str, supports: list[Support]) -> list[list[Support]]:
    """Figures and names that stand together, as in "4 July 2031", and so share one hedge."""
    runs: list[list[Support]] = []
    reached = 0
    for (start, end), support in sorted(
        ((x.span, x) for x in supports if x.span), key=lambda x: x[0]
    ):
        if not runs or not _JOINS.fullmatch(text[reached:start]):
            runs.append([])
        runs[-1].append(support)
        reached = end
    return runs


def _possibly(text: str, start: int) -> str:
    lead = _BEFORE_A_VALUE.search(text[:start])
    start = lead.start() if lead else start
    rest = _continued(text[start:]) if not start or (lead and lead[0].istitle()) else text[start:]
    return text[:start] + phrases.POSSIBLY.format(text=rest)


def _guessed(text: str, seen: bool) -> str:
    if verdict := _YES_OR_NO.match(text):
        opening = phrases.THINK_SO if verdict[1].casefold() == "yes" else phrases.THINK_NOT
        rest = text[verdict.end() :]
        return f"{opening}: {_continued(rest)}" if rest else opening
    return (phrases.LOOKS_LIKE if seen else phrases.GUESS).format(clause=_continued(text))


def _continued(text: str) -> str:
    """A name keeps its capital, where that shows."""
    first = "".join(tokens(text)[:1])
    plain = first in _OPENERS or is_everyday(first) or not re.match(r"\w+\.? [A-Z]|\w+\W*$", text)
    return phrases.continued(text) if plain and not text[1:2].isupper() else text


def beside_the_print(guess: Finding, printed: Finding) -> Finding:
    """A doubted sentence, with the print that may answer instead.

    Two figures in one breath would only be mixed up.
    """
    both = guess.followed_by(phrases.sentence(phrases.PRINT_SAYS.format(text=printed.value)))
    figures = all(re.search(r"\d", text) for text in (guess.clause, printed.value))
    if figures or not printed.value or len(both.clause.split()) > MAX_WORDS:
        return guess
    return replace(both, evidence=guess.evidence + printed.evidence)


def with_next_sentence(so_far: Finding, sentence: Finding) -> Finding:
    """What was said stays as it is, as it may have been heard already."""
    return replace(
        so_far,
        clause=f"{phrases.sentence(so_far.clause)} {phrases.sentence(sentence.clause)}",
        status="unsure" if "unsure" in (so_far.status, sentence.status) else "answered",
        evidence=tuple(dict.fromkeys((*so_far.evidence, *sentence.evidence))),
        value=so_far.value or sentence.value,
        chance=min(so_far.chance, sentence.chance),
    )
