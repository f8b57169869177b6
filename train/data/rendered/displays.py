"""Draws seven-segment displays, lit and unlit, over pieces of photos."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from model.core.scene import Pixels
from train.data.rendered.lines import SIZE, fonts_with

_SEGMENTS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split()
_VARIANTS = {6: "cdefg", 7: "abcf", 9: "abcfg"}
_ENDS = {"a": "0010", "b": "1011", "c": "1112", "d": "0212", "e": "0102", "f": "0001", "g": "0111"}
"""Each segment's two ends: across from 0 to 1, and down from 0 to 2."""
_LIGHTS = ((255, 40, 25), (60, 255, 80), (70, 220, 255), (70, 110, 255), (255, 170, 30), (250,) * 3)
_GLASS = ((160, 170, 150), (175, 175, 175), (120, 190, 240), (150, 220, 90), (240, 170, 60))
_LABELS = (
    "SYS DIA PULSE kg lb mmHg \u00b0C \u00b0F g % mg/dL kWh AM MEM ON/OFF TIMER Hill III".split()
)


class Digit(NamedTuple):
    value: int
    x: float
    y: float
    height: float
    point: bool
    colon: bool
    minus: bool


class Face:
    """One maker's digits. Lengths are in digit heights."""

    def __init__(self, rng: Random) -> None:
        self.width, self.stroke = rng.uniform(0.4, 0.64), rng.uniform(0.06, 0.18)
        self.gap, self.space = rng.uniform(0, 0.035), rng.uniform(0.08, 0.36)
        self.slant = rng.choice((0, rng.uniform(0.03, 0.2)))
        self.mitred, self.blunt = rng.random() < 0.45, rng.choice((0, 0, rng.random()))
        self.lit = [
            _VARIANTS.get(n, x) if rng.random() < 0.3 else x for n, x in enumerate(_SEGMENTS)
        ]

    def segment(self, name: str) -> np.ndarray:
        half, span = self.stroke / 2, (self.width - self.stroke, (1 - self.stroke) / 2)
        start, end = np.reshape(list(map(int, _ENDS[name])), (2, 2)) * span + half
        along = (end - start) / np.linalg.norm(end - start)
        start, end, side = start + along * self.gap, end - along * self.gap, along[::-1] * half
        inner = outer = along * half * (1 - self.blunt)
        if self.mitred and name != "g":
            side *= -1 if name in "bcd" else 1
            inner, outer = along * half, -along * half * 0.7
        corners = [start + inner + side, end - inner + side, end, end - outer - side]
        return np.array([*corners, start + outer - side, start])

    def dot(self, x: float, y: float) -> np.ndarray:
        side = max(self.stroke, 0.08) / 2
        return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side + (x, y)


def _row(
    rng: Random, face: Face, at: np.ndarray, height: float, view: np.ndarray, layers: np.ndarray
) -> list[Digit]:
    """Draws a number's lit segments in the first layer, and all its cells' in the second."""
    count, mark = rng.choice((1, 2, 2, 3, 3, 3, 4, 5)), rng.choice("   ...:")
    marked, signed = rng.randrange(max(count - 1, 1)), rng.random() < 0.18
    digits, left, shapes = [], 0.0, {name: face.segment(name) for name in _ENDS}

    def placed(points: np.ndarray, size: float) -> np.ndarray:
        x, y = points[:, 0] * size + left, 1 - (1 - points[:, 1]) * size
        return (np.stack([x + (1 - y) * face.slant, y], 1) * height + at) @ view[:, :2].T + view[
            :, 2
        ]

    def draw(points: np.ndarray, size: float, layer: int) -> None:
        corners = (placed(points, size) * 16).astype(np.int32)
        cv2.fillPoly(layers[layer], [corners], (rng.randint(200, 255),), cv2.LINE_AA, 4)

    for number in range(-1, count):
        small = number == count - 1 == marked + 1 and mark == "." and rng.random() < 0.25
        size = rng.uniform(0.6, 0.8) if small else 1
        value = rng.choice((*range(10), 0, 1, 1))
        for name in _ENDS if number >= 0 or face.space > 0.2 else "":
            draw(shapes[name], size, 1)
        for name in face.lit[value] if number >= 0 else "g" * signed:
            draw(shapes[name], size, 0)
        after = mark if number == marked < count - 1 else " "
        room = max(
            face.space, (face.stroke + 0.07) * (after != " ") * (1.6 if after == ":" else 0.8)
        )
        for y in {".": [1 - face.stroke / 2], ":": [0.3, 0.7], " ": []}[after]:
            draw(face.dot(face.width + room / 2, y), size, 0)
        if number >= 0:
            middle = face.width - face.stroke / 2 if value == 1 else face.width / 2
            x, y = placed(np.array([(middle, 0.5)]), size)[0]
            flags = after == ".", after == ":", signed and not number
            digits.append(Digit(value, x, y, height * size, *flags))
        left += face.width * size + room
    return digits


@cache
def _label(number: int) -> np.ndarray:
    """Ordinary print, figures included, which is no display's."""
    rng = Random(number)
    font, _ = rng.choice(fonts_with("\u00b0A1"))
    text = rng.choice(_LABELS) if rng.random() < 0.5 else f"{rng.uniform(0, 1200):.{number % 3}f}"
    strip = Image.new("L", (round(font.getlength(text)) + 4, SIZE + 8))
    ImageDraw.Draw(strip).text((2, 0), text, 255, font)
    return np.asarray(strip)


