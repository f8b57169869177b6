"""The things that can stand in front of the assistant: a device, a stream, a video or a picture."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from assistant.core import phrases
from assistant.core.settings import CAMERA_INDEX
from assistant.devices import privacy
from model.core.documents import is_pdf, open_document
from model.core.errors import InputError
from model.core.pictures import is_picture
from model.core.scene import Pixels

DEVICE_FOLDER = Path("/dev")
WANTED_SIZE = (1920, 1080)
STREAM_PATIENCE_MS = 4000
DECODE_EVERY = 0.075


class CameraError(Exception):
    """The message can be spoken."""


class CameraWithheldError(CameraError):
    """We are not allowed to use it."""


class Source(Protocol):
    longest_repeat: float | None
    """A sensor's frames differ a little. After so many seconds of one frame, it has frozen.

    None for a file.
    """

    def open(self) -> None: ...

    def read(self, interval: float = DECODE_EVERY) -> Pixels | None:
        """The first frame that is `interval` after the last, in BGR order. None at the end."""

    def close(self) -> None: ...


class _Capture:
    longest_repeat: float | None = None
    _capture: cv2.VideoCapture
    _decoded_at = 0.0

    def read(self, interval: float = DECODE_EVERY) -> Pixels | None:
        """Frames between those that are wanted are taken, but not decoded, which costs the most.

        The interval starts once decoding ends, so that frames which queued meanwhile are passed.
        """
        while self._grab():
            if time.monotonic() - self._decoded_at >= interval:
                ok, frame = self._capture.retrieve()
                self._decoded_at = time.monotonic()
                return np.asarray(frame, np.uint8) if ok else None
        return None

    def _grab(self) -> bool:
        return self._capture.grab()

    def close(self) -> None:
        self._capture.release()


class Device(_Capture):
    longest_repeat: float | None = 3.0

    def __init__(self, index: int) -> None:
        self._index, self._node = index, DEVICE_FOLDER / f"video{index}"

    def open(self) -> None:
        self._capture = cv2.VideoCapture(self._index)
        if not self._capture.isOpened():
            raise self._refusal(there=sys.platform == "linux" and self._node.exists())
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        if not any(self._capture.grab() for _ in range(5)):
            self.close()
            raise self._refusal(there=True)

    def _refusal(self, there: bool) -> CameraError:
        if privacy.is_withheld("webcam"):
            return CameraWithheldError(phrases.CAMERA_WITHHELD)
        if there and sys.platform == "linux" and not os.access(self._node, os.R_OK | os.W_OK):
            return CameraWithheldError(phrases.CAMERA_NOT_OURS)
        return CameraError(phrases.CAMERA_BUSY if there else phrases.NO_CAMERA)


class Stream(_Capture):
    longest_repeat: float | None = 10.0
    """A codec can repeat a still view exactly, until its next key frame."""

    def __init__(self, url: str) -> None:
        self._url = url

    def open(self) -> None:
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 2 * STREAM_PATIENCE_MS]
        limits += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_PATIENCE_MS]
        self._capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, limits)
        if not self._capture.isOpened():
            raise CameraError(phrases.NO_CAMERA)


class Video(_Capture):
    """Looped, in real time."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()

    def open(self) -> None:
        self._capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise CameraError(phrases.NO_CAMERA)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / rate if 0.5 <= rate <= 240 else 1 / 25
        self._due, self._decoded_at = time.monotonic(), 0.0

    def _grab(self) -> bool:
        now = time.monotonic()
        time.sleep(max(self._due - now, 0))
        self._due = max(self._due, now - 1) + self._interval
        if super()._grab():
            return True
        self.close()
        self._capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
        return super()._grab()


class Still:
    """Read again whenever the file changes."""

    longest_repeat: float | None = None

    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: tuple[tuple[int, int, int], Pixels] | None = None

    def open(self) -> None:
        if self.read() is None:
            raise CameraError(phrases.NO_CAMERA)

    def read(self, interval: float = DECODE_EVERY) -> Pixels | None:
        for _ in range(5):  # it may be half written
            time.sleep(max(interval, 0.1))
            try:
                status = self._path.stat()
                stamp = status.st_mtime_ns, status.st_size, status.st_ino
                if self._loaded is None or self._loaded[0] != stamp:
                    self._loaded = (
                        stamp,
                        np.ascontiguousarray(open_document(self._path).image(0)[..., ::-1]),
                    )
                return self._loaded[1]
            except (OSError, InputError):
                continue
        return None

    def close(self) -> None:
        self._loaded = None


def camera_names() -> dict[str, str]:
    """The name of each camera that is plugged in, by its index."""
    from cv2_enumerate_cameras import enumerate_cameras

    backends = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}
    cameras = enumerate_cameras(backends.get(sys.platform, cv2.CAP_V4L2))
    return {str(camera.index): camera.name for camera in cameras}


def source_for(camera: str) -> Source:
    """A file that cannot be used is bad input. A device or stream may yet appear, so is not."""
    if device := CAMERA_INDEX.fullmatch(camera):
        return Device(int(device[1]))
    if re.match(r"[A-Za-z][\w+.-]+://", camera):
        return Stream(camera)
    path = Path(camera).expanduser()
    if path.is_file() and path.stat().st_size and not (is_picture(path) or is_pdf(path)):
        video = Video(path)
        try:
            video.open()
            playable = video.read() is not None
            video.close()
        except CameraError:
            playable = False
        if not playable:
            raise InputError(f"{path} is not a video or a picture")
        return video
    open_document(path).image(0)
    return Still(path)
