"""Draws scenes of every kind from a corpus, and makes batches of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from model.captioner.placed import stack
from model.captioner.tokens import tokenise
from train.core.presets import Preset
from train.data.fields import asking, planting, varying
from train.data.fields.batches import Batch, FieldBatcher
from train.data.fields.corpus import Corpus
from train.data.fields.examples import Asked, Example, of_stage
from train.data.fields.turns import Asker, Exchange, exchanges, initial_caption
from train.data.rendered import inventing, signs
from train.data.rendered.misreading import misread
from train.data.rendered.staging import stage

CHUNK = 16
"""The batches that are made together, so that scenes of like size can share one."""
MANY_PHOTOS = 150
"""With fewer, photos get less than their share, or they would be learnt by heart."""
UNASKED = 0.15
"""The share of scenes that are also captioned with no question."""


class BatchStream:
    """Endless batches. Each depends only on the seed and its step, so a run can be resumed."""

    def __init__(
        self, corpus: Corpus, batcher: FieldBatcher, preset: Preset, strategy: str, seed: str
    ) -> None:
        self._corpus, self._batcher, self._preset = corpus, batcher, preset
        self._strategy, self._seed = strategy, seed
        self._photo_weights = [len(one.facts) ** 1.5 for one in corpus.photos]
        self._hosts = list(filter(planting.is_a_host, corpus.answered))
        self._shares = {
            self._photo: preset.photo_share * min(len(corpus.photos) / MANY_PHOTOS, 1),
            self._answered: preset.answered_share * min(len(corpus.answered) / MANY_PHOTOS, 1),
            self._planted: preset.planted_share * bool(self._hosts and corpus.pairs),
            self._signs: preset.signs_share,
            self._painted: preset.painted_share * bool(corpus.painted),
        }
        self._shares[self._laid_out] = 1 - sum(self._shares.values())

    def batches(self, step: int) -> Iterator[Batch]:
        size = self._preset.scenes
        while True:
            chunk, skipped = divmod(step, CHUNK)
            rng = Random(f"{self._seed} {chunk}")
            kinds = rng.choices(list(self._shares), list(self._shares.values()), k=CHUNK * size)
            rows = self._rows(rng, [draw(rng) for draw in kinds], self._strategy)
            for row in rows:
                varying.blank_some_words(row.perceived, rng)
            rows.sort(key=lambda row: len(row.perceived.phoc) + len(row.prompt.turn) / 2)
            # Every process takes its long scenes at the same step, so that none waits for another.
            order = Random(chunk).sample(range(0, len(rows), size), CHUNK)
            for start in order[skipped:]:
                yield stack(rows[start : start + size])
            step = (chunk + 1) * CHUNK

    def checking(self) -> list[Batch]:
        """Of the examples that are kept back: the same for every seed and strategy."""
        corpus, size = self._corpus, self._preset.scenes
        examples = corpus.checking_photos + corpus.checking_answered + corpus.checking_painted
        rows = self._rows(Random(0), examples, "auto")
        return [stack(rows[start : start + size]) for start in range(0, len(rows), size)]

    def _photo(self, rng: Random) -> Example:
        example = varying.thinned(rng.choices(self._corpus.photos, self._photo_weights)[0], rng)
        example = varying.renamed(example, rng) if rng.random() < 0.7 else example
        return varying.with_uncertain_extras(example, rng, None)

    def _answered(self, rng: Random) -> Example:
        example = varying.thinned(rng.choice(self._corpus.answered), rng)
        example = varying.renamed(example, rng) if rng.random() < 0.4 else example
        example = _with_some(example, list(asking.about_places(example.scene, rng)), 1, rng)
        return varying.with_uncertain_extras(example, rng, None)

    def _planted(self, rng: Random) -> Example:
        example = planting.planted(rng.choice(self._hosts), self._corpus.pairs, rng)
        example = _with_some(example, list(asking.about_places(example.scene, rng)), 1, rng)
        if not any(map(str.isdigit, example.scene.text)):
            other = rng.choice(self._corpus.pairs)
            figures = [Asked(other.text, ())] * any(map(str.isdigit, other.answers[0]))
            example = _with_some(example, figures, 1, rng)
        return varying.with_uncertain_extras(example, rng, None)

    def _signs(self, rng: Random) -> Example:
        def words() -> str:
            pairs = self._corpus.pairs
            real = pairs and rng.random() < 0.6
            return (rng.choice(pairs).answers[0] if real else inventing.brand(rng)).title()

        thing = inventing.pick(rng, asking.THINGS)
        staged, texts = signs.two_signs(rng, thing, words)
        scene, deep = misread(staged, self._corpus.noise, rng), rng.random() < 0.85
        asked = [Asked(signs.by_depth(rng, thing, bool(n)), (texts[n],) * deep) for n in (0, 1)]
        asked += [Asked(signs.by_place(rng, staged, n := rng.randrange(2)), (texts[n],))]
        other = inventing.pick(rng, f"and the other one?|what does the other {thing} say?")
        asked += [Asked(other, (texts[1 - n],), earlier=asked[-1].text)]
        scene = varying.with_objects(scene, rng, staged) if rng.random() < 0.5 else scene
        scene = varying.with_concepts(scene, rng) if rng.random() < 0.7 else scene
        scene = varying.with_depth(scene, rng, staged, worst=10) if deep else scene
        return Example(scene, thing, {}, frozenset(), tuple(asked))

    def _painted(self, rng: Random) -> Example:
        staged, example = rng.choice(self._corpus.painted)
        return varying.with_uncertain_extras(example, rng, staged)

    def _laid_out(self, rng: Random) -> Example:
        staged = stage(rng, small_print=rng.choice((0, 0, 0, 0, 0, 1, 2, 4)))
        scraps = rng.choice((0, 0, 0, 0, 1, 3, 7))
        example = of_stage(staged, misread(staged, self._corpus.noise, rng, scraps))
        example = _with_some(example, list(asking.about_figures(example.scene, rng)), 2, rng)
        return varying.with_uncertain_extras(example, rng, staged)

    def _rows(self, rng: Random, examples: Sequence[Example], strategy: str) -> list[Batch]:
        config, planned = self._batcher.config, []
        for example in examples:
            tokens = tokenise(example.scene, config.max_tokens)
            asker = Asker(example, tokens, self._corpus.wordings)
            questions = asker.questions(rng, self._preset.questions)
            written = config.rewords and bool(example.caption)
            others = "auto" if written else strategy  # its own initial caption has its own words
            turns = exchanges(rng, example, questions, config.max_questions, others)
            if written and (told := asker.captioned(rng, config.max_questions)):
                turns.append(Exchange(told, example.initial))
            if not turns or (config.fluent and rng.random() < UNASKED):
                told = asker.unasked() or asker.located([Asked("", ())])
                turns.append(Exchange(told, initial_caption(rng, example, strategy)))
            # Turns can share a row only if the scene's encoding is the same for all of them.
            shared = config.shared_scene and config.questions
            planned.append((example.scene, tokens, turns if shared else turns[:1]))
        return [self._batcher.row(rng, *one) for one in planned]


def _with_some(example: Example, asked: list[Asked], most: int, rng: Random) -> Example:
    return replace(example, asked=(*example.asked, *rng.sample(asked, min(most, len(asked)))))
