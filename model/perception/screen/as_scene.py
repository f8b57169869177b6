"""A window's items as a Scene, so that questions about it know what is ticked."""

from dataclasses import replace

import numpy as np

from model.core import phrases
from model.core.scene import Pixels, Scene
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion, set_out
from model.perception.quality import measure_quality
from model.perception.screen.controls import Item


def _region(item: Item) -> TextRegion:
    ticked, text = item.chosen if item.kind in ("tick box", "option") else None, item.text
    if ticked is not None:
        text = (phrases.TICKED if ticked else phrases.NOT_TICKED).format(text=text)
    left, top, right, bottom = item.place.grown(2, item.place.height / 4)
    quad = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)
    return TextRegion(quad, Reading(text, (item.confidence,) * len(text)), ticked=ticked)


def scene_of(image: Pixels, items: list[Item]) -> Scene:
    """Like a page of a file, it has no glare, and nothing lies beyond its edge."""
    blank = Scene(image, replace(measure_quality(image), flaw=None), exact=True)
    scene = set_out(blank, list(map(_region, items)))
    return replace(scene, lines=tuple(replace(line, cut_off=False) for line in scene.lines))
