"""Changes to an Example that stop the network leaning on what it should not."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from model.captioner.inputs import SceneInputs
from model.core.scene import Box, Concept, Line, Scene, SceneObject, Word
from train.data.fields.examples import Example
from train.data.rendered import inventing
from train.data.rendered.staging import Stage


def _with_words(scene: Scene, change: Callable[[Word], Word]) -> Scene:
    def changed(line: Line) -> Line:
        words = tuple(map(change, line.words))
        return replace(line, words=words, text=" ".join(word.text for word in words))

    return replace(scene, lines=tuple(map(changed, scene.lines)))


def renamed(example: Example, rng: Random) -> Example:
    """Invents new shops, brands and answers, as the few real ones would be learnt by heart."""
    named = [example.facts[field][0] for field in ("shop", "brand") if field in example.facts][:1]
    named += [one.answers[0] for one in example.asked if one.answers]
    spoken = " ".join(one.text for one in example.asked).lower()
    names = [
        name.lower()
        for text in named
        for name in re.findall(r"[^\W\d_]{3,}", text)[: rng.choice((1, 1, 2))]
    ]
    new = {name: inventing.word(rng) for name in names if name not in spoken}
    if not new:
        return example
    rule = re.compile("|".join(new), re.IGNORECASE)

    def swap(match: re.Match[str]) -> str:
        name = new.get(match.group().lower(), match.group())
        return name.upper() if match.group().isupper() else name

    scene = _with_words(example.scene, lambda word: replace(word, text=rule.sub(swap, word.text)))
    facts = {key: tuple(rule.sub(swap, x) for x in value) for key, value in example.facts.items()}
    asked = (
        x._replace(
            answers=tuple(rule.sub(swap, answer) for answer in x.answers),
            reply=rule.sub(swap, x.reply),
            hints=tuple(replace(span, text=rule.sub(swap, span.text)) for span in x.hints),
        )
        for x in example.asked
    )
    caption = rule.sub(swap, example.caption)
    return replace(example, scene=scene, facts=facts, asked=tuple(asked), caption=caption)


def thinned(example: Example, rng: Random) -> Example:
    """Loses a few lines, and from a long page a band of rows, which also makes it cheaper."""
    rows = len(example.scene.rows)
    start = rng.choice((rng.uniform(0.2, 0.4), rng.uniform(0.8, 0.95))) * rows
    band = range(int(start), int(start + rng.uniform(0, 0.25) * rows * (rows > 20)))
    lines = [x for x in example.scene.lines if x.row not in band and rng.random() > 0.03]
    return replace(example, scene=replace(example.scene, lines=tuple(lines)))


def bare(scene: Scene) -> Scene:
    """Text alone, as a Scene is until there has been time for the rest."""
    if scene.objects is None:
        return scene
    plain = _with_words(scene, lambda word: replace(word, depth=None, features=None))
    return replace(plain, objects=None, concepts=None)


def with_depth(scene: Scene, rng: Random, staged: Stage | None, worst: int = 80) -> Scene:
    """The stage's depths under heavy noise. Without a stage, they are noise alone."""
    base, slope = rng.uniform(0, 200), rng.gauss(0, 0.75 * worst)
    spread = worst * rng.choice((0.04, 0.12, 0.3, 1))

    def depth(box: Box) -> int:
        x, y = box.centre
        true = base
        for surface in staged.surfaces if staged else ():
            point = np.multiply((x, y), staged.size).tolist() if staged else ()
            true = surface.depth if cv2.pointPolygonTest(surface.quad, point, False) > 0 else true
        return int(min(max(true + slope * (y - 0.5) + rng.gauss(0, spread), 0), 255))

    scene = _with_words(scene, lambda word: replace(word, depth=depth(word.box)))
    objects = tuple(replace(one, depth=depth(one.box)) for one in scene.objects or ())
    return replace(scene, objects=objects)


def with_concepts(scene: Scene, rng: Random, name: str = "") -> Scene:
    """Five at random, among which is the true `name`, if one is given."""
    labels = [name or inventing.everyday(rng, 1), *(inventing.everyday(rng, 1) for _ in range(4))]
    scores = [rng.random() ** 3 for _ in labels]
    concepts = (
        Concept(x, score / max(sum(scores), 1)) for x, score in zip(labels, scores, strict=True)
    )
    return replace(scene, concepts=tuple(sorted(concepts, key=lambda one: -one.score)))


def with_objects(scene: Scene, rng: Random, staged: Stage) -> Scene:
    """As a detector gives them: some are missed, and some misnamed."""
    objects = []
    for surface in reversed(staged.surfaces):
        corners = np.concatenate([surface.quad.min(0), surface.quad.max(0)]) / (staged.size * 2)
        box = Box(*(min(max(side + rng.gauss(0, 0.03), 0), 1) for side in corners.tolist()))
        name = surface.name.split()[-1] if rng.random() < 0.5 else inventing.everyday(rng, 1)
        if rng.random() < 0.7:
            objects.append(SceneObject(name, box, rng.uniform(0.7, 1)))
    return replace(scene, objects=tuple(objects))


def with_uncertain_extras(example: Example, rng: Random, staged: Stage | None) -> Example:
    """Objects, depth and concepts are each sometimes there, sometimes missing, sometimes wrong."""
    scene = example.scene
    if rng.random() < 0.3:
        return replace(example, scene=bare(scene))
    if staged and scene.objects is None:
        scene = with_objects(scene, rng, staged)
    if rng.random() < 0.45 and all(word.depth is None for word in scene.words):
        scene = with_depth(scene, rng, staged if rng.random() < 0.8 else None)
    if rng.random() < 0.2:
        scene = replace(scene, concepts=None)
    elif scene.concepts is None or rng.random() < 0.1:
        scene = with_concepts(scene, rng, example.name if rng.random() < 0.6 else "")
    return replace(example, scene=scene)


def blank_some_words(perceived: SceneInputs, rng: Random) -> None:
    """Hides what some tokens say, in place, so that no one word or spelling can be relied on."""
    draws = np.array([rng.random() for _ in perceived.phoc])
    perceived.tokens.words[draws < 0.06] = 0
    perceived.phoc[draws < 0.25] = 0
    if rng.random() < 0.5:  # by its looks, a photo would be known again
        perceived.tokens.appearance[:] = 0
        perceived.objects.appearance[:] = 0
