"""A stand-in for the papers' data sets, from rendered scenes and labelled photos.

What is printed is known, so captions come from templates and questions from our wordings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import NamedTuple

from model.answering.models import Models
from model.core.pictures import load_picture
from train.core.command import Report
from train.core.scene_cache import SceneCache
from train.data.fields import varying
from train.data.fields.captions import CAPTIONS
from train.data.fields.corpus import owner, split
from train.data.fields.examples import Example, of_stage, read_painted, read_photos
from train.data.fields.photos import Photo
from train.data.fields.wordings import wordings
from train.data.papers.preparing import Contents, grid_of
from train.data.papers.scene_text import is_printed
from train.data.prepared.dataset import Row
from train.data.prepared.scenes import Picture
from train.data.rendered.misreading import Noise, measure, misread
from train.data.rendered.staging import KINDS, stage

ROWS, WORDINGS, LONGEST_VALUE = 3, 20, 10
_TAILS = ("", "", "", " held up to the camera", " seen close up")


class NamedPhoto(NamedTuple):
    """A labelled photo, and its name in the data set."""

    name: str
    photo: Photo


class StandIn:
    def __init__(self, models: Models, cache: SceneCache, painted: int, report: Report) -> None:
        self._models, self._cache, self._painted, self._report = models, cache, painted, report
        self._intents = wordings(WORDINGS).intents

    def items(self, scenes: int, photos: Sequence[Photo]) -> dict[str, list[int | NamedPhoto]]:
        """A tenth of the scenes are for testing, and so is one shop or brand in eight."""
        items: dict[str, list[int | NamedPhoto]] = {
            "validation": list(range(0, scenes, 20)),
            "test": list(range(1, scenes, 10)),
            "train": [n for n in range(scenes) if n % 20 and n % 10 != 1],
        }
        taken = [
            (
                NamedPhoto(f"photo {number}", photo),
                replace(example, scene=varying.bare(example.scene)),
            )
            for number, photo in enumerate(photos)
            for example in self._read(photo)
        ]
        kept = set(map(owner, split([example for _, example in taken])[1]))
        for item, example in taken:
            items["test" if owner(example) in kept else "train"].append(item)
        Random(0).shuffle(items["train"])
        return items

    def _read(self, photo: Photo) -> Iterator[Example]:
        return read_photos([photo], self._cache, 1.0, self._report)

    @cached_property
    def _noise(self) -> Noise:
        seeds = (f"painted {number}" for number in range(self._painted))
        return measure(read_painted(seed, KINDS, self._cache, 0) for seed in seeds)

    def contents(self, items: Sequence[int | NamedPhoto]) -> Contents:
        pictures, rows = {}, []
        for item in items:
            name = item.name if isinstance(item, NamedPhoto) else f"scene {item}"
            rng, behind = Random(name), ""
            if isinstance(item, NamedPhoto):
                (example,) = self._read(item.photo)
                grid = grid_of(self._models, load_picture(item.photo.path))
                pictures[name], kind = Picture(example.scene, grid), "photos"
            else:
                staged = stage(rng)
                example = of_stage(staged, misread(staged, self._noise, rng, rng.choice((0, 0, 2))))
                scene = varying.with_objects(example.scene, rng, staged)
                scene = varying.with_depth(scene, rng, staged)
                concept = example.name if rng.random() < 0.6 else ""
                scene = varying.with_concepts(scene, rng, concept)
                pictures[name], kind = Picture(scene), "rendered"
                behind = staged.surfaces[-2].name if len(staged.surfaces) > 1 else ""
            rows += [self._row(rng, name, kind, example, behind) for _ in range(ROWS)]
        return pictures, rows

    def _row(self, rng: Random, name: str, kind: str, example: Example, behind: str) -> Row:
        """As in the paper, a value gets a question only if OCR read some word of it."""
        read = [word.text for word in example.scene.words]
        askable = {}
        for intent in rng.sample(self._intents, len(self._intents)):
            field = next((x for x in intent.fields if x not in example.absent), "")
            value = " ".join(example.facts.get(field, ())).rstrip(".")
            if len(value.split()) <= LONGEST_VALUE and is_printed(value, read):
                askable[field] = rng.choice(intent.wordings), value
        fields = rng.sample(list(askable), min(len(askable), rng.choice((1, 1, 2))))
        thing = _with_article(example.name)
        tail = f" in front of {_with_article(behind)}" if behind else rng.choice(_TAILS)
        said = " and ".join(f"{CAPTIONS[field]} {askable[field][1]}" for field in fields)
        forms = (f"{thing}{tail} where {said}", f"{thing} on which {said}{tail}")
        return Row(
            image=name,
            caption=rng.choices(forms, (3, 1))[0] if fields else thing + tail,
            pseudo=thing + tail,
            questions=[askable[field][0] for field in fields],
            answers=[askable[field][1] for field in fields],
            kind=kind,
        )


def _with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
