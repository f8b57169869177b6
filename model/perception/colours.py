"""Names the colours of some pixels."""

import cv2
import numpy as np

from model.core.scene import Pixels

_HUES = ((15, "red"), (42, "orange"), (70, "yellow"), (165, "green"), (190, "turquoise"),
         (258, "blue"), (305, "purple"), (342, "pink"), (361, "red"))  # fmt: skip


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
