"""Relative depth. Everywhere in the project, 0 is the nearest point and 255 the farthest."""

from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoImageProcessor, AutoModelForDepthEstimation

from model.core.errors import CancelCheck
from model.core.scene import Box, Pixels
from model.runtime.devices import DeviceNetwork, Notify, uploaded


class DepthEstimator:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        self._processor: Any = AutoImageProcessor.from_pretrained(folder, local_files_only=True)
        network = AutoModelForDepthEstimation.from_pretrained(folder, local_files_only=True)
        self._inverse = getattr(network.config, "depth_estimation_type", "relative") == "relative"
        self._placed = DeviceNetwork(network, device, notify)

    def estimate(self, image: Pixels, check: CancelCheck) -> np.ndarray:
        return self._placed.run(lambda: self._estimate(image), check)

    def _estimate(self, image: Pixels) -> np.ndarray:
        picture = uploaded(image, self._placed.device, 1024)
        inputs = self._processor(images=picture, return_tensors="pt")
        output = self._placed.network(**self._placed.put_all(inputs))
        return to_depth_map(output.predicted_depth[0].float().cpu().numpy(), self._inverse)


def to_depth_map(predicted: np.ndarray, inverse: bool) -> np.ndarray:
    """Relative models such as Depth Anything give inverse depth, where larger is nearer."""
    far = np.nan_to_num(-predicted if inverse else predicted)
    return np.round(255 * (far - far.min()) / max(float(np.ptp(far)), 1e-12)).astype(np.uint8)


def depth_of(box: Box, depth_map: np.ndarray) -> int:
    """The commonest value inside the box, as in DEVICE."""
    return int(np.bincount(box.cut(depth_map).ravel()).argmax())
