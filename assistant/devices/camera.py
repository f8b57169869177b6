"""Keeps only the newest frame, and reopens a camera that fails."""

import threading
import time
from collections import deque
from concurrent.futures import Future

import cv2
import numpy as np

from assistant.core import phrases
from assistant.devices.camera_sources import DECODE_EVERY, CameraError, CameraWithheldError, Source
from model.core.scene import Pixels

RETRY_SECONDS = 1.0
FROZEN_SECONDS = 3.0
OPENING_SECONDS = 12.0
BURST_SECONDS = 12.0
WARMING_SECONDS, BLACK = 3.0, 20
"""Many cameras open with black frames. Any later, black is what is in view."""


class Camera:
    def __init__(self, source: Source) -> None:
        self.source, self.interval = source, DECODE_EVERY
        self._newest: Pixels | None = None
        self._due = time.monotonic() + OPENING_SECONDS
        self._changed_at = 0.0
        self._fault = ""
        self._worked = False
        self._bursts: deque[tuple[int, Future[list[Pixels]]]] = deque(maxlen=1)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    @property
    def fault(self) -> str:
        """What is wrong, in words. It is judged here, as the reader may be stuck in a driver."""
        if not self._fault and time.monotonic() > self._due:
            return phrases.CAMERA_FROZEN if self._worked else phrases.NO_CAMERA
        return self._fault

    def newest(self) -> Pixels | None:
        """In BGR order. None while the camera is opening or at fault: never a stale frame."""
        return None if self.fault else self._newest

    def burst(self, count: int) -> Future[list[Pixels]]:
        """Frames at its largest size. They never become the `newest`, so the view does not jump."""
        self._bursts.append((count, wanted := Future[list[Pixels]]()))
        return wanted

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                self.source.open()
                try:
                    self._read_frames()
                finally:
                    self.source.close()
            except CameraWithheldError as error:
                self._fault = str(error)
            except CameraError as error:
                self._fault = phrases.CAMERA_LOST if self._worked else str(error)
            except cv2.error:
                self._fault = phrases.CAMERA_LOST
            self._closed.wait(RETRY_SECONDS)

    def _read_frames(self) -> None:
        opened, longest = time.monotonic(), self.source.longest_repeat
        warming = longest is not None
        while not self._closed.is_set():
            if self._bursts:
                (count, wanted), self._due = self._bursts.pop(), time.monotonic() + BURST_SECONDS
                wanted.set_result(self.source.burst(count))
                self._changed_at = time.monotonic()
            frame = self.source.read(self.interval)
            if frame is None:
                self._fault = phrases.CAMERA_LOST if self._worked else phrases.NO_CAMERA
                return
            now = time.monotonic()
            warming = warming and now - opened < WARMING_SECONDS and frame.max() < BLACK
            if warming:
                continue
            if longest is None or not _is_repeat(frame, self._newest):
                self._changed_at = now
            if now - self._changed_at <= (longest or 0):
                self._newest, self._due = frame, now + FROZEN_SECONDS
                self._fault, self._worked = "", True
            elif now > opened + FROZEN_SECONDS:
                self._fault = phrases.CAMERA_FROZEN
                return


def _is_repeat(frame: Pixels, last: Pixels | None) -> bool:
    """A covered lens can give the same flat frame again and again without being frozen."""
    sample = frame[::8, ::8]
    return (
        last is not None
        and np.array_equal(sample, last[::8, ::8])
        and sample.std(axis=(0, 1)).max() > 2
    )
