"""Shuffled batches from shards, only a few of which are in memory at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from typing import TypeVar

from train.data.prepared.dataset import Row, Shard
from train.data.prepared.scenes import Picture, read_pictures

T = TypeVar("T")
OPEN_SHARDS, ALIKE = 4, 24


def shuffled(
    shards: Sequence[Shard],
    rows: Callable[[Shard], list[Row]],
    prepare: Callable[[Picture], T],
    size: int,
    seed: str,
    step: int,
    length: Callable[[T], int] | None = None,
) -> Iterator[list[tuple[Row, T]]]:
    """Endless, from batch number `step`. Each picture is prepared once while its shard is open.

    With `length`, pictures of like length share a batch, which saves most of the padding.
    """
    counts = {shard: number for shard in shards if (number := len(rows(shard)))}
    for epoch in count():
        order = Random(f"{seed} {epoch}").sample(list(counts), len(counts))
        for start in range(0, len(order), OPEN_SHARDS):
            group = order[start : start + OPEN_SHARDS]
            batches = -(-sum(counts[shard] for shard in group) // size)
            if step < batches:
                pool = [pair for shard in group for pair in paired(shard, rows(shard), prepare)]
                rng, firsts = Random(f"{seed} {epoch} {start}"), list(range(0, len(pool), size))
                rng.shuffle(pool)
                pool += [pool[n % len(pool)] for n in range(-len(pool) % size)]
                if length:
                    pool.sort(key=lambda pair: length(pair[1]) // ALIKE)
                    rng.shuffle(firsts)
                yield from (pool[first : first + size] for first in firsts[step:])
                pool.clear()
            step = max(step - batches, 0)


def paired(shard: Shard, rows: list[Row], prepare: Callable[[Picture], T]) -> list[tuple[Row, T]]:
    pictures = read_pictures(shard)
    prepared = {name: prepare(pictures[name]) for name in {row.image for row in rows}}
    return [(row, prepared[row.image]) for row in rows]
