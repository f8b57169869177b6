"""Relative depth. Everywhere in the project, 0 is the nearest point and 255 the farthest."""

from pathlib import Path

import numpy as np

from model.core.errors import CancelCheck
from model.core.scene import Box, Pixels
from model.perception.seeing import Notify, as_input, opened


class DepthEstimator:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._run = opened("depth", folder, device, notify)

    def estimate(self, image: Pixels, check: CancelCheck) -> np.ndarray:
        """The picture is made square, as the network is converted for one size."""
        facts = self._run.facts
        size = facts["side"], facts["side"]
        (predicted,) = self._run("estimate", as_input(self._run, image, size), check=check)
        return to_depth_map(predicted[0], facts["inverse"])


def to_depth_map(predicted: np.ndarray, inverse: bool) -> np.ndarray:
    """Relative models such as Depth Anything give inverse depth, where larger is nearer."""
    far = np.nan_to_num(-predicted if inverse else predicted)
    return np.round(255 * (far - far.min()) / max(float(np.ptp(far)), 1e-12)).astype(np.uint8)


def depth_of(box: Box, depth_map: np.ndarray) -> int:
    """The commonest value inside the box, as in DEVICE."""
    return int(np.bincount(box.cut(depth_map).ravel()).argmax())
