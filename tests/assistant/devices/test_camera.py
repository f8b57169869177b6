import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from assistant.core import phrases
from assistant.devices import camera as camera_module
from assistant.devices import camera_sources
from assistant.devices.camera import Camera
from assistant.devices.camera_sources import CameraError, Device, Stream, source_for
from model.core.errors import InputError
from tests.support.pictures import SOUP, held_up, label, video
from tests.support.pulse import wait_until
from tests.support.stream import StreamCamera

pytestmark = pytest.mark.live
BLACK = np.zeros((48, 64, 3), np.uint8)


class Sensor:
    """A camera device whose frames the test decides."""

    longest_repeat = 0.5

    def __init__(self, frames):
        self.frames, self.count = frames, 0

    def open(self):
        if not self.frames:
            raise CameraError(phrases.NO_CAMERA)

    def read(self, *_):
        threading.Event().wait(0.02)
        self.count += 1
        frames = self.frames
        return frames[self.count % len(frames)] if frames else None

    def close(self):
        pass


class SlowDriver:
    """Queues 30 frames a second, and takes 0.2 seconds to decode one, on a clock of its own."""

    now = taken_at = 1.0

    def monotonic(self):
        return self.now

    def grab(self):
        self.taken_at += 1 / 30
        self.now = max(self.now, self.taken_at)
        return True

    def retrieve(self):
        self.now += 0.2
        return True, BLACK


class TestCamera:
    def test_a_device_that_repeats_its_frame_is_frozen_until_it_stops(self, monkeypatch):
        monkeypatch.setattr(camera_module, "FROZEN_SECONDS", 0.5)
        sensor = Sensor([label(SOUP)])
        with closing(Camera(sensor)) as camera:
            wait_until(lambda: camera.fault == phrases.CAMERA_FROZEN)
            assert camera.newest() is None
            sensor.frames = held_up(label(SOUP))
            wait_until(lambda: camera.newest() is not None)
            sensor.frames = []
            wait_until(lambda: camera.fault == phrases.CAMERA_LOST)

    def test_a_covered_lens_is_not_frozen(self, monkeypatch):
        monkeypatch.setattr(camera_module, "FROZEN_SECONDS", 1)
        monkeypatch.setattr(camera_module, "WARMING_SECONDS", 0.2)
        sensor = Sensor([BLACK])
        with closing(Camera(sensor)) as camera:
            wait_until(lambda: sensor.count > 80 or camera.fault)
            assert camera.fault == "" and camera.newest() is BLACK

    def test_black_frames_on_opening_are_not_the_view(self):
        sensor = Sensor([BLACK])
        with closing(Camera(sensor)) as camera:
            wait_until(lambda: sensor.count > 5)
            assert camera.fault == "" and camera.newest() is None
            sensor.frames = held_up(label(SOUP))
            wait_until(lambda: camera.newest() is not None)
            sensor.frames = [BLACK]
            wait_until(lambda: camera.newest() is BLACK)

    def test_a_stream_that_keeps_sending_one_frame_is_frozen(self, monkeypatch):
        monkeypatch.setattr(camera_module, "FROZEN_SECONDS", 1)
        monkeypatch.setattr(Stream, "longest_repeat", 1)
        with closing(StreamCamera(label(SOUP))) as far, closing(Camera(Stream(far.url))) as camera:
            wait_until(lambda: camera.newest() is not None)
            far.state = "repeating"
            wait_until(lambda: camera.fault == phrases.CAMERA_FROZEN)
            far.state = "working"
            wait_until(lambda: camera.newest() is not None)

    def test_frames_that_queue_behind_a_slow_decoder_are_passed_over(self, monkeypatch):
        driver = SlowDriver()
        monkeypatch.setattr(camera_sources, "time", driver)
        device = Device(0)
        device._capture = driver
        for _ in range(50):
            device.read()
        assert driver.now - driver.taken_at < 0.3

    def test_a_video_loops(self, tmp_path):
        dark, light = (np.full((64, 64, 3), level, np.uint8) for level in (20, 220))
        source = source_for(str(video(tmp_path / "v.avi", [(dark, 0.1), (light, 0.1)])))
        source.open()
        assert [source.read().mean() > 100 for _ in range(5)] == [False, True, False, True, False]

    @pytest.mark.parametrize(("name", "codec"), [("v.avi", "MJPG"), ("v.mp4", "mp4v")])
    def test_a_video_keeps_its_size_and_colours(self, tmp_path, name, codec):
        blue = np.full((48, 64, 3), (200, 90, 30), np.uint8)
        writer = cv2.VideoWriter(str(tmp_path / name), cv2.VideoWriter.fourcc(*codec), 50, (64, 48))
        for _ in range(3):
            writer.write(blue)
        writer.release()
        with closing(source_for(str(tmp_path / name))) as source:
            source.open()
            assert all(cv2.absdiff(source.read(), blue).max() < 8 for _ in range(2))

    def test_a_damaged_frame_of_a_stream_is_passed_over(self):
        with closing(StreamCamera(label(SOUP))) as far, closing(Stream(far.url)) as stream:
            stream.open()
            far.frames[1] = far.frames[1][:40]
            assert all(stream.read(0).shape == label(SOUP).shape for _ in range(12))

    def test_a_file_that_is_no_video_is_bad_input(self, tmp_path):
        (tmp_path / "notes.mp4").write_text("not a video")
        with pytest.raises(InputError, match=r"notes\.mp4 is not a video"):
            source_for(str(tmp_path / "notes.mp4"))


