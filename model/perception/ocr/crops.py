"""Cuts a run of print out of a picture, as the straight strip that a recogniser wants."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np

from model.core.pictures import shrink
from model.core.scene import Box, Pixels

LINE_HEIGHT = 48


def size_of(quad: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(quad[1] - quad[0])), float(np.linalg.norm(quad[3] - quad[0]))


def quad_of(box: Box) -> np.ndarray:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def levelling(quads: Sequence[np.ndarray]) -> np.ndarray:
    """The rotation that undoes the page's tilt: the median over its lines, weighted by length."""
    if not len(quads):
        return np.eye(2)
    edges = np.array([quad[1] - quad[0] for quad in quads])
    angles = np.arctan2(edges[:, 1], edges[:, 0])
    weights = np.linalg.norm(edges, axis=1) * (np.abs(angles) < np.pi / 3)
    order = np.argsort(angles)
    middle = np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)
    tilt = angles[order][middle] if weights.any() else 0.0
    return np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])


def is_tall(quad: np.ndarray) -> bool:
    width, height = size_of(quad)
    return height > 1.5 * width


def crop_of(image: Pixels, quad: np.ndarray) -> Pixels:
    """Straighten the quad, with its first edge along the top."""
    width, height = (max(round(side), 2) for side in size_of(quad))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(quad, np.float32), corners)
    crop = cv2.warpPerspective(
        image, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return shrink(np.asarray(crop, np.uint8), max(width, height) * 96 // min(width, height))


def shared_area(a: np.ndarray, b: np.ndarray) -> float:
    """As a share of the first quad's."""
    if (a.min(0) > b.max(0)).any() or (b.min(0) > a.max(0)).any():
        return 0.0
    a, b = (np.ascontiguousarray(quad, np.float32) for quad in (a, b))
    return float(cv2.intersectConvexConvex(a, b)[0] / max(cv2.contourArea(a), 1))


def ink_of(crop: Pixels) -> np.ndarray:
    """1 where the crop is unlike its own rim, and 0 elsewhere."""
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    return 1 - light if rim.mean() > 0.5 else light


def with_dots_joined(image: Pixels, reach: int, dark: bool) -> Pixels:
    """Dot-matrix print as strokes. `reach` is about the dots' pitch, in pixels."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach))
    thick = (cv2.erode if dark else cv2.dilate)(image, disc)
    return np.asarray(cv2.GaussianBlur(thick, (0, 0), reach / 3), np.uint8)


def closer_crops(image: Pixels, quad: np.ndarray) -> Iterator[Pixels]:
    """Small print often reads better when it is enlarged in one step, with room around it."""
    width, height = (
        max(side, 2) * LINE_HEIGHT / max(size_of(quad)[1], 2) for side in size_of(quad)
    )
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    for room in LINE_HEIGHT * np.array([(0.25, 0), (0.25, 0.1)], np.float32):
        matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(quad, np.float32), corners + room)
        size = (corners[2] + 2 * room).round().astype(int).tolist()
        crop = cv2.warpPerspective(
            image, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        yield np.asarray(crop, np.uint8)


def undotted(crop: Pixels) -> Pixels | None:
    """If its ink is many small specks, the crop with them joined."""
    ink = ink_of(crop)
    specks = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_HEIGHT]
    if np.sum(specks < 0.25 * len(crop)) < 4 * crop.shape[1] / len(crop):
        return None
    dark = crop[ink > 0].mean() < crop.mean()
    return with_dots_joined(crop, max(round(len(crop) / 16), 2), bool(dark))


def unstacked(crop: Pixels) -> Pixels | None:
    """Upright letters that stand one over another, set side by side."""
    ink, width = ink_of(crop), crop.shape[1]
    inked = ink[:, width // 8 : -width // 8].max(axis=1)
    runs = [list(rows) for on, rows in groupby(range(len(crop)), lambda y: inked[y]) if on]
    runs = [rows for rows in runs if len(rows) > 0.25 * width]
    if len(runs) < 3 or max(map(len, runs)) > 1.5 * min(map(len, runs)):
        return None
    size = width, round(1.25 * max(map(len, runs)))
    letters = [cv2.getRectSubPix(crop, size, (width / 2, float(np.mean(rows)))) for rows in runs]
    return np.hstack(letters).astype(np.uint8)


def _letters_in(image: Pixels, outline: np.ndarray) -> tuple[np.ndarray, float]:
    """The centres of the specks of ink in and around an outline, and their usual size."""
    x, y, width, height = cv2.boundingRect(outline.astype(np.float32))
    room = max(width, height) // 12
    corner = np.maximum((x - room, y - room), 0)
    patch = image[corner[1] : y + height + room, corner[0] : x + width + room]
    inside = np.zeros(patch.shape[:2], np.uint8)
    cv2.fillPoly(inside, [(outline - corner).astype(np.int32)], (1,))
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    ink = grey > cv2.threshold(grey[inside > 0], 0, 1, cv2.THRESH_OTSU)[0]
    _, parts, stats, centres = cv2.connectedComponentsWithStats(
        (ink ^ (ink[inside > 0].mean() > 0.5)).astype(np.uint8)
    )
    found = np.setdiff1d(parts[inside > 0], [0])
    sizes = stats[found, 2:4].max(1)
    usual = float(np.median(sizes)) if len(found) else 0.0
    return centres[found[(sizes > 0.5 * usual) & (sizes < 2.5 * usual)]] + corner, usual


def unbent(image: Pixels, outline: np.ndarray) -> tuple[Pixels, np.ndarray] | None:
    """Print that lies on an arc within an outline, as on a lid, and a quad for its middle."""
    points, size = _letters_in(image, outline)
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
    return np.asarray(strip, np.uint8), grid[[0, 0, -1, -1], [left, right, right, left]].astype(
        np.float32
    )
