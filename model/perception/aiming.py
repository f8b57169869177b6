"""What, if anything, the user should change to get a better picture."""

from typing import Literal

import cv2
import numpy as np

from model.core.pictures import shrink
from model.core.scene import Line, Pixels, Quality, Scene
from model.perception.quality import measure_quality

Aim = Literal[
    "dark", "covered", "bright", "blank", "noisy", "blurred", "crowded",
    "left", "right", "top", "bottom", "large", "small", "moving", "good",
]  # fmt: skip
"""The four sides are where the picture cuts text off. Large text is cut off on opposite sides."""

LIGHT: tuple[Aim, ...] = ("dark", "covered", "bright")
SIDE = 512
MIN_CRISPNESS = 1.4
GLARE_AREA = 0.02, 0.5
CUT_SHARE = 0.3
SMALL_PIXELS = 18
"""The height of a line's box, which is about one and a half times that of its letters."""


def picture_problem(image: Pixels, quality: Quality | None = None) -> Aim | None:
    """From the pixels alone, so it is quick enough for a moving view."""
    small = shrink(image, SIDE)
    quality = quality or measure_quality(small)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    red, green, blue = small.reshape(-1, 3).mean(axis=0)
    if quality.flaw and quality.contrast < 80 and red > 40 and red > 2.5 * max(green, blue):
        return "covered"  # light that has come through a finger is red
    if quality.flaw in ("dark", "blank", "noisy", "crowded"):
        return quality.flaw
    if not quality.flaw and _crispness(grey) >= MIN_CRISPNESS:
        return None
    if np.median(grey) < 25:
        return "dark"
    return "bright" if quality.flaw == "bright" or (grey > 248).mean() > 0.5 else "blurred"


def _crispness(grey: np.ndarray) -> float:
    """How much steepness the strongest edges lose to a blur. Those already blurred lose none."""

    def steepest(sigma: float) -> float:
        smooth = cv2.GaussianBlur(grey, (0, 0), sigma)
        slopes = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
        return float(np.percentile(np.hypot(*slopes), 99.5))

    return steepest(0.8) / max(steepest(2.4), 1e-6)


def _has_glare(scene: Scene) -> bool:
    """A burnt-out patch among the print. Unlike white paper, it is bare and fades at its rim."""
    grey = cv2.cvtColor(shrink(scene.image, SIDE), cv2.COLOR_RGB2GRAY)
    burnt = (cv2.GaussianBlur(grey, (0, 0), 1) > 248).astype(np.uint8)
    outlines, _ = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or not scene.lines:
        return False
    patch = (
        cv2.drawContours(burnt * 0, [max(outlines, key=cv2.contourArea)], 0, (1,), cv2.FILLED) > 0
    )
    near = cv2.dilate(patch.astype(np.uint8), np.ones((11, 11))) > 0
    if not GLARE_AREA[0] < patch.mean() < GLARE_AREA[1] or burnt[patch].mean() < 0.95:
        return False
    among_print = any(line.box.cut(near).any() for line in scene.lines)
    return among_print and bool(np.percentile(grey[near & ~patch], 35) > 215)


def unusable(scene: Scene) -> Aim | None:
    """What is wrong with a picture that shows nothing. Clearly read text outweighs any flaw."""
    if any(line.confidence > 0.9 and len(line.text) > 3 for line in scene.lines):
        return None
    return picture_problem(scene.image, scene.quality)


def judge_aim(scene: Scene) -> Aim:
    if problem := unusable(scene) or _cut_off(scene):
        return problem
    return "bright" if _has_glare(scene) else "small" if _is_small(scene) else "good"


def _cut_off(scene: Scene) -> Aim | None:
    """Print counts by its area, so that small print on the shelf behind is ignored."""
    lines = [line for line in scene.lines if line.confidence > 0.8 and len(line.text) > 2]
    total = sum(line.page.area for line in lines)
    shares: dict[Aim, float] = dict.fromkeys(("left", "right", "top", "bottom"), 0.0)
    for line in (line for line in lines if line.cut_off):
        for side in _touched(line):
            shares[side] += line.page.area / total
    if sum(line.page.area for line in lines if line.cut_off) <= CUT_SHARE * total:
        return None
    across = min(shares["left"], shares["right"]), min(shares["top"], shares["bottom"])
    worst = max(shares, key=lambda side: shares[side])
    return "large" if max(across) > shares[worst] / 2 else worst


def _touched(line: Line) -> list[Aim]:
    left, top, right, bottom = line.box
    gaps: dict[Aim, float] = {"left": left, "right": 1 - right, "top": top, "bottom": 1 - bottom}
    return [side for side, gap in gaps.items() if gap <= min(gaps.values()) + 0.01]


def _is_small(scene: Scene) -> bool:
    """Several lines of tiny print, with room around them to come closer."""
    if scene.too_small or len(scene.lines) < 3 or len(scene.words) < 8:
        return scene.too_small
    height = np.median([line.page.height for line in scene.lines]) * max(scene.image.shape[:2])
    boxes = np.array([line.box for line in scene.lines])
    extent = boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)
    return bool(height < SMALL_PIXELS and extent.max() < 0.5)
