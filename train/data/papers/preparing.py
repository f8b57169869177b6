"""Fills a prepared data set, shard by shard. What is done is never done again."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from model.answering.models import Models
from model.captioner.description import fingerprint
from model.core.catalogue import OPTIONAL_PARTS
from model.core.errors import never_cancelled
from model.core.scene import Box, Pixels
from train.data.prepared.dataset import SPLITS, DataSet, Row, begun
from train.data.prepared.scenes import Picture, write_pictures

T = TypeVar("T")
Contents = tuple[dict[str, Picture], list[Row]]
GRID = [Box(x / 3, y / 3, (x + 1) / 3, (y + 1) / 3) for y in range(3) for x in range(3)]


def grid_of(models: Models, image: Pixels) -> np.ndarray | None:
    return models.features.pooled(image, GRID, never_cancelled) if models.features else None


def prepare(
    folder: Path,
    recipe: dict[str, Any],
    models: Models,
    items: Mapping[str, Sequence[T]],
    contents: Callable[[Sequence[T]], Contents],
) -> DataSet:
    """`contents` makes a shard of some of a split's `items`. `recipe` has the command's flags."""
    absent, size = models.absent(), recipe["shard_size"]
    recipe = recipe | {
        "pictures": {split: len(items[split]) for split in SPLITS},
        **{part: "" if part in absent else getattr(models.choice, part) for part in OPTIONAL_PARTS},
        "features_sha256": fingerprint(models.choice.features),
    }
    sizes = {split: -(-len(items[split]) // size) for split in SPLITS}
    data = begun(folder, recipe) or DataSet(folder, recipe, sizes)
    shards = [(split, shard) for split in SPLITS for shard in data.shards(split)]
    left = [(split, shard) for split, shard in shards if not shard.is_whole]
    if left:
        data.digest = ""
        data.save()
    done = len(shards) - len(left)
    for split, shard in tqdm(left, "Preparing", len(shards), initial=done, unit="shard"):
        pictures, rows = contents(items[split][shard.number * size :][:size])
        write_pictures(shard, pictures)
        shard.write_rows(rows)
    return data
