"""Everything that a run learns from, and the part of it that is kept back for checking."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from tqdm import tqdm

from model.captioner.inputs import stack
from model.captioner.tokens import tokenise
from train.core.command import Report
from train.core.presets import Preset
from train.core.scene_cache import SceneCache
from train.data.fields import varying
from train.data.fields.batches import Batch, FieldBatcher
from train.data.fields.examples import Example, of_stage, read_painted, read_photos
from train.data.fields.locating import key
from train.data.fields.photos import Collection
from train.data.fields.turns import Asker, grouped, initial_caption
from train.data.fields.wordings import Wordings, wordings
from train.data.rendered.misreading import Noise, measure, misread
from train.data.rendered.staging import KINDS, Stage, stage

KEPT_BACK = 8
"""One in this many painted pictures, and one in this many shops or brands."""
CHUNK = 16
"""The batches that are made together, so that scenes of like size can share one."""
MANY_PHOTOS = 200
"""With fewer, photos get less than their share, or they would be learnt by heart."""


@dataclass(frozen=True)
class Corpus:
    photos: list[Example]
    painted: list[tuple[Stage, Example]]
    checking_photos: list[Example]
    checking_painted: list[Example]
    noise: Noise
    wordings: Wordings


def owner(example: Example) -> int:
    name = example.facts.get("shop") or example.facts.get("brand") or (example.scene.text,)
    return zlib.crc32(key(name[0])[:5].encode())


def split(photos: list[Example]) -> tuple[list[Example], list[Example]]:
    """Those to learn from, and those kept back, of each kind. No shop or brand is on both sides."""
    kept: set[int] = set()
    for kind in {one.name for one in photos}:
        owners = sorted({owner(one) for one in photos if one.name == kind})
        kept.update(owners[1::KEPT_BACK])
    return [x for x in photos if owner(x) not in kept], [x for x in photos if owner(x) in kept]


def gather(
    found: Collection, preset: Preset, cache: SceneCache, report: Report, quiet: bool
) -> Corpus:
    """Runs perception on whatever is not yet in the cache."""
    shown = tqdm(found.photos, "Reading photos", unit="photo", disable=quiet or not found.photos)
    photos, checking = split(list(read_photos(shown, cache, preset.whole_share, report)))
    pairs = [
        read_painted(f"painted {number}", KINDS, cache, preset.whole_share)
        for number in tqdm(range(preset.painted), "Rendering scenes", unit="scene", disable=quiet)
    ]
    painted = [(staged, of_stage(staged, scene)) for staged, scene in pairs]
    return Corpus(
        photos=photos,
        painted=[pair for number, pair in enumerate(painted) if number % KEPT_BACK],
        checking_photos=checking,
        checking_painted=[example for _, example in painted[::KEPT_BACK]],
        noise=measure(pairs),
        wordings=wordings(preset.wordings, found.questions),
    )


class BatchStream:
    """Endless batches. Each depends only on the seed and its step, so a run can be resumed."""

    def __init__(
        self, corpus: Corpus, batcher: FieldBatcher, preset: Preset, strategy: str, seed: str
    ) -> None:
        self._corpus, self._batcher, self._preset = corpus, batcher, preset
        self._strategy, self._seed = strategy, seed
        self._photo_share = preset.photo_share * min(len(corpus.photos) / MANY_PHOTOS, 1)
        self._photo_weights = [len(one.facts) ** 1.5 for one in corpus.photos]

    def batches(self, step: int) -> Iterator[Batch]:
        size = self._preset.scenes
        while True:
            chunk, skipped = divmod(step, CHUNK)
            rng = Random(f"{self._seed} {chunk}")
            rows = [self._row(rng, self._example(rng), self._strategy) for _ in range(CHUNK * size)]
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
        examples, rng = self._corpus.checking_photos + self._corpus.checking_painted, Random(0)
        rows, size = [self._row(rng, example, "auto") for example in examples], self._preset.scenes
        return [stack(rows[start : start + size]) for start in range(0, len(rows), size)]

    def _example(self, rng: Random) -> Example:
        corpus, draw = self._corpus, rng.random()
        if draw < self._photo_share:
            example = varying.thinned(rng.choices(corpus.photos, self._photo_weights)[0], rng)
            example = varying.renamed(example, rng) if rng.random() < 0.7 else example
            return varying.with_uncertain_extras(example, rng, None)
        if draw < self._photo_share + self._preset.painted_share and corpus.painted:
            staged, example = rng.choice(corpus.painted)
        else:
            staged = stage(rng, small_print=rng.choice((0, 0, 0, 0, 0, 1, 2, 4)))
            scraps = rng.choice((0, 0, 0, 0, 1, 3, 7))
            example = of_stage(staged, misread(staged, corpus.noise, rng, scraps))
        return varying.with_uncertain_extras(example, rng, staged)

    def _row(self, rng: Random, example: Example, strategy: str) -> Batch:
        config = self._batcher.config
        tokens = tokenise(example.scene, config.max_tokens)
        asker = Asker(example, tokens, self._corpus.wordings)
        turns = grouped(rng, asker.questions(rng, self._preset.questions), config.max_questions)
        # Turns can share a row only if the scene's encoding is the same for all, and they differ.
        turns = turns if config.shared_scene and config.questions else turns[:1]
        captioned = [(initial_caption(rng, example, strategy), turn) for turn in turns]
        return self._batcher.row(rng, example.scene, tokens, captioned)
