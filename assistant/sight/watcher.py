"""Reports the camera's faults, new views and poor aim, and offers the sharpest recent frame."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import wait

import numpy as np

from assistant.core.messages import AimJudged, CameraState, Event, ViewLeft
from assistant.devices.camera import Camera
from assistant.devices.camera_sources import DECODE_EVERY, Device, Still
from assistant.sight.views import ViewTracker, miniature, thumbnail
from model.core.errors import CancelCheck
from model.core.scene import Pixels
from model.perception.aiming import LIGHT, picture_problem
from model.perception.quality import sharpness

INTERVAL, DOZING_INTERVAL = 0.12, 0.45
RECENT = 4
REMEMBERED = 500
"""Miniatures of the last minute, so that a scan can tell what went by while the worker was busy."""
AIMING_AFTER, AIMING_EVERY = 2.0, 0.5


class Watcher:
    def __init__(self, camera: Camera, post: Callable[[Event], None]) -> None:
        self._camera, self._post = camera, post
        self._tracker = ViewTracker()
        self._recent: deque[tuple[float, Pixels]] = deque(maxlen=RECENT)
        self._miniatures: deque[tuple[float, Pixels]] = deque(maxlen=REMEMBERED)
        self._aim_due = 0.0
        self.dozing = False
        """Nothing has happened for a while, so a steady view is looked at less often."""
        self._closed = threading.Event()

    def switch(self, camera: Camera) -> None:
        old, self._camera = self._camera, camera
        threading.Thread(target=old.close, daemon=True).start()

    @property
    def still_since(self) -> float:
        return self._tracker.still_since

    @property
    def shows_a_file(self) -> bool:
        return isinstance(self._camera.source, Still)

    @property
    def bursts_smoothly(self) -> bool:
        """A camera that must change its size for a burst is blind for a second or two."""
        source = self._camera.source
        return not (isinstance(source, Device) and source.has_larger)

    def raw(self) -> Pixels | None:
        """The newest frame in the camera's own BGR order, which costs no copy."""
        return self._camera.newest()

    def since(self, moment: float) -> list[tuple[float, Pixels]]:
        return [(at, _rgb(small)) for at, small in self._miniatures.copy() if at > moment]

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

    def recent(self) -> list[Pixels]:
        """A few frames, all from since the view last moved."""
        return [_rgb(x) for at, x in self._recent.copy() if at >= self._tracker.still_since]

    def burst(self, count: int, check: CancelCheck) -> list[Pixels]:
        """Fresh frames at the camera's largest size. Empty if it fails meanwhile."""
        camera = self._camera
        wanted = camera.burst(count)
        while not wait([wanted], 0.05).done:
            check()
            if camera.fault or camera is not self._camera:
                return []
        return [_rgb(frame) for frame in wanted.result()]

    def run(self) -> None:
        fault, camera = "", self._camera
        looked_at = 0.0
        while not self._closed.wait(INTERVAL):
            slowly = self.dozing and self.steady
            self._camera.interval = DOZING_INTERVAL if slowly else DECODE_EVERY
            if slowly and time.monotonic() - looked_at < DOZING_INTERVAL:
                continue
            looked_at = time.monotonic()
            if camera is not self._camera:
                camera, self._tracker = self._camera, ViewTracker()
                self._post(ViewLeft())
            if (current := self._camera.fault) != fault:
                fault, self._tracker = current, ViewTracker()
                self._post(CameraState(fault))
            if (frame := self._camera.newest()) is not None:
                now = time.monotonic()
                self._recent.append((now, frame))
                small = miniature(frame)
                self._miniatures.append((now, small))
                if event := self._tracker.feed(thumbnail(small), now):
                    self._post(event)
                self._judge_aim(frame, now)

    def _judge_aim(self, frame: Pixels, now: float) -> None:
        """Only while the view will not settle. A steady one is judged with its text."""
        if not self._tracker.between_views or not self._aim_due:
            self._aim_due = now + AIMING_AFTER
        elif now >= self._aim_due:
            self._aim_due = now + AIMING_EVERY
            step = max(max(frame.shape[:2]) // 512, 1)
            problem = picture_problem(_rgb(frame[::step, ::step]))
            self._post(AimJudged(problem if problem and problem in LIGHT else "moving"))

    def close(self) -> None:
        self._closed.set()
        self._camera.close()


def _rgb(frame: Pixels) -> Pixels:
    return np.ascontiguousarray(frame[..., ::-1])