def test_a_camera_that_the_user_may_not_open_is_named_as_such(monkeypatch, tmp_path):
    (tmp_path / "video97").touch()
    monkeypatch.setattr(camera_sources, "DEVICE_FOLDER", tmp_path)
    monkeypatch.setattr(camera_sources.os, "access", lambda *_: False)  # root may open anything
    with closing(Camera(Device(97))) as camera:
        assert wait_until(lambda: camera.fault) == phrases.CAMERA_NOT_OURS


class Driver:
    """Stands in for OpenCV's capture, and has these widths."""

    opened, widths = [], (1920, 3264)

    def __init__(self, *arguments):
        self.opened.append(arguments)

    def set(self, name, value):
        if name == cv2.CAP_PROP_FRAME_WIDTH:
            self.width = min(self.widths, key=lambda width: abs(width - value))

    def get(self, _):
        return self.width

    def retrieve(self):
        return True, np.random.default_rng().integers(0, 255, (16, self.width, 3), np.uint8)

    def grab(self):
        return not threading.Event().wait(0.01)

    isOpened = release = grab


def test_a_burst_has_the_largest_size_and_the_view_keeps_its_own(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Driver)
    with closing(Camera(Device(0))) as camera:
        assert [frame.shape[1] for frame in camera.burst(3).result(10)] == [3264] * 3
        wait_until(lambda: camera.newest() is not None)
        assert camera.newest().shape[1] == 1920 and not camera.fault


def test_on_windows_a_camera_is_opened_by_the_backend_that_listed_it(monkeypatch):
    listed = {cv2.CAP_MSMF: ["Built in"], cv2.CAP_DSHOW: ["Phone", "Built in"]}
    monkeypatch.setattr(
        "cv2_enumerate_cameras.enumerate_cameras",
        lambda by: [SimpleNamespace(index=n, name=name) for n, name in enumerate(listed[by])],
    )
    monkeypatch.setattr(camera_sources, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(cv2, "VideoCapture", Driver)
    names = camera_sources.camera_names()
    assert names == {"0": "Built in", "700": "Phone"}
    for camera in names:
        source_for(camera).open()
    assert Driver.opened[-2:] == [(0, cv2.CAP_MSMF), (0, cv2.CAP_DSHOW)]
