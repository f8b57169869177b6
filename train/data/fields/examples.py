"""A Scene with what is known about it, from a labelled photo or from a rendered stage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from model.core.errors import InputError
from model.core.files import sha256
from model.core.pictures import load_picture
from model.core.request import Candidate
from model.core.scene import Scene
from train.core.command import Report
from train.core.scene_cache import SceneCache
from train.data.fields.captions import CAPTIONS
from train.data.fields.photos import Photo
from train.data.rendered.painting import paint
from train.data.rendered.staging import Kinds, Stage, stage

_FROM_A_TILL = frozenset(
    """shop date time total subtotal tax cash change tip discount price address phone email website
    reference account hours person addressee sender brand product weight volume count code due
    balance serial size""".split()
)
_ON_A_PACK = frozenset(
    """brand product flavour weight volume count calories fat sugar salt protein carbohydrate
    ingredients storage directions website expiry made batch price""".split()
)
"""What such a photo may show beyond its labels. It is taken not to show any other field."""


class Asked(NamedTuple):
    """A question that was written or made for one scene."""

    text: str
    answers: tuple[str, ...]
    """Any one of them is right. With none, it should be passed on."""
    field: str = ""
    earlier: str = ""
    """The question that it follows up."""
    reply: str = ""
    """A sentence that answers it."""
    hints: tuple[Candidate, ...] = ()
    """The spans that the extractor marks."""


@dataclass(frozen=True)
class Example:
    scene: Scene
    name: str
    """What the thing is, such as "receipt"."""
    facts: dict[str, tuple[str, ...]]
    """For each field that it states, the value, in the pieces that it is printed in."""
    absent: frozenset[str]
    """The fields that it is known not to state."""
    asked: tuple[Asked, ...] = ()
    initial: str = ""
    """A true caption with none of its print, if it has a fuller one than its name."""
    caption: str = ""
    """One with its most telling print."""


def of_stage(staged: Stage, scene: Scene) -> Example:
    absent = frozenset(CAPTIONS) - set(staged.facts) - staged.doubtful
    return Example(scene, staged.surfaces[-1].name, staged.facts, absent)


def of_photo(photo: Photo, scene: Scene) -> Example:
    facts: dict[str, tuple[str, ...]] = {
        field: (value,) for field, value in photo.labels.items() if value
    }
    name, possible = "label", frozenset(CAPTIONS)
    if {"shop", "total"} <= set(facts):
        name, possible = "receipt", _FROM_A_TILL
    elif set(facts) == {"brand", "product"}:
        name, possible = "carton", _ON_A_PACK
    denied = {field for field, value in photo.labels.items() if value is None}
    return Example(scene, name, facts, frozenset(CAPTIONS) - possible - set(facts) | denied)


def read_photos(
    photos: Iterable[Photo], cache: SceneCache, whole_share: float, report: Report
) -> Iterator[Example]:
    for photo in photos:
        try:
            digest = bytes.fromhex(sha256(photo.path))
            whole = digest[0] < 256 * whole_share
            scene = cache.scene(digest, lambda: load_picture(photo.path), whole)  # noqa: B023
        except OSError as error:
            report(f"Skipped: {photo.path} cannot be read: {error.strerror}.")
        except InputError as error:
            report(f"Skipped: {error}.")
        else:
            yield of_photo(photo, scene)


def read_painted(
    seed: str, kinds: Kinds, cache: SceneCache, whole_share: float
) -> tuple[Stage, Scene]:
    """One rendered picture, through real perception."""
    rng = Random(seed)
    staged, whole = stage(rng, kinds), rng.random() < whole_share
    prints = [(one.text, one.quad.round().tolist()) for x in staged.surfaces for one in x.prints]
    return staged, cache.scene(repr((seed, prints)).encode(), lambda: paint(staged, rng), whole)
