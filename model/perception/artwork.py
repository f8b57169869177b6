"""Knows a pack's artwork again from another angle, by its keypoints and its colours."""

from typing import NamedTuple

import cv2
import numpy as np

from model.core.scene import Pixels

SIDE, POINTS, GRID = 480, 500, 24
LEAST_POINTS, LEAST_SPAN, MOST_TINT = 12, 0.4, 15
"""A maker's logo is on all its packs, so the points that agree must span much of the view."""


class Artwork(NamedTuple):
    """No picture can be made from this."""

    points: np.ndarray
    """(n, 2), in pixels of the reduced picture."""
    descriptors: np.ndarray
    """(n, 128) bytes, by SIFT."""
    tints: np.ndarray
    """(rows, columns, 2) bytes: the colour of each cell, without its lightness."""


def artwork_of(image: Pixels) -> Artwork:
    zoom = SIDE / max(image.shape[:2])
    height, width = (max(round(side * zoom), 16) for side in image.shape[:2])
    small = cv2.resize(
        image, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    )
    middle = np.zeros((height, width), np.uint8)
    middle[height // 12 : -height // 12, width // 6 : -width // 6] = 1
    found, descriptors = cv2.SIFT.create(POINTS).detectAndCompute(small, middle)
    cells = cv2.resize(
        small,
        (max(width * GRID // SIDE, 1), max(height * GRID // SIDE, 1)),
        interpolation=cv2.INTER_AREA,
    )
    return Artwork(
        np.array([one.pt for one in found], np.float32).reshape(-1, 2),
        np.array(descriptors if found else [], np.uint8).reshape(-1, 128),
        np.array(cv2.cvtColor(cells, cv2.COLOR_RGB2LAB)[..., 1:], np.uint8),
    )


def same_artwork(a: Artwork, b: Artwork) -> bool:
    if min(len(a.points), len(b.points)) < LEAST_POINTS:
        return False
    first, second = (
        np.sqrt(x.descriptors / np.maximum(x.descriptors.sum(1, keepdims=True), 1)) for x in (a, b)
    )
    gaps = np.sqrt(np.maximum(2 - 2 * first @ second.T, 0))
    nearest, two = gaps.argmin(1), np.sort(gaps, 1)[:, :2]
    clear = (two[:, 0] < 0.8 * two[:, 1]) & (gaps.argmin(0)[nearest] == np.arange(len(first)))
    if clear.sum() < LEAST_POINTS:
        return False
    move, fitting = cv2.findHomography(a.points[clear], b.points[nearest[clear]], cv2.RANSAC, 5)
    agreed = a.points[clear][fitting.ravel() > 0] if move is not None else a.points[:0]
    if len(agreed) < LEAST_POINTS or np.ptp(agreed, axis=0).max() < LEAST_SPAN * SIDE:
        return False
    (left, top), (right, bottom) = agreed.min(0), agreed.max(0)
    room = (bottom - top) / 4
    places = np.stack(
        np.meshgrid(np.linspace(left, right, 8), np.linspace(top - room, bottom + room, 12)), 2
    )
    change = _tints_at(a, places) - _tints_at(b, cv2.perspectiveTransform(places, move))
    change = change[np.isfinite(change).all(2)]
    # What the light does to every cell is no difference.
    return (
        len(change) > 20
        and np.percentile(np.linalg.norm(change - np.median(change, 0), axis=1), 90) < MOST_TINT
    )


def _tints_at(artwork: Artwork, places: np.ndarray) -> np.ndarray:
    """Not a number outside the picture."""
    cells = (places * GRID / SIDE - 0.5).astype(np.float32)
    return cv2.remap(
        artwork.tints.astype(np.float32),
        cells[..., 0],
        cells[..., 1],
        cv2.INTER_LINEAR,
        borderValue=(np.nan, np.nan),
    )
