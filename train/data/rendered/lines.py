"""Draws single lines of print as OCR's detector might cut them, in every font on this computer."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from model.perception.ocr.figures import HEIGHT, prepared

WIDTH, SIZE = 160, 40
DOTTED = 0.25
_NOT_LETTERS = ("Sym", "Siz", "NonUni", "D050000L", "Z003", "cm", "Display", "Last", "Hairline")


@cache
def fonts_with(needed: str) -> list[tuple[ImageFont.FreeTypeFont, frozenset[str]]]:
    """Each with all the characters that it has."""
    found = []
    for path in sorted({entry.fname for entry in font_manager.FontManager().ttflist}):
        known = frozenset(map(chr, FT2Font(path).get_charmap()))
        if known.issuperset(needed) and not any(x in Path(path).stem for x in _NOT_LETTERS):
            font = ImageFont.truetype(path, SIZE, layout_engine=ImageFont.Layout.BASIC)
            found.append((font, known))
    return found


def _dotted(rng: Random, strip: Image.Image) -> Image.Image:
    """As an inkjet stamps a date: a dot wherever a cell of a coarse grid has ink."""
    pitch, dotted = rng.uniform(2.6, 3.7), Image.new("L", strip.size)
    grid = strip.resize(
        (round(strip.width / pitch), round(strip.height / pitch)), Image.Resampling.BOX
    )
    pen, radius = ImageDraw.Draw(dotted), pitch * rng.uniform(0.35, 0.55)
    for row, column in np.argwhere(np.asarray(grid) > rng.uniform(75, 110)):
        x, y = (column + 0.5) * strip.width / grid.width, (row + 0.5) * strip.height / grid.height
        pen.circle((x + rng.gauss(0, 0.3), y + rng.gauss(0, 0.3)), radius, 255)
    return dotted


def drawn_line(rng: Random, font: ImageFont.FreeTypeFont, text: str) -> tuple[np.ndarray, str]:
    """A crop, and as much of the text as fits in it."""
    above, below = rng.uniform(0.72, 1.2) * SIZE, rng.uniform(0.08, 0.5) * SIZE
    squeeze, margin = rng.uniform(0.7, 1.25), rng.uniform(1, 14)
    room = WIDTH / HEIGHT * (above + below) / squeeze
    while font.getlength(text) > room - margin - 2:
        text = text[:-1]
    strip = Image.new("L", (round(room), round(above + below)))
    ImageDraw.Draw(strip).text((margin, above), text, 255, font, "ls")
    strip = _dotted(rng, strip) if rng.random() < DOTTED and text.isascii() else strip
    slope, lean = rng.gauss(0, 0.012), rng.gauss(0, 0.06)
    skew = np.array([[1, lean, -lean * above / 2], [slope, 1, -slope * room / 2]])
    ink = cv2.warpAffine(np.asarray(strip), skew, strip.size)
    for edge in (0, -3):  # what is left of the lines above and below
        if rng.random() < 0.2:
            ink[edge : edge + 3 or None] = np.roll(ink[int(above) - 8 : int(above) - 5], 30, 1)
    height = rng.randint(17, 48)
    small = cv2.resize(ink, (height * WIDTH // HEIGHT, height), interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small / np.float32(255), (0, 0), rng.uniform(0.005, 0.032) * height)
    noise = np.random.default_rng(rng.getrandbits(32))
    light = cv2.resize(noise.uniform(0.8, 1.05, (2, 3)), soft.shape[::-1])
    grey = (220 - soft ** rng.uniform(0.5, 1.6) * rng.uniform(70, 210)) * light
    grey = np.clip(grey + noise.normal(0, rng.uniform(0, 7), soft.shape), 0, 255).astype(np.uint8)
    _, saved = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 95)))
    crop = np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE), np.uint8)
    return prepared(crop), text
