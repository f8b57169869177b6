"""What the utterance model learns from: commands, questions and overheard talk, varied."""

import re
import tomllib
import zlib
from collections.abc import Sequence
from importlib import resources
from random import Random
from typing import NamedTuple

from model.answering.understanding.utterances import ENDING, OVERHEARD, QUESTION, bare
from model.core.words import content_words

QUESTION_FILES = tuple(f"questions/{x}" for x in ("values", "words", "others", "things"))
SPEECH_FILES = tuple(
    f"speech/{x}" for x in "commands plain chatty pages screen others household".split()
)
SHARES = {"command": 0.46, QUESTION: 0.2, "hard": 0.05, OVERHEARD: 0.15, ENDING: 0.02, "cut": 0.12}
"""Of the examples. The hard questions sound like commands, and the cut ones are unfinished."""
_BEFORE = "please|ok|sorry|right|um|oh|now|hey|and|just|no|actually|so|well|alright|er"
_AFTER = "please|for me|thanks|would you|now|if you can|for me please|thank you|will you"


class Example(NamedTuple):
    text: str
    meant: str | None
    unfinished: bool | None
    """Either is None where it is not known."""


def written(*names: str) -> list[tuple[str, str]]:
    """Each wording in these files of `train/data`, with its class."""
    found = []
    for name in names:
        text = (resources.files("train.data") / f"{name}.toml").read_text(encoding="utf-8")
        for label, wordings in tomllib.loads(text).items():
            found += [(x.strip(), label) for x in re.split(r"[|\n]", wordings) if x.strip()]
    return found


def is_learnt_from(question: str) -> bool:
    """Half of the real questions are, and the rest are left for measuring."""
    return zlib.crc32(bare(question).encode()) % 2 == 0


def is_kept_back(text: str) -> bool:
    return zlib.crc32(bare(text).encode()) % 32 == 2


def _only_asks_for_all(question: str) -> bool:
    """As "Can you read this for me?" does, which is as much a command as a question."""
    about = set(content_words(question)) - {"describe"}
    return not about and bool(re.search(r"\b(read|describe)\b", question))


class Utterances:
    def __init__(self, real: Sequence[str]) -> None:
        spoken = {bare(text): label for text, label in written(*SPEECH_FILES)}
        asked = written(*QUESTION_FILES)
        questions = [text for text, label in asked if label not in ("talk", "everything")]
        questions = [*map(bare, questions), *map(bare, filter(is_learnt_from, real))]
        kinds = {QUESTION: "hard", OVERHEARD: OVERHEARD, ENDING: ENDING}
        rows = [(kinds.get(label, "command"), text, label) for text, label in spoken.items()]
        rows += [
            (QUESTION, text, QUESTION)
            for text in dict.fromkeys(questions)
            if text and text not in spoken and not _only_asks_for_all(text)
        ]
        self._whole = {text for _, text, label in rows if label != OVERHEARD}
        self._asked = [text for text in questions if text]
        self._talk = [bare(x) for x, label in asked if label == "talk" and len(x.split()) > 3]
        self._pools: dict[str, list[tuple[str, str]]] = {}
        self.kept_back = [(text, label) for _, text, label in rows if is_kept_back(text)]
        for kind, text, label in rows:
            if not is_kept_back(text):
                self._pools.setdefault(kind, []).append((text, label))
        self.classes = sorted({label for _, _, label in rows})

    def draw(self, rng: Random) -> Example:
        (kind,) = rng.choices(list(SHARES), list(SHARES.values()))
        if kind == "cut":
            return self._unfinished(rng)
        (text, label), luck = rng.choice(self._pools[kind]), rng.random()
        if luck < 0.15:
            text = f"{rng.choice(_BEFORE.split('|'))} {text}"
        elif luck < 0.25 and kind != OVERHEARD:
            text = f"{text} {rng.choice(_AFTER.split('|'))}"
        elif luck < 0.25:
            text = f"{text} {rng.choice(self._pools[kind])[0]}"
        elif luck < 0.35 and kind == QUESTION:
            text = f"{rng.choice(self._talk)} {text}"
        return Example(bare(text), label, None if kind == OVERHEARD else False)

    def endings(self, rng: Random, count: int) -> list[tuple[str, bool]]:
        """Requests cut short, and whole ones of the same lengths, as often as they are asked.

        Otherwise "what is this" would be taken for the start of something longer.
        """
        by_length: dict[int, list[str]] = {}
        for text in (*self._asked, *(text for text, _ in self._pools["command"][::4])):
            by_length.setdefault(min(len(text.split()), 12), []).append(text)
        cuts = [self._unfinished(rng).text for _ in range(count)]
        whole = [rng.choice(by_length[min(len(text.split()), 12)]) for text in cuts]
        return [(text, True) for text in cuts] + [(text, False) for text in whole]

    def _unfinished(self, rng: Random) -> Example:
        """A request that is cut short, or the talk that leads up to one."""
        if rng.random() < 0.1:
            return Example(rng.choice(self._talk), None, True)
        while True:
            words = rng.choice(self._pools[rng.choice((QUESTION,) * 4 + ("command",))])[0].split()
            if (cut := " ".join(words[: rng.randrange(len(words))])) and cut not in self._whole:
                return Example(cut, None, True)
