"""The things that can stand in front of the assistant: a device, a stream, a video or a picture."""

import os
import re
import sys
import time
from collections.abc import Sequence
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
LARGEST_SIZE = (10_000, 10_000)
"""A driver takes the size that it has which is nearest to the one asked for."""
SETTLING_FRAMES = 4
"""After a change of size, these are dark or out of focus."""
DIRECT_SHOW = cv2.CAP_DSHOW
"""As in OpenCV, DirectShow's cameras are numbered from here."""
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

    def burst(self, count: int) -> list[Pixels]:
        """Up to so many frames, one after another, as large as it can give them."""

    def close(self) -> None: ...


class _Capture:
    longest_repeat: float | None = None
    _capture: cv2.VideoCapture
    _decoded_at = 0.0
    _gives_jpegs = False

    def read(self, interval: float = DECODE_EVERY) -> Pixels | None:
        """Frames between those that are wanted are taken, but not decoded, which costs the most.

        The interval starts once decoding ends, so that frames which queued meanwhile are passed.
        """
        while self._grab():
            if time.monotonic() - self._decoded_at >= interval:
                ok, data = self._capture.retrieve()
                frame = _decoded(data) if ok and self._gives_jpegs else data
                if ok and frame is None:
                    continue  # one that was damaged on its way
                self._decoded_at = time.monotonic()
                return np.asarray(frame, np.uint8) if ok else None
        return None

    def burst(self, count: int) -> list[Pixels]:
        frames = list[Pixels]()
        while len(frames) < count and (frame := self.read()) is not None:
            frames.append(frame)
        return frames

    def _open_with_ffmpeg(self, address: str, options: Sequence[int] = ()) -> bool:
        """FFmpeg decodes every frame. JPEGs stand alone, so we take those as they are."""
        capture = self._capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, options)
        jpegs = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        upright = not capture.get(cv2.CAP_PROP_ORIENTATION_META)
        self._gives_jpegs = jpegs and upright and capture.set(cv2.CAP_PROP_FORMAT, -1)
        return capture.isOpened()

    def _grab(self) -> bool:
        return self._capture.grab()

    def close(self) -> None:
        self._capture.release()


class Device(_Capture):
    longest_repeat: float | None = 3.0
    has_larger = True
    """Than the usual size, until a burst finds that it has none."""

    def __init__(self, index: int) -> None:
        self._index, self._node = index, DEVICE_FOLDER / f"video{index}"

    def open(self) -> None:
        direct = sys.platform == "win32" and self._index >= DIRECT_SHOW
        backend = DIRECT_SHOW if direct else _backend()
        self._capture = cv2.VideoCapture(self._index - DIRECT_SHOW * direct, backend)
        if not self._capture.isOpened():
            raise self._refusal(there=sys.platform == "linux" and self._node.exists())
        self.has_larger = True
        self._ask_for(WANTED_SIZE)
        if not any(self._capture.grab() for _ in range(5)):
            self.close()
            raise self._refusal(there=True)

    def burst(self, count: int) -> list[Pixels]:
        """It goes back to the usual size, as the largest is often too slow to aim by."""
        if not self.has_larger:
            return super().burst(count)
        usual = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)
        self._ask_for(LARGEST_SIZE)
        self.has_larger = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) > usual
        try:
            return super().burst(SETTLING_FRAMES + count)[SETTLING_FRAMES:]
        finally:
            self._ask_for(WANTED_SIZE)
            super().burst(SETTLING_FRAMES)

    def _ask_for(self, size: tuple[int, int]) -> None:
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])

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
        if not self._open_with_ffmpeg(self._url, limits):
            raise CameraError(phrases.NO_CAMERA)


class Video(_Capture):
    """Looped, in real time."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()

    def open(self) -> None:
        if not self._open_with_ffmpeg(str(self._path)):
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
        return self._open_with_ffmpeg(str(self._path)) and super()._grab()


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

    def burst(self, count: int) -> list[Pixels]:
        return []

    def close(self) -> None:
        self._loaded = None


def _decoded(jpeg: np.ndarray) -> np.ndarray | None:
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def _backend() -> int:
    """A camera is listed and opened by the same one, as each numbers the cameras its own way."""
    return {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def camera_names() -> dict[str, str]:
    """The name of each camera that is plugged in, by its index."""
    from cv2_enumerate_cameras import enumerate_cameras

    names = {camera.index: camera.name for camera in enumerate_cameras(_backend())}
    if sys.platform == "win32":  # phones and virtual cameras often have only DirectShow
        others = (x for x in enumerate_cameras(DIRECT_SHOW) if x.name not in names.values())
        names |= {DIRECT_SHOW + camera.index: camera.name for camera in others}
    return {str(index): name for index, name in names.items()}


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
