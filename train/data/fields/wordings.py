"""The wordings of questions: ours, from wordings.toml, and those of real people."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from random import Random

from model.answering.models import Models
from model.answering.understanding.requests import NOT_PRINT, request_for
from model.answering.understanding.splitting import is_yes_or_no, pieces_of
from model.core.catalogue import ModelChoice
from model.core.words import content_words, pattern

HELD_OUT = 7
MAX_WORDS = 12
_SINGLES_OUT = pattern(
    r"""\b(?:left|right|top|bottom|middle|above|below|under|behind|next|first|second|last|red|blue
    |green|yellow|white|black|back\w*|front)\b"""
)
_TOO_COMMON = frozenset("number name code place day".split())


@dataclass(frozen=True)
class Intent:
    name: str
    fields: tuple[str, ...]
    weight: float
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class Wordings:
    intents: tuple[Intent, ...]
    others: tuple[str, ...]
    """Questions that print does not answer."""
    of_print: tuple[str, ...] = ()
    """People's questions that it may."""

    @property
    def every(self) -> list[str]:
        return [*self.others, *(text for intent in self.intents for text in intent.wordings)]


def _split(choices: str) -> list[str]:
    return [" ".join(choice.split()) for choice in choices.split("|") if choice.strip()]


def _kept(choices: str, unseen: bool) -> list[str]:
    return [one for n, one in enumerate(_split(choices), 1) if (n % HELD_OUT == 0) == unseen]


def _fill(rng: Random, form: str, nouns: str, things: str) -> str:
    thing = rng.choice(_split(things))
    it = rng.choice(("it", "this", "this", f"this {thing}", f"the {thing}", f"my {thing}"))
    noun = rng.choice(_split(nouns))
    return form.format(it=it, noun=noun) + rng.choice(("?", "?", "?", "", "."))


def wordings(each: int, real: Sequence[str] = (), unseen: bool = False) -> Wordings:
    """About `each` of ours for every intent, more for the common ones, and the real ones that fit.

    With `unseen`, only the forms that training never gets.
    """
    text = (resources.files("train.data") / "wordings.toml").read_text(encoding="utf-8")
    tables, rng = tomllib.loads(text), Random(0)
    frames, others = _kept(tables.pop("frames"), unseen), _kept(tables.pop("others"), unseen)
    cues = {word for table in tables.values() for word in content_words(table["nouns"])}
    by_topic = _sorted_by_topic(real, cues - _TOO_COMMON)
    intents = []
    for name, table in tables.items():
        asks, weight = _kept(table.get("asks", ""), unseen), table.get("weight", 1)
        count = round(each * weight)
        forms = [rng.choice(asks if asks and n % 2 else frames) for n in range(count)]
        ours = [_fill(rng, form, table["nouns"], table["things"]) for form in forms]
        nouns = set(content_words(table["nouns"]))
        alike = by_topic.get(table.get("topic", ""), [])
        theirs = [text for text in alike if nouns & set(content_words(text))][: count // 3]
        intents.append(Intent(name, tuple(table["fields"]), weight, (*ours, *theirs)))
    ours = [_fill(rng, rng.choice(others), "-", "bottle|box|shirt|paper") for _ in range(4 * each)]
    return Wordings(
        tuple(intents),
        (*ours, *by_topic.get("other", [])[: 10 * each]),
        tuple(by_topic.get("print", ())),
    )


def _sorted_by_topic(real: Sequence[str], cues: set[str]) -> dict[str, list[str]]:
    """A question that may or may not ask for one of our fields teaches nothing, and is left out."""
    by_topic: dict[str, list[str]] = {}
    models = Models(ModelChoice(), lambda _: None)
    questions = sorted({text for text in real if 0 < len(text.split()) <= MAX_WORDS})
    for text in Random(0).sample(questions, len(questions)):
        request = request_for(models.intents, text)
        if request.wants(*NOT_PRINT) < 0.5 and not is_yes_or_no(text):
            by_topic.setdefault("print", []).append(text)
        if len(pieces_of(text)) > 1:
            continue
        if request.wants("seen", "refused") > 0.8 and not cues & set(content_words(text)):
            by_topic.setdefault("other", []).append(request.question)
        elif request.intents[request.intent] > 0.8 and not _SINGLES_OUT.search(text):
            by_topic.setdefault(request.intent, []).append(request.question)
    return by_topic
