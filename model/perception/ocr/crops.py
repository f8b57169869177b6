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
