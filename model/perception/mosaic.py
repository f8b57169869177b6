"""Joins close views of the parts of a page into one picture, which is then read as a whole.

No line can be lost or said twice, as each place on the page is taken from just one view.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np

from model.core.pictures import shrink
from model.core.scene import SIDES, Pixels, Side

MATCHING_SIDE, SEAM_SIDE, LARGEST = 1280, 900, 5000
MOST_PARTS, FEATURES, FEWEST_MATCHES = 24, 4000, 25
ALIKE, TALLEST_LETTER = 0.7, 40
NEW = 0.06
"""A view is kept if this share of it is new."""
PAPER, INK = 0.8, 45
"""Paper has this share of the usual brightness under print, and ink is so many levels darker."""
MARGIN = 0.03
"""Of a view's width. Paper that is blank so far in from its side has no print beyond it."""


class _Part(NamedTuple):
    image: Pixels
    points: np.ndarray
    features: np.ndarray
    place: np.ndarray
    """From its pixels to those of the first part."""

    @property
    def corners(self) -> np.ndarray:
        own = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * self.image.shape[1::-1]
        return cv2.perspectiveTransform(own[None], self.place)[0].astype(np.float32)


class Mosaic:
    """Views are given the right way up."""

    def __init__(self) -> None:
        self._parts: list[_Part] = []

    def __len__(self) -> int:
        return len(self._parts)

    def add(self, image: Pixels) -> bool:
        """False if it shares too little print with the others for its place to be found."""
        small = cv2.cvtColor(shrink(image, MATCHING_SIDE), cv2.COLOR_RGB2GRAY)
        found, features = cv2.SIFT.create(FEATURES).detectAndCompute(small, None)
        if len(found) < FEWEST_MATCHES:
            return False
        points = np.array([one.pt for one in found], np.float32) * len(image) / len(small)
        part = _Part(image, points, features, np.eye(3))
        if not self._parts:
            self._parts = [part]
            return True
        places = (_place(part, other) for other in reversed(self._parts))
        if (place := next((one for one in places if one is not None), None)) is None:
            return False
        before, part = self.unseen(), part._replace(place=place)
        is_new = self._new_share(part) > NEW and len(self._parts) < MOST_PARTS
        self._parts.append(part)
        if not is_new and len(self.unseen()) >= len(before):
            self._parts.pop()
        return True

    def unseen(self) -> list[Side]:
        """The sides on which the page may go on, from the top."""
        if not self._parts:
            return []
        views, masks = self._warped(SEAM_SIDE)
        seen, grey = np.max(masks, axis=0) > 0, np.zeros(masks[0].shape, np.uint8)
        for view, mask in zip(views, masks, strict=True):
            grey[mask > 0] = view[..., 1][mask > 0]
        bare = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
        ink = (bare.astype(int) - grey > INK) & seen
        _, marks, sizes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
        ink &= sizes[marks, cv2.CC_STAT_HEIGHT] < TALLEST_LETTER  # the paper's edge is no print
        paper = (bare > PAPER * np.median(bare[ink])) & seen if ink.any() else seen
        parts = cv2.connectedComponents(paper.astype(np.uint8))[1]
        page = parts == np.bincount(parts[ink & paper], minlength=2).argmax()
        reach = round(MARGIN * np.ptp(np.flatnonzero(masks[0].any(axis=0))))
        runs_out = {
            side: _at_the_rim(page, seen, side, 3).sum() > 0.2 * page.any(axis=0).sum()
            if side in ("above", "below")
            else _at_the_rim(page & ink, seen, side, reach).any(axis=1).sum() > reach
            for side in SIDES
        }
        return [side for side in ("above", "start", "end", "below") if runs_out[side]]

    def picture(self) -> Pixels:
        """Seams run where two views agree, which is mostly between the lines."""
        views, masks = self._warped(LARGEST)
        small: Any = [shrink(view, SEAM_SIDE).astype(np.float32) for view in views]
        size = small[0].shape[1::-1]
        seams: Any = [cv2.UMat(cv2.resize(x, size, interpolation=cv2.INTER_NEAREST)) for x in masks]
        seams = cv2.detail.GraphCutSeamFinder("COST_COLOR").find(
            small, [(0, 0)] * len(small), seams
        )
        whole = np.empty_like(views[0])
        whole[:] = np.median(views[0][masks[0] > 0][::97], axis=0)
        owned = [cv2.resize(x.get(), whole.shape[1::-1]) > 127 for x in seams]
        for own in ([mask > 0 for mask in masks], owned):
            for view, mask, chosen in zip(views, masks, own, strict=True):
                np.copyto(whole, view, where=(chosen & (mask > 0))[..., None])
        return whole

    def _new_share(self, part: _Part) -> float:
        side = np.linspace(0.02, 0.98, 25)
        grid = np.stack(np.meshgrid(side, side), 2).reshape(1, -1, 2) * part.image.shape[1::-1]
        outlines, points = (
            [x.corners for x in self._parts],
            cv2.perspectiveTransform(grid, part.place),
        )
        known = [
            any(cv2.pointPolygonTest(x, tuple(p), False) > 0 for x in outlines) for p in points[0]
        ]
        return 1 - float(np.mean(known))

    def _warped(self, longest: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Each part and its mask on one canvas, as bright as the first, as fine as the closest."""
        corners = np.concatenate([part.corners for part in self._parts])
        closest = max(
            np.sqrt(x.image[..., 0].size / cv2.contourArea(x.corners)) for x in self._parts
        )
        scale = min(longest / np.ptp(corners, axis=0).max(), closest)
        size = np.ceil(np.ptp(corners, axis=0) * scale).astype(int).tolist()
        canvas = np.diag([scale, scale, 1.0])
        canvas[:2, 2] = -corners.min(0) * scale
        views, masks = [], []
        for part in self._parts:
            gain = _paper_level(self._parts[0].image) / _paper_level(part.image)
            image, move = cv2.convertScaleAbs(part.image, alpha=gain), canvas @ part.place
            inside = np.pad(np.full(np.subtract(image.shape[:2], 4), 255, np.uint8), 2)
            views.append(cv2.warpPerspective(image, move, size, flags=cv2.INTER_CUBIC))
            masks.append(cv2.warpPerspective(inside, move, size, flags=cv2.INTER_NEAREST))
        return views, masks


def _paper_level(image: Pixels) -> float:
    return max(float(np.percentile(image[::9, ::9], 80)), 1)


def _place(part: _Part, other: _Part) -> np.ndarray | None:
    """The same words stand in many places on a page, so most of the matches must agree."""
    pairs = cv2.BFMatcher().knnMatch(part.features, other.features, 2)
    matches = [a for a, b in pairs if a.distance < 0.7 * b.distance]
    if len(matches) < FEWEST_MATCHES:
        return None
    own, theirs = (
        part.points[[x.queryIdx for x in matches]],
        other.points[[x.trainIdx for x in matches]],
    )
    slack = 3 * max(other.image.shape) / MATCHING_SIDE
    turn, fitting = cv2.estimateAffine2D(own, theirs, ransacReprojThreshold=slack)
    if turn is None or fitting.sum() < FEWEST_MATCHES or not 0.2 < np.linalg.det(turn[:, :2]) < 5:
        return None
    move = np.vstack([turn, (0, 0, 1)])
    if np.ptp(own[fitting.ravel() > 0], axis=0).min() < 0.15 * min(part.image.shape[:2]):
        # A strip of a line or two cannot show how the page leans.
        move[:2] = cv2.estimateAffinePartial2D(own, theirs, ransacReprojThreshold=slack)[0]
    return other.place @ move if _overlaps_truly(part, other, move) else None


def _overlaps_truly(part: _Part, other: _Part, move: np.ndarray) -> bool:
    """All the print that the two would share must look alike, and not just one repeated phrase."""
    size = other.image.shape[1::-1]
    shared = cv2.warpPerspective(np.ones(part.image.shape[:2], np.uint8), move, size)
    greys = cv2.warpPerspective(part.image[..., 1], move, size), other.image[..., 1]
    blur, room = max(size) / 500, np.ones((max(size) // 40,) * 2, np.uint8)
    for grey, image in zip(greys, (part.image, other.image), strict=True):
        shared[cv2.morphologyEx(grey, cv2.MORPH_CLOSE, room) < PAPER * _paper_level(image)] = 0
    on_paper = cv2.erode(shared, room) > 0
    a, b = (
        (cv2.GaussianBlur(x, (0, 0), blur) - cv2.GaussianBlur(x, (0, 0), 3 * blur))[on_paper]
        for x in (grey.astype(np.float32) for grey in greys)
    )
    return bool(a @ b > ALIKE * np.linalg.norm(a) * np.linalg.norm(b))


def _at_the_rim(mask: np.ndarray, seen: np.ndarray, side: Side, reach: int) -> np.ndarray:
    """The part of the mask that has unseen ground within reach, on that side of it."""
    across, down = {"start": (1, 0), "end": (-1, 0), "above": (0, 1), "below": (0, -1)}[side]
    beyond = np.roll(np.pad(seen, reach), (down * reach, across * reach), (0, 1))
    return mask & ~beyond[reach:-reach, reach:-reach]
