"""Print that bends, as on a bottle, a bag or a lid. The detector drops it, or boxes it badly."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.polynomial import Polynomial

from model.core.scene import Pixels
from model.perception.ocr.crops import LINE_HEIGHT

CORE, SHORTEST, BOXED = 0.3, 50, 0.76
"""On the detector's map, a line's core has this chance, and is so many points long. It is
straight if it fills the third figure's share of its rectangle."""
GROWTH = 1.6
"""The detector was taught to mark only a line's core. It is grown back by this ratio."""
RAGGED = 1.55
"""A core that strays so many times its thickness from its own curve is several lines."""


class Strip(NamedTuple):
    crop: Pixels
    quad: np.ndarray
    """A straight line of the same height, for the layout."""


def bent_cores(chances: np.ndarray) -> Iterator[np.ndarray]:
    """The points of each long run of print that does not fill its own rectangle."""
    mask = cv2.dilate((chances > CORE).astype(np.uint8), np.ones((2, 2), np.uint8))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask)
    for number, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
        if max(width, height) > SHORTEST:
            own = np.argwhere(parts[y : y + height, x : x + width] == number)
            points = (own[:, ::-1] + (x, y)).astype(np.float32)
            if area < BOXED * np.prod(np.add(cv2.minAreaRect(points)[1], 1)):
                yield points


def straightened(image: Pixels, core: np.ndarray) -> Iterator[Strip]:
    """In each way that fits. The `core` is in pixels of the picture."""
    yield from filter(None, (_along_its_middle(image, core), _round_an_arc(image, core)))


def _along_its_middle(image: Pixels, core: np.ndarray) -> Strip | None:
    """For upright letters on a wavy line, as a bottle's side has."""
    centre = core.mean(axis=0)
    along = np.linalg.eigh(np.cov(core.T))[1][:, 1]
    along = along if along[0] > 0 else -along
    down = np.array([-along[1], along[0]])
    x, y = (core - centre) @ along, (core - centre) @ down
    middle, length = Polynomial.fit(x, y, 3), np.ptp(x)
    stray = np.abs(y - middle(x))
    thickness = 4 * stray.mean()
    if 2 * np.percentile(stray, 97) > RAGGED * thickness or length < 4 * thickness:
        return None
    room = GROWTH * thickness * length / (2 * (thickness + length))
    half, start, end = thickness / 2 + room + 0.5, x.min() - room, x.max() + room
    xs = np.linspace(start, end, round((end - start) * LINE_HEIGHT / (2 * half)))
    ys = middle(xs.clip(x.min(), x.max())) + np.linspace(-half, half, LINE_HEIGHT)[:, None]
    grid = (centre + xs[:, None] * along + ys[..., None] * down).astype(np.float32)
    crop = cv2.remap(image, grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    corners = np.array([(start, -half), (end, -half), (end, half), (start, half)])
    return Strip(np.asarray(crop, np.uint8), (centre + corners @ [along, down]).astype(np.float32))


def _letters_in(image: Pixels, core: np.ndarray) -> tuple[np.ndarray, float]:
    """The centres of the specks of ink that a core touches, and their usual size."""
    x, y, width, height = cv2.boundingRect(core.astype(np.float32))
    room = max(width, height) // 12
    corner = np.maximum((x - room, y - room), 0)
    patch = image[corner[1] : y + height + room, corner[0] : x + width + room]
    inside = np.zeros(patch.shape[:2], np.uint8)
    inside[*(core - corner).astype(int).clip(0, np.subtract(inside.shape[::-1], 1)).T[::-1]] = 1
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    ink = grey > cv2.threshold(grey[inside > 0], 0, 1, cv2.THRESH_OTSU)[0]
    _, parts, stats, centres = cv2.connectedComponentsWithStats(
        (ink ^ (ink[inside > 0].mean() > 0.5)).astype(np.uint8)
    )
    found = np.setdiff1d(parts[inside > 0], [0])
    sizes = stats[found, 2:4].max(1)
    usual = float(np.median(sizes)) if len(found) else 0.0
    return centres[found[(sizes > 0.5 * usual) & (sizes < 2.5 * usual)]] + corner, usual


def _round_an_arc(image: Pixels, core: np.ndarray) -> Strip | None:
    """For letters that turn with their line, as on a lid. The quad is that of its middle."""
    points, size = _letters_in(image, core)
    if len(points) < 5 or size < 8:
        return None
    terms = np.column_stack([2 * points, np.ones(len(points))])
    centre = np.linalg.lstsq(terms, (points**2).sum(1), rcond=None)[0][:2]
    radii, towards = np.linalg.norm(points - centre, axis=1), points.mean(0) - centre
    middle = np.arctan2(towards[1], towards[0])
    turns = (np.arctan2(*(points - centre).T[::-1]) - middle + np.pi) % (2 * np.pi) - np.pi
    radius, half = np.median(radii), 0.8 * size
    bow = radius * (1 - np.cos(min(np.ptp(turns), np.pi) / 2))
    if radii.std() > 0.25 * size or bow < 0.4 * size or radius < 2 * size:
        return None
    start, end = turns.min() - size / radius, turns.max() + size / radius
    width = round(LINE_HEIGHT * radius * (end - start) / (2 * half))
    # Over the centre, print runs clockwise with its top outwards. Under it, the other way.
    step = 1 if towards[1] < 0 else -1
    angles = middle + np.linspace(start, end, width)[::step]
    rings = radius + np.linspace(half, -half, LINE_HEIGHT)[::step, None]
    grid = np.stack([rings * np.cos(angles), rings * np.sin(angles)], 2) + centre
    strip = cv2.remap(image, grid.astype(np.float32), None, cv2.INTER_LINEAR)
    left, right = width // 4, width - 1 - width // 4
    quad = grid[[0, 0, -1, -1], [left, right, right, left]]
    return Strip(np.asarray(strip, np.uint8), quad.astype(np.float32))
