"""The one path from pixels to a Scene."""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

from model.core.errors import CancelCheck, never_cancelled
from model.core.scene import Concept, Pixels, Scene
from model.perception.depth import depth_of
from model.perception.models import PerceptionModels
from model.perception.ocr.recognition import TooMuchTextError, recognise_text
from model.perception.quality import measure_quality

CONCEPTS, MANY_LINES = 5, 60
_closer: WeakKeyDictionary[Scene, Scene | None] = WeakKeyDictionary()


def read_scene(
    models: PerceptionModels,
    image: Pixels,
    check: CancelCheck = never_cancelled,
    closely: bool = False,
) -> Scene:
    """Quality and text, which nearly every answer needs."""
    blank = Scene(image, measure_quality(image))
    try:
        scene = recognise_text(models.ocr_for(image), blank, check, closely)
    except TooMuchTextError:
        return Scene(image, replace(blank.quality, flaw="crowded"))
    except Exception as error:
        if not re.search("cuda|cudnn|cublas|failed to allocate", str(error), re.IGNORECASE):
            raise
        models.ocr_to_cpu(error)
        scene = recognise_text(models.ocr_for(image), blank, check, closely)
    # In a hopeless picture, anything short of a clear word is made up.
    if scene.quality.flaw and not any(x.confidence > 0.95 and len(x.text) > 3 for x in scene.lines):
        return replace(scene, lines=(), in_full=())
    return scene


def may_hold_more(scene: Scene) -> bool:
    """Whether a closer look could find more print, and soon."""
    hopeless = scene.exact or scene.quality.flaw in ("dark", "blank", "crowded")
    return len(scene.lines) < MANY_LINES and not hopeless


def looked_closer(models: PerceptionModels, scene: Scene, check: CancelCheck) -> Scene:
    """After a slower search for faint, dotted or small print. The same Scene if none is new."""
    if scene not in _closer:
        closer = read_scene(models, scene.image, check, closely=True)
        _closer[scene] = None if closer.text == scene.text else closer
    return _closer[scene] or scene


def closest_look(scene: Scene) -> Scene:
    """What `looked_closer` gave, if it has been called."""
    return _closer.get(scene) or scene


def complete_scene(
    models: PerceptionModels, scene: Scene, check: CancelCheck = never_cancelled
) -> Scene:
    """Adds objects, their features, the depth of every box, and concepts, where models allow."""
    if scene.objects is not None:
        return scene
    if scene not in models.completed:
        models.completed[scene] = _completed(models, scene, check)
    return models.completed[scene]


def inputs_of(models: PerceptionModels, scene: Scene) -> tuple[str, ...]:
    """The parts of it that have been worked out so far."""
    scene = models.completed.get(scene, scene)
    detecting = models.choice.detector and "detector" not in models.problems
    had = {
        "text": True,
        "objects": scene.objects is not None and detecting,
        "depth": any(line.depth is not None for line in scene.lines)
        or any(thing.depth is not None for thing in scene.objects or ()),
        "concepts": scene.concepts,
    }
    return tuple(name for name, there in had.items() if there)


def _completed(models: PerceptionModels, scene: Scene, check: CancelCheck) -> Scene:
    image = scene.image
    objects = models.detector.detect(image, check) if models.detector else []
    check()
    if models.features:
        features = models.features.features(image, [thing.box for thing in objects], check)
        objects = [
            replace(thing, features=row) for thing, row in zip(objects, features, strict=True)
        ]
        scene = _with_word_features(models, scene, check)
    if models.concepts:
        concepts = models.concepts.rank(image, CONCEPTS, check)
    else:
        labels = {thing.label: thing.confidence for thing in reversed(objects)}
        concepts = [Concept(*pair) for pair in labels.items()]
        concepts += models.features.concepts(image, CONCEPTS, check) if models.features else []
    best = sorted(concepts, key=lambda concept: -concept.score)[:CONCEPTS]
    scene = replace(scene, objects=tuple(objects), concepts=tuple(best))
    check()
    return _with_depth(models, scene, check)


def _with_word_features(models: PerceptionModels, scene: Scene, check: CancelCheck) -> Scene:
    boxes = [word.box for word in scene.words]
    pooled = models.features.pooled(scene.image, boxes, check) if models.features else None
    if pooled is None:
        return scene
    rows = iter(pooled)
    lines = tuple(
        replace(line, words=tuple(replace(word, features=next(rows)) for word in line.words))
        for line in scene.lines
    )
    return replace(scene, lines=lines)


def _with_depth(models: PerceptionModels, scene: Scene, check: CancelCheck) -> Scene:
    if not models.depth:
        return scene
    depths = models.depth.estimate(scene.image, check)
    lines = tuple(
        replace(
            line,
            depth=depth_of(line.box, depths),
            words=tuple(replace(word, depth=depth_of(word.box, depths)) for word in line.words),
        )
        for line in scene.lines
    )
    objects = tuple(replace(one, depth=depth_of(one.box, depths)) for one in scene.objects or ())
    return replace(scene, lines=lines, objects=objects)
