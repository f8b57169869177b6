"""Draws a staged scene as a photo: fonts, colours, clutter, uneven light, blur and noise."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from model.core.scene import Pixels
from train.data.rendered.staging import Print, Stage

_FAMILIES = (
    ("DejaVuSans", "DejaVuSans-Bold"),
    ("DejaVuSans-Oblique", "DejaVuSans-BoldOblique"),
    ("DejaVuSansMono", "DejaVuSansMono-Bold"),
    ("DejaVuSerif", "DejaVuSerif-Bold"),
    ("STIXGeneral", "STIXGeneralBol"),
    ("STIXGeneralItalic", "STIXGeneralBolIta"),
)
"""These come with matplotlib, so every computer paints the same pictures."""


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf" / f"{name}.ttf", 44)


def _colour(rng: Random, low: int, high: int) -> tuple[int, ...]:
    return tuple(rng.randint(low, high) for _ in "rgb")


def paint(scene: Stage, rng: Random) -> Pixels:
    width, height = scene.size
    canvas = np.full((height, width, 3), _colour(rng, 30, 220), np.float32)
    for _ in range(rng.randint(0, 12)):
        ends = [(rng.randrange(width), rng.randrange(height)) for _ in range(2)]
        cv2.rectangle(canvas, ends[0], ends[1], _colour(rng, 0, 255), rng.choice((-1, 3)))
    for surface in scene.surfaces:
        if surface is scene.surfaces[-1]:  # the camera is focused on the nearest thing
            canvas = np.asarray(cv2.GaussianBlur(canvas, (0, 0), rng.uniform(0.3, 1.5)))
        paper, ink = _colour(rng, 185, 255), _colour(rng, 0, 100)
        paper, ink = (ink, paper) if rng.random() < 0.25 else (paper, ink)
        cv2.fillConvexPoly(canvas, surface.quad.round().astype(np.int32), paper)
        family = rng.choice(_FAMILIES)
        for one in surface.prints:
            _stamp(canvas, one, _font(family[one.bold]), ink)
    noise = np.random.default_rng(rng.getrandbits(32))
    light = cv2.resize(noise.uniform(0.6, 1.1, (3, 3)).astype(np.float32), (width, height))
    blurred = cv2.GaussianBlur(canvas * light[..., None], (0, 0), rng.uniform(0.3, 2.0))
    grain = noise.standard_normal((height, width, 1), np.float32) * rng.uniform(1, 9)
    return np.clip(blurred + grain, 0, 255).astype(np.uint8)


def _stamp(
    canvas: np.ndarray, one: Print, font: ImageFont.FreeTypeFont, ink: tuple[int, ...]
) -> None:
    low = np.maximum(one.quad.min(0), 0).astype(int)
    high = np.minimum(one.quad.max(0) + 1, canvas.shape[1::-1]).astype(int)
    if (high <= low).any():
        return
    strip = Image.new("L", (int(font.getlength(one.text)) + 4, 48))
    ImageDraw.Draw(strip).text((2, 37), one.text, 255, font, "ls")
    across, down = (max(round(np.linalg.norm(one.quad[n] - one.quad[0])), 2) for n in (1, 3))
    strip = strip.resize((across, down), Image.Resampling.LANCZOS)
    flat = np.array([[0, 0], [across, 0], [across, down], [0, down]], np.float32)
    matrix = cv2.getPerspectiveTransform(flat, (one.quad - low).astype(np.float32))
    cover = cv2.warpPerspective(np.asarray(strip), matrix, tuple(high - low))[..., None] / 255
    patch = canvas[low[1] : high[1], low[0] : high[0]]
    patch += (np.array(ink) - patch) * cover