def _ground(rng: Random, photos: Sequence[Pixels], size: tuple[int, int]) -> np.ndarray:
    if not photos or rng.random() < 0.15:
        return np.full((*size[::-1], 3), [rng.uniform(0, 255) for _ in range(3)], np.float32)
    photo, zoom = rng.choice(photos), 2 ** rng.uniform(-1.2, 1)
    corner = [
        -rng.uniform(0, max(a * zoom - b, 0)) for a, b in zip(photo.shape[1::-1], size, strict=True)
    ]
    move = np.array([[zoom, 0, corner[0]], [0, zoom, corner[1]]])
    return cv2.warpAffine(photo, move, size, borderMode=cv2.BORDER_REFLECT).astype(np.float32)


def _blend(picture: np.ndarray, colour: np.ndarray, cover: np.ndarray) -> np.ndarray:
    return picture + (colour.astype(np.float32) - picture) * cover[..., None].astype(np.float32)


def _as_photographed(rng: Random, picture: np.ndarray) -> Pixels:
    noise, size = np.random.default_rng(rng.getrandbits(32)), picture.shape[1::-1]
    light = cv2.resize(noise.uniform(0.55, 1.15, (3, 4)).astype(np.float32), size)
    glare = cv2.resize(noise.random((4, 5), np.float32) ** 6 * rng.choice((0, 40, 130)), size)
    picture = picture * (light * rng.uniform(0.5, 1.1))[..., None] + glare[..., None]
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.3))
    picture += noise.standard_normal(picture.shape[:2], np.float32)[..., None] * rng.uniform(0, 5)
    return picture.clip(0, 255).astype(np.uint8)


def display(
    rng: Random, photos: Sequence[Pixels], size: tuple[int, int]
) -> tuple[Pixels, list[Digit]]:
    """A piece of a picture, and its digits. Some have none, and some have far larger ones."""
    picture, digits = _ground(rng, photos, size), list[Digit]()
    lit, dark, glass, words = layers = np.zeros((4, *size[::-1]), np.uint8)
    view = np.array(cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), rng.gauss(0, 5), 1), float)
    view[0, :2] *= rng.uniform(0.8, 1.15)
    ink = np.array([rng.choice((10, 245))] * 3)
    if rng.random() < 0.8:
        face, height = (
            Face(rng),
            2 ** (rng.uniform(4.2, 6) if rng.random() < 0.9 else rng.uniform(6.4, 7.6)),
        )
        at = np.array(
            [rng.uniform(-0.7 * height, size[0] / 3), rng.uniform(-0.2, 1.1) * (size[1] - height)]
        )
        apart = rng.uniform(1.1, 1.5)
        for tall in [
            height * rng.choice((1, 1, 0.6)) if n else height
            for n in range(rng.choice((1, 1, 2, 3)))
        ]:
            digits += _row(rng, face, at, tall, view, layers)
            at = at + np.array([rng.choice((0, 0, 0.7)) * height, tall * apart])
        reach = np.array([(x.x, x.y) for x in digits])
        room = height * np.array(
            [
                (-rng.uniform(1.3, 2.5), -rng.uniform(0.65, 1.3)),
                (rng.uniform(0.5, 2), rng.uniform(0.65, 1.3)),
            ]
        )
        corners = (np.array([reach.min(0), reach.max(0)]) + room).astype(int).tolist()
        cv2.rectangle(glass, corners[0], corners[1], (255,), -1)
        shining = rng.random() < 0.4
        colour = np.array(rng.choice(_LIGHTS if shining else _GLASS)) + [
            rng.gauss(0, 15) for _ in range(3)
        ]
        ground = colour * rng.uniform(0, 0.2) + rng.uniform(0, 70) if shining else colour
        ink = colour if shining else colour * rng.uniform(0.03, 0.65)
        picture = _blend(picture, ground, glass * np.float32(rng.uniform(0.85, 1) / 255))
        glow = cv2.GaussianBlur(
            np.roll(lit, 2 * (not shining), 0), (0, 0), height / (12 if shining else 30)
        )
        faint = dark * np.float32(rng.choice((0, 0, rng.uniform(0, 0.22)))) + glow * np.float32(
            rng.uniform(0, 0.9 if shining else 0.3)
        )
        picture = _blend(picture, ink, faint.clip(0, 255) / 255)
        picture = _blend(picture, ink + shining * rng.choice((0, 0, 130)), lit / np.float32(255))
    for _ in range(rng.randint(0, 3)):
        zoom = rng.uniform(0.25, 0.7 if digits else 1.8)
        move = np.array(
            [[zoom, 0, rng.uniform(-20, size[0])], [0, zoom, rng.uniform(-15, size[1] - 20)]]
        )
        label = np.asarray(cv2.warpAffine(_label(rng.randrange(1500)), move, size), np.uint8)
        if not cv2.bitwise_and(label, cv2.dilate(lit | dark, np.ones((5, 5)))).any():
            words |= label
    return _as_photographed(rng, _blend(picture, ink, words / np.float32(255))), digits
