"""Keeps the engine's work on the newest picture.

The lines that were read to find the orientation are then not read again, a closer look adds to the
first, and a reading that was cancelled goes on from where it stopped.
"""

from model.core.scene import Pixels
from model.core.timing import stage
from model.perception.ocr.engines import MIN_DETECTION_SIDE, Detection, Engine, Reading

Key = tuple[tuple[int, ...], int]


def _key(pixels: Pixels) -> Key:
    return pixels.shape, hash(pixels.tobytes())


class RememberingEngine:
    def __init__(self, engine: Engine, picture: Pixels) -> None:
        self.engine, self.picture = engine, picture
        self._detections: dict[tuple[Key, int], Detection] = {}
        self._readings: dict[Key, Reading] = {}

    def detect(self, image: Pixels, least_side: int = MIN_DETECTION_SIDE) -> Detection:
        if (key := (_key(image), least_side)) not in self._detections:
            with stage("text finding"):
                self._detections[key] = self.engine.detect(image, least_side)
        return self._detections[key]

    def recognise(self, crop: Pixels) -> Reading:
        if (key := _key(crop)) not in self._readings:
            with stage("text reading"):
                self._readings[key] = self.engine.recognise(crop)
        return self._readings[key]
