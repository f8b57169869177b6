"""Colour and light level, measured from the pixels."""

import cv2
import numpy as np

from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.pictures import shrink
from model.core.scene import Box, Pixels, Scene
from model.core.words import content_words, pattern

MIDDLE = Box(0.3, 0.3, 0.7, 0.7)
PLAIN_SHARE, SECOND_SHARE = 0.9, 0.2
DIM = 60
_HUES = ((15, "red"), (42, "orange"), (70, "yellow"), (165, "green"), (190, "turquoise"),
         (258, "blue"), (305, "purple"), (342, "pink"), (361, "red"))  # fmt: skip
_PRINT = pattern(r"\b(?:text|print|writing|words?|letters?|ink|logo|background|lid|cap)\b")
_LAMP = pattern(r"\bo(?:n|ff)\b")


def _name(hue: float, saturation: float, value: float) -> str:
    """The key of a colour in `phrases.COLOURS`. Hue is in degrees, and the others from 0 to 1."""
    if value < 0.18 or (value < 0.25 and saturation < 0.4):
        return "black"
    if saturation < 0.14:
        return "white" if value > 0.78 else "grey"
    name = next(name for limit, name in _HUES if hue < limit)
    if name in ("orange", "yellow") and saturation < 0.35 and value > 0.55 and hue < 60:
        return "beige"
    if (name == "orange" and value < 0.68) or (name == "red" and 8 < hue < 15 and value < 0.55):
        return "brown"
    return "pink" if name == "red" and saturation < 0.5 and value > 0.7 else name


def shares(image: Pixels, side: int = 24) -> list[tuple[str, float]]:
    """The colours of a picture, commonest first. Averaging takes out weave and sensor noise."""
    small = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    pixels = cv2.cvtColor(small, cv2.COLOR_RGB2HSV).reshape(-1, 3)
    names, counts = np.unique([_name(*pixel) for pixel in pixels], return_counts=True)
    return sorted(zip(names, counts / len(pixels), strict=True), key=lambda pair: -pair[1])


def names_nothing(question: str) -> bool:
    """As in "what colour is this?", which can only mean what is in the middle."""
    return set(content_words(question)) <= {"colour", "color", "thing", "object"}


def fills_the_view(scene: Scene, question: str) -> bool:
    """Cloth held close to the lens is one flat colour, which no model makes anything of."""
    if scene.lines or _PRINT.search(question):
        return False
    plain = scene.quality.flaw == "blank" or shares(scene.image)[0][1] > 0.98
    return plain and bool(scene.quality.flaw or names_nothing(question))


def answer_colour(scene: Scene) -> Finding:
    if scene.quality.flaw in ("dark", "noisy"):
        return declined(phrases.FLAWS[scene.quality.flaw], "quality")
    found = shares(MIDDLE.cut(scene.image))
    main = [phrases.COLOURS[name] for name, share in found[:3] if share >= SECOND_SHARE]
    colours = phrases.listed(main) or phrases.MANY_COLOURS
    wording = phrases.COLOUR if found[0][1] >= PLAIN_SHARE else phrases.MOSTLY_COLOUR
    evidence = (Evidence(colours, MIDDLE, float(found[0][1]), "object"),)
    finding = Finding(wording.format(colours=colours), "answered", "pixels", evidence)
    dim = np.percentile(shrink(scene.image, 64).max(axis=2), 95) < DIM
    return finding.hedged(phrases.DIM_LIGHT) if dim else finding


def answer_light(scene: Scene, question: str) -> Finding:
    """A camera evens out its exposure, so this tells dark from lit, and little more."""
    brightness = scene.quality.brightness
    level = sum(brightness >= limit for limit in (20, DIM, 200))
    finding = Finding(phrases.LIGHT_LEVELS[level], "answered", "pixels")
    return finding.hedged(phrases.LAMP_UNKNOWN) if _LAMP.search(question) else finding
