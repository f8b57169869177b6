"""Trains AoANet on the pseudo initial captions, and has it write the automatic ones.

As in the paper's appendix A.4, it learns from every training caption, with questions or without.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, pad
from tqdm import tqdm

from model.captioner.config import Config
from model.captioner.language import Language
from model.captioner.placed import stack
from model.captioner.vocabulary import END, START, UNKNOWN
from model.core.errors import InputError
from model.runtime import hub
from model.runtime.encoders import encoder_in
from train.core.caption_words import vocabulary_of, words_of
from train.core.state import load_state, read_progress, resumed, save_state
from train.data.prepared.dataset import SPLITS, DataSet, Row, Shard
from train.data.prepared.scenes import Picture, read_pictures
from train.data.prepared.shuffling import shuffled
from train.fitting.aoa import MAX_WORDS, AoaNet
from train.scoring.statistics import measure

STATE = "initial-captioner.safetensors"
BATCH, RATE, SAVE_EVERY = 50, 5e-4, 500


def _captioned(shard: Shard) -> list[Row]:
    return [row for row in shard.rows() if row.pseudo]


class InitialCaptioner:
    def __init__(self, data: DataSet, device: str) -> None:
        self._data, self._device = data, device
        self._language = Language(encoder_in(hub.ensure(Config.language_model)))
        self._vocabulary = vocabulary_of(row.pseudo for row in data.rows("train"))
        torch.manual_seed(0)
        size = Config.appearance_size + Config.word_size + 4
        self._network = AoaNet(size, len(self._vocabulary)).to(device)

    def _regions(self, picture: Picture) -> Tensor:
        """The picture's grid, and its objects with their labels and boxes. It sees no print."""
        objects, blank = picture.scene.objects or (), np.zeros(Config.appearance_size)
        cells = [blank] if picture.grid is None else list(picture.grid)
        looks = [*cells, *(blank if one.features is None else one.features for one in objects)]
        boxes = np.reshape([one.box for one in objects], (-1, 4))
        named = np.hstack([self._language.words([one.label for one in objects]), boxes])
        parts = (
            normalize(torch.tensor(np.array(looks))),
            pad(torch.tensor(named), (0, 0, len(cells), 0)),
        )
        return torch.cat(parts, 1).float()

    def _inputs(self, regions: list[Tensor]) -> Iterator[Tensor]:
        yield stack(regions).to(self._device)
        yield stack([torch.ones(len(one), dtype=torch.bool) for one in regions]).to(self._device)

    def _loss(self, pairs: list[tuple[Row, Tensor]]) -> Tensor:
        said = [map(self._vocabulary.word, words_of(row.pseudo)[:MAX_WORDS]) for row, _ in pairs]
        words = stack([torch.tensor([START, *one, END]) for one in said]).to(self._device)
        scores = self._network(*self._inputs([regions for _, regions in pairs]), words[:, :-1])
        # The padding is START, which is never a target.
        targets = words[:, 1:].masked_fill(words[:, 1:] == UNKNOWN, START)
        return cross_entropy(scores.flatten(0, 1), targets.flatten(), ignore_index=START)

    def train(self, epochs: int) -> None:
        """Goes on from its last save."""
        shards, file = self._data.shards("train"), self._data.folder / STATE
        steps = epochs * -(-sum(len(_captioned(shard)) for shard in shards) // BATCH)
        optimizer = torch.optim.Adam(self._network.train().parameters())
        recipe = {"words": self._vocabulary.words, "steps": steps}
        progress = resumed(read_progress(file), recipe, file.parent)
        if progress.step:
            load_state(file, self._network, optimizer)
        batches = shuffled(shards, _captioned, self._regions, BATCH, "initial", progress.step)
        left = range(progress.step, steps)
        for step in tqdm(left, "Training AoANet", steps, initial=progress.step, unit="step"):
            torch.manual_seed(step)
            optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
            loss = self._loss(next(batches))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            progress.step += 1
            if progress.step % SAVE_EVERY == 0 or progress.step == steps:
                save_state(file, progress, self._network, optimizer)

    def describe(self, shard: Shard) -> None:
        """Fills in its rows' automatic initial captions."""
        if pictures := read_pictures(shard):
            inputs = self._inputs([self._regions(picture) for picture in pictures.values()])
            words = self._vocabulary.words
            said = (" ".join(words[n] for n in x) for x in self._network.eval().captions(*inputs))
            captions = dict(zip(pictures, said, strict=True))
            shard.write_rows(replace(row, automatic=captions[row.image]) for row in shard.rows())


def finish(data: DataSet, device: str) -> DataSet:
    """Gives a prepared data set its automatic initial captions, its statistics and its digest."""
    if data.digest:
        return data
    for split in SPLITS:
        if not any(data.tuples(split)):
            raise InputError(f"no caption of the {split} split has a question about its print")
    captioner, digest = InitialCaptioner(data, device), hashlib.sha256()
    captioner.train(data.recipe["epochs"])
    for shard in tqdm(data.shards(), "Writing initial captions", unit="shard"):
        captioner.describe(shard)
        digest.update(json.dumps([vars(row) for row in shard.rows()]).encode())
    data.statistics = {split: measure(data, split) for split in SPLITS}
    data.digest = digest.hexdigest()
    data.save()
    return data
