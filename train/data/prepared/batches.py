"""A data set's tuples as tensors."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from model.captioner.config import Config
from model.captioner.inputs import Prompt, SceneInputs, Turn, prompt_of, scene_inputs
from model.captioner.language import Language
from model.captioner.placed import stack
from model.captioner.tokens import Token, tokenise
from model.captioner.vocabulary import END, UNKNOWN, Vocabulary
from train.core.caption_words import plain, words_of
from train.data.fields.batches import Batch, Step, taught
from train.data.prepared.dataset import Row
from train.data.prepared.scenes import Picture


class EncodedPicture(NamedTuple):
    tokens: list[Token]
    perceived: SceneInputs


Pairs = Sequence[tuple[Row, EncodedPicture]]


class CaptionBatcher:
    def __init__(self, config: Config, vocabulary: Vocabulary, language: Language) -> None:
        self.config, self.vocabulary, self._language = config, vocabulary, language

    def see(self, picture: Picture) -> EncodedPicture:
        tokens = tokenise(picture.scene, self.config.max_tokens)
        return EncodedPicture(
            tokens, scene_inputs(picture.scene, tokens, self._language, self.config)
        )

    def inputs(self, pairs: Pairs, initials: Sequence[str] = ()) -> tuple[SceneInputs, Prompt]:
        """Without `initials`, each row gets its automatic initial caption."""
        initials = initials or [row.automatic for row, _ in pairs]
        turns = [
            Turn(row.questions[: self.config.max_questions], initial)
            for (row, _), initial in zip(pairs, initials, strict=True)
        ]
        prompts = [prompt_of([turn], self._language, self.config) for turn in turns]
        return stack([seen.perceived for _, seen in pairs]), stack(prompts)

    def batch(self, rng: Random, pairs: Pairs, strategy: str) -> Batch:
        # The draws are the same for every strategy, so that nothing else differs between them.
        share = {"auto": 0.0, "rand": 0.5, "pseudo": 1.0}[strategy]
        initials = [row.pseudo if rng.random() < share else row.automatic for row, _ in pairs]
        lessons = [
            taught(self.config, self.vocabulary, seen.tokens, [[self.reply(rng, row, seen.tokens)]])
            for row, seen in pairs
        ]
        steps, targets = zip(*lessons, strict=True)
        return Batch(*self.inputs(pairs, initials), stack(steps), stack(targets))

    def reply(self, rng: Random, row: Row, tokens: Sequence[Token]) -> list[Step]:
        """A word that can be said in several ways takes one at random: GQAM section 4.4."""
        copies: dict[str, list[int]] = {}
        for number, token in enumerate(tokens):
            copies.setdefault(plain(token.text), []).append(self.vocabulary.copy(number))
        steps = []
        for word in words_of(row.caption):
            ways = [x for x in (self.vocabulary.word(word), *copies.get(word, ())) if x != UNKNOWN]
            steps.append(rng.sample(ways, len(ways)) or [UNKNOWN])
        return [*steps, [END]]
