"""Turns and their replies as tensors."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from model.captioner.config import Config
from model.captioner.cues import Cues
from model.captioner.inputs import Prompt, SceneInputs, Steps, prompt_of, scene_inputs
from model.captioner.language import Language
from model.captioner.tokens import Token, line_end
from model.captioner.vocabulary import (
    END,
    PASS,
    PRINT,
    RECALLS,
    START,
    UNKNOWN,
    WORDING,
    Vocabulary,
)
from model.core.scene import Scene
from train.data.fields.captions import CAPTIONS, FLUENT_WORDS, Sentence
from train.data.fields.phrasing import Phrase, as_choices
from train.data.fields.turns import Exchange, Question

Step = list[int]
"""The choices that are right at a step. The first is the one that the decoder is then given."""


class Batch(NamedTuple):
    perceived: SceneInputs
    prompt: Prompt
    steps: Steps
    targets: Tensor  # (B, S, at most V + 2N): whether each choice is right


def make_vocabulary(config: Config, written: Sequence[str] = ()) -> Vocabulary:
    """`written` are the words of real captions."""
    words = sorted({"and", *(word for lead in CAPTIONS.values() for word in lead.split())})
    if config.rewords:
        return Vocabulary([*words, WORDING, PRINT, *written, *FLUENT_WORDS, *RECALLS])
    return Vocabulary([*words, *FLUENT_WORDS * config.fluent])


def taught(
    config: Config,
    vocabulary: Vocabulary,
    tokens: Sequence[Token],
    replies: Sequence[Sequence[list[Step]]],
) -> tuple[Steps, Tensor]:
    """What the decoder is given, and its targets, from the clauses of each turn's reply."""
    given, wanted = [], []
    for number, reply in enumerate(replies, 1):
        for slot, clause in enumerate(reply, 1):
            last = START
            for position, step in enumerate(clause[: config.max_steps]):
                given.append((*vocabulary.fed_back(last, tokens), number, slot, position))
                wanted.append(step if config.scoring == "softmax" else step[:1])
                last = step[0]
    targets = torch.zeros(len(wanted), vocabulary.copy(len(tokens)), dtype=torch.bool)
    rows, choices = zip(*((n, c) for n, step in enumerate(wanted) for c in step), strict=True)
    targets[rows, choices] = True
    targets[:, UNKNOWN] = False
    return Steps(*torch.tensor(given).T), targets


class FieldBatcher:
    def __init__(self, config: Config, vocabulary: Vocabulary, language: Language) -> None:
        self.config, self.vocabulary, self.language = config, vocabulary, language

    def row(
        self, rng: Random, scene: Scene, tokens: Sequence[Token], turns: Sequence[Exchange]
    ) -> Batch:
        """One scene and its turns. Not yet stacked."""
        replies = [self.reply(rng, tokens, one.questions, one.initial) for one in turns]
        cues = Cues(scene, tokens, self.language) if self.config.cues else None
        return Batch(
            scene_inputs(scene, tokens, self.language, self.config),
            prompt_of([one.turn for one in turns], self.language, self.config, cues),
            *taught(self.config, self.vocabulary, tokens, replies),
        )

    def reply(
        self, rng: Random, tokens: Sequence[Token], questions: Sequence[Question], initial: str = ""
    ) -> list[list[Step]]:
        """A clause for each question, or without `clauses` one sentence of all the answers."""
        sentence, clauses = Sentence(initial), []
        opening = list(self.language.split(initial).values())
        for one in questions:
            words = list(self.language.split(one.text).values())
            if self.config.rewords and one.phrase:
                lead, tail = (as_choices(x, opening, words, self.vocabulary) for x in one.phrase)
                phrase = Phrase(lead, () if UNKNOWN in map(self.vocabulary.word, tail) else tail)
            elif self.config.fluent:
                phrase = Phrase(sentence.lead(one.field, words, bool(one.places)))
            else:
                phrase = Phrase(CAPTIONS.get(one.field, "it says" * bool(one.places)).split())
            clauses.append(self._clause(rng, tokens, one, phrase))
        if self.config.clauses:
            return clauses
        joiner = [self.vocabulary.word("and")]
        said = [step for one in clauses if one[-1] == [END] for step in (joiner, *one[:-1])]
        return [[*said[1:], [END]] if said else [[PASS]]]

    def _clause(
        self, rng: Random, tokens: Sequence[Token], question: Question, phrase: Phrase
    ) -> list[Step]:
        """A pass takes the place of the first copy, so that it competes with the pointer."""
        words = [WORDING, *phrase.lead, PRINT, *phrase.tail] if self.config.rewords else phrase.lead
        steps = [[self.vocabulary.word(word)] for word in words]
        before, after = ([], steps) if self.config.rewords else (steps, [])
        if not question.places:
            return [*before, [PASS]]
        places = rng.sample(question.places, len(question.places))
        chosen, *others = (list(self._copies(tokens, place)) for place in places)
        first = [chosen[0], *(other[0] for other in others)]
        return [*before, first, *([choice] for choice in chosen[1:]), *after, [END]]

    def _copies(self, tokens: Sequence[Token], place: Sequence[int]) -> Iterator[int]:
        while place:
            rest = list(range(place[0], line_end(tokens, place[0]) + 1))
            whole = self.config.lines and len(rest) > 1 and list(place[: len(rest)]) == rest
            yield self.vocabulary.copy(place[0], whole)
            place = place[len(rest) if whole else 1 :]
