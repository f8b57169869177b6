"""The initial caption: what the picture shows, with none of its print."""

import re

from model.core import phrases
from model.core.scene import Scene
from model.core.words import content_words, is_everyday, singular, tokens


def initial_caption(scene: Scene, description: str) -> str:
    """The opening description with its printed words pruned, or else the main objects."""
    said = re.split(r'[,"]', description)[0].casefold()
    words = tokens(said.removeprefix(phrases.LOOKS_LIKE.format(clause="")))
    printed = set(content_words(scene.text))
    if (
        words
        and not said.startswith(phrases.SAYS.partition('"')[0])
        and all(map(is_everyday, words))
    ):
        return " ".join(word for word in words if singular(word) not in printed)
    return main_objects(scene)


def main_objects(scene: Scene) -> str:
    """The initial caption of a picture that has not been described, in the app and in training."""
    return ", ".join(dict.fromkeys(one.label for one in (scene.objects or ())[:2]))
