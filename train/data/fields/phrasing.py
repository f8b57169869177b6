"""Cuts a written caption or reply into clauses: the words before each answer, and after it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from model.captioner.vocabulary import ECHOES, INITIAL, QUOTE, RECALLS, UNKNOWN, Vocabulary
from model.core.words import FUNCTION_WORDS, NUMBER_WORDS
from train.data.fields.examples import Asked, Example
from train.data.fields.locating import places_of

LEAST_COUNT, LONGEST_LEAD, LONGEST_TAIL = 3, 18, 6
_WORD = re.compile(r"""\w+(?:'\w+)?|(?<=\w)-(?=\w)|[,:"]""")


class Phrase(NamedTuple):
    lead: Sequence[str]
    tail: Sequence[str] = ()


def _words(text: str, opens: bool) -> list[str]:
    """Without names and figures, which are print that nobody asked for."""
    found = _WORD.findall(text[0].lower() + text[1:] if opens and text else text)
    kept = [word for word in found if word == word.lower() and not re.search(r"\d", word)]
    return [word for word in kept if word != QUOTE] + [QUOTE] * text.endswith(QUOTE)


def _place(answers: Sequence[str], text: str) -> tuple[int, int] | None:
    """Of the longest way to give the answer, with any sign that touches it."""
    for start, end in places_of(sorted(answers, key=len, reverse=True), text)[:1]:
        before = re.search(r"""[^\s"]*$""", text[:start])
        after = re.match(r"""[^\s",:]*"?""", text[end:])
        return start - len(before[0] if before else ""), end + len(after[0] if after else "")
    return None


def of_reply(asked: Asked) -> Phrase | None:
    if not (place := _place(asked.answers, asked.reply)):
        return None
    lead, tail = (
        _words(asked.reply[: place[0]], True),
        _words(asked.reply[place[1] :].strip(QUOTE), False),
    )
    return Phrase(lead, tail) if len(lead) <= LONGEST_LEAD and len(tail) <= LONGEST_TAIL else None


def of_caption(example: Example) -> list[tuple[Asked, Phrase]]:
    """In the caption's order. Words of the initial caption stay with the answer before them.

    So "A Brookes tin shows 400 g" is cut into "a _ tin" and "shows _".
    """
    text, initial = example.caption, set(_words(example.initial, True)) - FUNCTION_WORDS
    places = {place: x for x in example.asked if (place := _place(x.answers, text))}
    found, reached = list[tuple[Asked, Phrase]](), 0
    for start, end in sorted(places):
        if start < reached:
            continue
        lead = _words(text[reached:start], not found)
        if found:
            kept = next((n for n, word in enumerate(lead) if word not in initial), len(lead))
            found[-1] = found[-1][0], found[-1][1]._replace(tail=lead[:kept])
            lead = lead[kept:]
        if len(lead) > LONGEST_LEAD:
            return found
        found.append((places[start, end], Phrase(lead)))
        reached = end
    if found and len(tail := _words(text[reached:].strip(QUOTE), False)) <= LONGEST_TAIL:
        found[-1] = found[-1][0], found[-1][1]._replace(tail=tail)
    return found


def common_words(examples: Iterable[Example]) -> list[str]:
    """Those that several photos' captions or replies have, and did not take from their prompt."""
    counts = Counter[str]()
    for example in examples:
        pairs = of_caption(example) + [(x, said) for x in example.asked if (said := of_reply(x))]
        own = set[str]()
        for asked, phrase in pairs:
            given = set(_words(f"{example.initial} {asked.text}".lower(), False)) - FUNCTION_WORDS
            own |= {*phrase.lead, *phrase.tail} - given - NUMBER_WORDS
        counts.update(own)
    return sorted(word for word, count in counts.items() if count >= LEAST_COUNT)


def as_choices(
    words: Sequence[str], initial: Sequence[str], question: Sequence[str], vocabulary: Vocabulary
) -> list[str]:
    """Each word as the decoder should choose it: from the initial caption, if it can."""
    chosen, at, last = list[str](), 0, None
    recalls, echoes = list(initial[: len(RECALLS)]), list(question[: len(ECHOES)])
    while at < len(words):
        word, known = words[at], vocabulary.word(words[at]) != UNKNOWN
        plain = known and (word in FUNCTION_WORDS or word in (",", "-", ":", QUOTE))
        if initial and list(words[at : at + len(initial)]) == list(initial):
            chosen.append(INITIAL)
            at, last = at + len(initial), None
            continue
        if last is not None and recalls[last + 1 : last + 2] == [word]:
            last += 1
        else:
            last = recalls.index(word) if word in recalls and not plain else None
        echo = ECHOES[echoes.index(word)] if word in echoes and not plain else word
        chosen.append(echo if last is None else RECALLS[last])
        at += 1
    return chosen
