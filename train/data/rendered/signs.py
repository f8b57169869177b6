"""Two signs at different depths, and questions that pick one by its depth, place or turn."""

from collections.abc import Callable
from random import Random

from train.data.rendered.inventing import pick
from train.data.rendered.sheet import Sheet
from train.data.rendered.staging import Stage, place

_NEAR, _FAR = "nearer|nearest|closer|closest", "farther|farthest|further|furthest|far"
_FORMS = """what does the {0} {1} say|what is written on the {0} {1}|read me the {0} {1}
    |what's on the {0} {1}|what does it say on the {0} {1}"""
_BY_DEPTH = ("nearest to me|closest to me|in front", "farthest away|further back|in the background")
_AFTER = "what does the {1} {0} say|what is written on the {1} {0}|read the {1} {0}"


def two_signs(rng: Random, thing: str, words: Callable[[], str]) -> tuple[Stage, list[str]]:
    """The farther, then the nearer, with their texts. The nearer is not always the larger."""
    size, near = rng.choice(((960, 720), (720, 960), (1280, 720))), rng.randint(0, 150)
    across, surfaces, texts = rng.random() < 0.7, [], []
    depths = rng.randint(near + 40, 255), near
    for along, depth in zip(rng.sample((0.26, 0.74), 2), depths, strict=True):
        sheet, text = Sheet(rng, thing, rng.randint(10, 20), 0.8), words()
        sheet.text(text)
        other = rng.uniform(0.3, 0.7)
        centre = (along, other) if across else (other, along)
        surfaces.append(place(rng, sheet, size, rng.uniform(0.2, 0.42), centre, depth))
        texts.append(text)
    return Stage(size, tuple(surfaces), {}, frozenset()), texts


def by_depth(rng: Random, thing: str, near: bool) -> str:
    if rng.random() < 0.25:
        return pick(rng, _AFTER).format(pick(rng, _BY_DEPTH[not near]), thing) + "?"
    return pick(rng, _FORMS).format(pick(rng, _NEAR if near else _FAR), thing) + "?"


def by_place(rng: Random, staged: Stage, number: int) -> str:
    own, other = (staged.surfaces[n].quad.mean(0) / staged.size for n in (number, 1 - number))
    axis = int(abs(own[1] - other[1]) > abs(own[0] - other[0]))
    side = (("left", "right"), ("top|upper", "bottom|lower"))[axis][int(own[axis] > other[axis])]
    return pick(rng, _FORMS).format(pick(rng, side), staged.surfaces[number].name) + "?"
