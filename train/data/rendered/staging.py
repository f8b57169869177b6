"""Places a thing in the camera's frame, at a slant, often with others behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from train.data.rendered import inventing, notices, packs, paperwork
from train.data.rendered.sheet import Sheet

Kinds = dict[Callable[[Random], Sheet], float]

KINDS: Kinds = {
    packs.medicine: 3,
    packs.prescription: 2,
    packs.food_front: 3,
    packs.food_back: 2.5,
    packs.appliance_label: 1.5,
    paperwork.receipt: 3,
    paperwork.bill: 2,
    paperwork.mail: 1.5,
    paperwork.ticket: 1.5,
    paperwork.card: 1.5,
    paperwork.book: 1.5,
    notices.sign: 1,
    notices.price_tag: 1.2,
    notices.screen: 1,
    notices.display: 0.8,
    notices.stray_text: 2,
}
"""What training sees, and how often."""
UNSEEN_KINDS: Kinds = {notices.appointment: 1, notices.voucher: 1, notices.parcel: 1}
_BEHIND = (packs.food_front, notices.price_tag, notices.stray_text, paperwork.book)


@dataclass(frozen=True)
class Print:
    text: str
    quad: np.ndarray
    """(4, 2) pixels, clockwise from the top left."""
    bold: bool


@dataclass(frozen=True)
class Surface:
    name: str
    quad: np.ndarray
    depth: int
    prints: tuple[Print, ...]


@dataclass(frozen=True)
class Stage:
    size: tuple[int, int]
    """Width and height in pixels."""
    surfaces: tuple[Surface, ...]
    """From the farthest to the nearest, which is the one that questions are about."""
    facts: dict[str, tuple[str, ...]]
    doubtful: frozenset[str]


def stage(rng: Random, kinds: Kinds = KINDS, small_print: int = 0) -> Stage:
    """`small_print` is how many more sentences, which answer nothing, go at the foot."""
    sheet = rng.choices(list(kinds), list(kinds.values()))[0](rng)
    for _ in range(small_print):
        sheet.text(inventing.prose(rng, rng.randint(3, 14)), size=rng.uniform(0.7, 1))
    tall = sheet.height > sheet.width * rng.uniform(0.7, 1.3)
    size = (720, 960) if tall else (960, 720)
    cluttered = rng.random() < 0.3 and len(sheet.runs) < 16
    fill = rng.uniform(0.45, 0.75) if cluttered else rng.uniform(0.65, 0.98)
    near = rng.randint(0, 90)
    surfaces = [place(rng, sheet, size, fill, (rng.gauss(0.5, 0.03), rng.gauss(0.5, 0.03)), near)]
    doubtful = set(sheet.doubtful)
    for side in rng.sample((0.12, 0.88), rng.randint(1, 2)) if cluttered else ():
        other, centre = rng.choice(_BEHIND)(rng), (side, rng.uniform(0.1, 0.9))
        depth = rng.randint(near + 40, 255)
        surfaces.insert(0, place(rng, other, size, fill * rng.uniform(0.35, 0.6), centre, depth))
        doubtful |= set(other.facts)
    return Stage(size, tuple(surfaces), sheet.facts, frozenset(doubtful))


def _corners(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


def place(
    rng: Random,
    sheet: Sheet,
    size: tuple[int, int],
    fill: float,
    centre: tuple[float, float],
    depth: int,
) -> Surface:
    margin = rng.uniform(0.8, 2.5)
    flat = _corners(-margin, -margin, sheet.width + margin, sheet.height + margin)
    extent = flat[2] - flat[0]
    angle = rng.gauss(0, 0.06)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    slant = np.array([[rng.gauss(0, 0.015) for _ in "xy"] for _ in range(4)]) * extent
    outline = (flat - flat.mean(0) + slant) @ turn * fill * min(size / extent)
    outline = (outline + np.multiply(centre, size)).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(flat, outline)
    prints = []
    for run in sheet.runs:
        box = _corners(run.left, run.top, run.left + run.width, run.top + run.height)
        prints.append(Print(run.text, cv2.perspectiveTransform(box[None], matrix)[0], run.bold))
    return Surface(sheet.name, outline, depth, tuple(prints))


def visible(scene: Stage) -> list[tuple[Print, Surface]]:
    """The print whose middle is in the frame, and not behind the nearest surface."""
    front = scene.surfaces[-1]
    found = []
    for surface in scene.surfaces:
        for one in surface.prints:
            x, y = map(float, one.quad.mean(0))
            hidden = surface is not front and cv2.pointPolygonTest(front.quad, (x, y), False) > 0
            if 0 < x < scene.size[0] and 0 < y < scene.size[1] and not hidden:
                found.append((one, surface))
    return found
