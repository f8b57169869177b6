"""Parts the thing that is held up from what is behind it, and measures how it looks."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from model.core.pictures import standardised
from model.core.scene import Box, Pixels
from model.runtime.int8.store import converted, session

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

GRID, FINE = 20, 120
"""Patches along each side of the picture, and the points along it at which colour is taken."""
CORE, RIM = 0.4, 0.1
"""As shares of the best patch's score: surely a part of the thing, and perhaps one."""
HUES, GREY = 24, 12
"""A colour with less chroma than the second figure has no hue."""
_DOWN, _ACROSS = np.mgrid[-1 : 1 : GRID * 1j, -1 : 1 : GRID * 1j].reshape(2, -1)


class Held(NamedTuple):
    outline: np.ndarray
    """Convex, in fractions of the picture."""
    features: np.ndarray
    """A unit vector, which tells a mug from a carton, but seldom one carton from another."""
    colours: np.ndarray
    """A unit vector of how much it has of each. No picture can be made from either."""

    def bears(self, box: Box) -> bool:
        return cv2.pointPolygonTest(self.outline, box.centre, True) > -0.5 / GRID


class Matcher:
    """DINOv2, in 8-bit integers on the CPU."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())

        def convert(weights: "Weights", at: Path) -> None:
            from model.runtime.int8 import dino

            dino.convert(weights, config, at / "patches.onnx", GRID)

        self._session = converted(folder, convert, lambda at: session(at / "patches.onnx"))
        self._side = GRID * config["patch_size"]

    def patches(self, image: Pixels) -> np.ndarray:
        """(GRID * GRID, width), row by row."""
        size = self._side, self._side
        square = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
        return np.asarray(self._session.run(None, {"x": standardised(square)})[0][0, 1:])

    def held(self, image: Pixels, around: tuple[float, float] = (0.5, 0.5)) -> Held:
        """The thing that is `around` this place, in fractions of the picture."""
        patches = self.patches(image)
        distances = np.hypot(_ACROSS - (2 * around[0] - 1), _DOWN - (2 * around[1] - 1))
        scores = _standing_out(patches, distances)
        core = _best_part(scores > CORE, scores * _near(distances, 0.5))
        cells = np.argwhere(core.reshape(GRID, GRID))[:, ::-1]
        corners = (cells[:, None] + [(0.3, 0.3), (0.3, 0.7), (0.7, 0.7), (0.7, 0.3)]) / GRID
        outline = cv2.convexHull(corners.reshape(-1, 2).astype(np.float32))[:, 0]
        pixels = cv2.resize(image, (FINE, FINE), interpolation=cv2.INTER_AREA)
        colours = _colours(pixels[_cut_out(pixels, outline, scores)])
        return Held(outline, _unit(_unit(patches[core]).mean(axis=0)), colours)

    def place_most_like(self, image: Pixels, features: list[float]) -> Box:
        """Where a thing with these features would be, if it is there at all."""
        patches = _unit(self.patches(image))
        likeness = (patches - patches.mean(axis=0)) @ (features - patches.mean(axis=0))
        high = likeness >= min(likeness.max(), CORE * likeness.max())
        best = _best_part(high, likeness == likeness.max())
        cells = np.argwhere(best.reshape(GRID, GRID))[:, ::-1]
        return Box(*(np.hstack([cells.min(axis=0), cells.max(axis=0) + 1]) / GRID).tolist())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def _near(distances: np.ndarray, reach: float) -> np.ndarray:
    return np.asarray(np.exp(-((distances / reach) ** 2) / 2))


def _standing_out(patches: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """For each patch, how much more it is like the thing than like the rest. The best has 1.

    The first guess is that the thing is near the given place, and the rest at the picture's rim.
    """
    centred = _unit(patches - patches.mean(axis=0))
    thing, rest = _near(distances, 0.3), np.maximum(abs(_ACROSS), abs(_DOWN)) > 0.88
    for _ in range(3):
        scores = centred @ (centred.T @ (thing / thing.sum() - rest / max(rest.sum(), 1)))
        thing, rest = (scores >= 0.45 * scores.max()) * _near(distances, 0.6), scores < 0
    return np.asarray(scores / scores.max() if scores.max() > 0 else np.ones(len(scores)))


def _best_part(chosen: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """Of the chosen patches, the group that touch each other and have the most merit."""
    mask = chosen.reshape(GRID, GRID).astype(np.uint8)
    parts = cv2.connectedComponents(mask, connectivity=4)[1].ravel()
    return np.asarray(parts == 1 + np.bincount(parts, merit)[1:].argmax())


def _cut_out(pixels: np.ndarray, outline: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Where the thing is. Colour settles its edge, as the patches there hold background too."""
    inside = np.zeros((FINE, FINE), np.uint8)
    cv2.fillConvexPoly(inside, (outline * FINE).astype(np.int32), (1,))
    near = cv2.dilate(inside, np.ones((FINE // GRID + 1,) * 2, np.uint8)) > 0
    likely = (inside > 0) & (cv2.resize(scores.reshape(GRID, GRID), (FINE, FINE)) > RIM)
    if near.all() or not likely.any():
        return inside > 0
    marks = np.select([likely, near], [cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD).astype(np.uint8)
    cv2.setRNGSeed(0)
    ground, thing = np.zeros((2, 1, 65))
    cv2.grabCut(pixels, marks, (0, 0, 0, 0), ground, thing, 2, cv2.GC_INIT_WITH_MASK)
    own = marks == cv2.GC_PR_FGD
    return np.asarray(own if own.sum() > 0.1 * likely.sum() else likely)


def _colours(pixels: np.ndarray) -> np.ndarray:
    """Its colours by their area, and then its hues by their strength, so a small patch counts.

    The brightness of the light is evened out, and as much of its tint as a lamp can have.
    """
    levels = pixels / max(np.percentile(pixels.max(axis=1), 95), 1)
    lightest = levels[levels.mean(axis=1) >= np.percentile(levels.mean(axis=1), 75)].mean(axis=0)
    levels /= (lightest / max(lightest.mean(), 1e-3)).clip(0.85, 1.15)
    (lab,) = cv2.cvtColor(levels.clip(0, 1)[None].astype(np.float32), cv2.COLOR_RGB2LAB)
    chroma, hue = np.hypot(lab[:, 1], lab[:, 2]), np.arctan2(lab[:, 2], lab[:, 1])
    lights, tints = np.linspace(17, 83, 3), np.linspace(-70, 70, 13)
    axes = zip(lab.T, (lights, tints, tints), (25, 8, 8), strict=True)
    shares = [_near(values[:, None] - centres, reach) for values, centres, reach in axes]
    areas = np.einsum("nl,na,nb->lab", *shares).ravel()
    turns = np.angle(np.exp(1j * (hue[:, None] - np.arange(HUES) * 2 * np.pi / HUES)))
    hues = (chroma - GREY).clip(0, 25) @ _near(turns, 0.22) + len(lab) / 500
    return _unit(np.hstack([_unit(np.sqrt(areas)), _unit(np.sqrt(hues))]))
