"""The initial caption: what the picture shows, with none of its print."""

import re

from model.core.scene import Box, Scene, SceneObject
from model.core.words import content_words, is_everyday, singular, tokens, with_article

SURE, CLOSE_UP, MOST_WORDS = 0.985, 0.7, 12


def initial_caption(scene: Scene, description: str) -> str:
    """The opening description, if it was sure, with its print pruned. Or else the main object."""
    said = re.split(r'[,"]', description)[0].casefold()
    printed = set(content_words(scene.text))
    for words in map(tokens, (said, said.partition(" of ")[0])):
        if words and words[0] not in ("it", "i", "im") and all(map(is_everyday, words)):
            kept = [x for x in words[words[0] in ("a", "an") :] if singular(x) not in printed]
            if words[-1] in kept:  # or it has lost its noun
                return with_article(" ".join(kept))
    return main_objects(scene)


def main_objects(scene: Scene) -> str:
    """The initial caption of a picture that has not been described, in the app and in training."""
    thing = bearer_of(scene)
    return with_article(thing.label) if thing else ""


def bearer_of(scene: Scene) -> SceneObject | None:
    """The object with the most print on it, if the detector is to be believed.

    It takes nearly any close-up of print for a book, and cannot tell a person from their shirt.
    """
    sure = [
        one
        for one in scene.objects or ()
        if one.confidence >= SURE and one.box.area < CLOSE_UP and one.label != "person"
    ]
    held = {one: sum(bears(one, word.box) for word in scene.words) for one in sure}
    best = max(sure, key=lambda one: (held[one], -one.box.area), default=None)
    return best if best and 0 < held[best] <= MOST_WORDS else None


def bears(thing: SceneObject, box: Box) -> bool:
    x, y = box.centre
    return thing.box.left < x < thing.box.right and thing.box.top < y < thing.box.bottom
