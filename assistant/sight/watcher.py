"""Watches the camera: reports faults and new views, and offers the sharpest recent frame."""

import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from assistant.messages import CameraState, Event
from assistant.sight.camera import Camera
from assistant.sight.views import ViewTracker, thumbnail
from model.perception.quality import sharpness
from model.scene import Pixels

INTERVAL = 0.12
RECENT = 4


class Watcher:
    def __init__(self, camera: Camera, post: Callable[[Event], None]) -> None:
        self._camera, self._post = camera, post
        self._tracker = ViewTracker()
        self._recent: deque[tuple[float, Pixels]] = deque(maxlen=RECENT)
        self._closed = threading.Event()

    @property
    def steady(self) -> bool:
        return self._tracker.steady

    def newest(self) -> Pixels | None:
        frame = self._camera.newest()
        return None if frame is None else _rgb(frame)

    def sharpest(self) -> Pixels | None:
        """From the last half second, and never from before the view last moved."""
        newest = self._camera.newest()
        if newest is None:
            return None
        since = self._tracker.still_since
        frames = [newest, *(frame for at, frame in reversed(self._recent.copy()) if at >= since)]
        scores = [sharpness(frame) for frame in frames]
        return _rgb(frames[int(np.argmax(scores))] if max(scores) > 1.1 * scores[0] else newest)

    def run(self) -> None:
        fault = ""
        while not self._closed.wait(INTERVAL):
            if (current := self._camera.fault) != fault:
                fault, self._tracker = current, ViewTracker()
                self._post(CameraState(fault))
            if (frame := self._camera.newest()) is not None:
                now = time.monotonic()
                self._recent.append((now, frame))
                if event := self._tracker.feed(thumbnail(frame), now):
                    self._post(event)

    def close(self) -> None:
        self._closed.set()
        self._camera.close()


def _rgb(frame: Pixels) -> Pixels:
    return np.ascontiguousarray(frame[..., ::-1])
