"""Teaches the papers' task: a whole caption from a picture, questions and an initial caption."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from model.captioner.checkpoint import Checkpoint, save_checkpoint
from model.captioner.config import OF_QUESTIONS
from model.captioner.language import Language
from model.core.files import write_atomically, write_json_lines
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.core.caption_words import vocabulary_of
from train.core.command import Report
from train.data.fields.batches import Batch
from train.data.prepared.batches import CaptionBatcher
from train.data.prepared.dataset import DataSet, Shard
from train.data.prepared.shuffling import paired, shuffled
from train.fitting.captioner.captioning import BatchCaptioner
from train.fitting.captioner.task import Run
from train.scoring.captions import read_captions
from train.scoring.scorer import Scorer

CAPTIONS, PICTURES = "captions.jsonl", "pictures.jsonl"
SAMPLES = 24
CHECKED_SHARDS = 2


class CaptionTask:
    def __init__(self, run: Run, data: DataSet, report: Report) -> None:
        self._run, self._data, self._report = run, data, report
        self.config = replace(
            run.preset.config,
            **dict.fromkeys(OF_QUESTIONS, False),  # type: ignore[arg-type]
            lines=False,  # its captions have no clauses, and are matched with print word by word
            appearance_model=data.recipe["features"],
            appearance_sha256=data.recipe["features_sha256"],
        )
        self.vocabulary = vocabulary_of(row.caption for row in data.tuples("train"))
        language = Language(encoder_in(hub.verify(self.config.language_model)), remembered=2000)
        self._batcher = CaptionBatcher(self.config, self.vocabulary, language)

    def batches(self, step: int, size: int, seed: str) -> Iterator[Batch]:
        batcher, shards = self._batcher, self._data.shards("train")
        stream = shuffled(
            shards, Shard.tuples, batcher.see, size, seed, step, lambda x: len(x.tokens)
        )
        for number, pairs in enumerate(stream, step):
            yield batcher.batch(Random(f"{seed} {number}"), pairs, self._run.strategy)

    def checking(self, size: int) -> list[Batch]:
        batcher, rng = self._batcher, Random(0)
        shards = self._data.shards("validation")[:CHECKED_SHARDS]
        pairs = [pair for shard in shards for pair in paired(shard, shard.tuples(), batcher.see)]
        return [batcher.batch(rng, pairs[n : n + size], "auto") for n in range(0, len(pairs), size)]

    def write_samples(self, trained: Checkpoint) -> None:
        captioner = BatchCaptioner(trained.network, self._batcher)
        lines = [
            f"{one['id']}: {one.get('questions', [])} got {one['caption']!r},"
            f" wanted {one['references'][0]!r}\n"
            for shard in self._data.shards("validation")[:1]
            for one in captioner.captions(shard, SAMPLES)
        ]
        write_atomically(self._run.out / "samples.txt", "".join(lines))

    def finish(self, trained: Checkpoint) -> dict[str, Any]:
        out, captioner = self._run.out, BatchCaptioner(trained.network, self._batcher)
        save_checkpoint(out, trained)
        self._report(f"The captioner is in {out}. Captioning and scoring the test split.")
        said = (one for shard in self._data.shards("test") for one in captioner.captions(shard))
        write_json_lines(out / CAPTIONS, said)
        if not self.config.questions:
            shards = self._data.shards("validation", "test")
            write_json_lines(
                out / PICTURES, (x for one in shards for x in captioner.per_picture(one))
            )
        return Scorer(self._report).score_by_kind(read_captions(out / CAPTIONS))
