"""Teaches the product's task: fields of rendered scenes and labelled photos, and when to pass."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

from model.answering.models import Models
from model.captioner.captioner import Captioner
from model.captioner.checkpoint import Checkpoint, save_checkpoint
from model.captioner.description import fingerprint
from model.captioner.language import Language
from model.captioner.network import Network
from model.core.catalogue import ModelChoice
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.core.command import Report
from train.core.perception import perception_models
from train.core.scene_cache import SceneCache
from train.data.fields.batches import Batch, FieldBatcher, make_vocabulary
from train.data.fields.corpus import gather
from train.data.fields.photos import Collection
from train.data.fields.phrasing import common_words
from train.data.fields.stream import BatchStream
from train.data.fields.wordings import wordings
from train.fitting.captioner import reports
from train.fitting.captioner.task import Run
from train.fitting.halves import new_to
from train.scoring import clauses

SAMPLES, MOST = 8, 100
ENOUGH = 150
"""With this many written questions kept back, confidence is fitted to them alone."""


class FieldTask:
    def __init__(self, run: Run, found: Collection, report: Report, quiet: bool) -> None:
        self._run, self._report, config = run, report, run.preset.config
        choice = ModelChoice(device=run.device, features=config.appearance_model)
        models = perception_models(choice, report, whole=bool(run.preset.whole_share))
        fitted = run.out / "answering"
        choice = replace(choice, answering=str(fitted) if fitted.is_dir() else "")
        readers = cache(lambda half: Models(new_to(half, choice), report))
        if config.hints and found.answered:
            hub.ensure(choice.extractor)
        scenes = SceneCache(run.cache, models)
        self._corpus = gather(found, run.preset, scenes, readers, report, quiet)
        self._written = common_words(self._corpus.answered)
        self._language = Language(encoder_in(hub.verify(config.language_model)), remembered=100_000)
        self.config = replace(config, appearance_sha256=fingerprint(config.appearance_model))
        self.vocabulary = make_vocabulary(config, self._written)

    def changed(self, run: Run) -> "FieldTask":
        """For another run on the same data, which takes minutes to gather."""
        other, config = copy(self), run.preset.config
        other._run, other.vocabulary = run, make_vocabulary(config, self._written)
        other.config = replace(config, appearance_sha256=self.config.appearance_sha256)
        return other

    def _stream(self, size: int, seed: str) -> BatchStream:
        batcher, run = FieldBatcher(self.config, self.vocabulary, self._language), self._run
        return BatchStream(
            self._corpus, batcher, replace(run.preset, scenes=size), run.strategy, seed
        )

    def batches(self, step: int, size: int, seed: str) -> Iterator[Batch]:
        return self._stream(size, seed).batches(step)

    def checking(self, size: int) -> list[Batch]:
        return self._stream(size, "").checking()

    def captioner(self, trained: Checkpoint) -> Captioner:
        """On a copy, as a Captioner freezes its network."""
        network = Network(self.config, len(self.vocabulary))
        network.load_state_dict(trained.network.state_dict())
        return Captioner.in_pytorch(Checkpoint(network, self.vocabulary), self._language)

    def write_samples(self, trained: Checkpoint) -> None:
        corpus = self._corpus
        groups = corpus.checking_answered, corpus.checking_photos, corpus.checking_painted
        shown = [example for group in groups for example in group[:SAMPLES]]
        marks = clauses.mark(self.captioner(trained), shown, corpus.wordings, 4)
        reports.write_samples(self._run.out, marks)

    def finish(self, trained: Checkpoint) -> dict[str, Any]:
        """Confidence is fitted on pictures, and wordings, that the network was not trained on."""
        self._report("Calibrating.")
        corpus, out = self._corpus, self._run.out
        raw, unseen = self.captioner(trained), wordings(self._run.preset.wordings, unseen=True)
        groups = {"photos": corpus.checking_photos, "rendered": corpus.checking_painted}
        marks = {
            f"{name}, {kind} wordings": clauses.mark(raw, examples, asked, 6)
            for name, examples in groups.items()
            for kind, asked in (("seen", corpus.wordings), ("unseen", unseen))
            if examples
        }
        real = clauses.mark(raw, corpus.checking_answered, corpus.wordings, MOST, together=False)
        marks |= {"written questions": real} if real else {}
        pooled = [one for group in marks.values() for one in group]
        calibration = clauses.calibrate(real if len(real) > ENOUGH else pooled)
        save_checkpoint(out, replace(trained, calibration=calibration))
        self._report(f"The captioner is in {out}. To use it, give qc-assistant --checkpoint {out}")
        return {
            name: clauses.summary(clauses.recalibrated(group, calibration))
            for name, group in marks.items()
        }
