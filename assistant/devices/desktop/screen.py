"""Other programs' windows, and pictures of them that never show our own."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

import cv2
import numpy as np

from assistant.core import console, phrases
from assistant.core.messages import Area
from assistant.devices import privacy
from assistant.devices.desktop.system import AppWindow, DesktopError, System
from model.core.scene import Pixels

_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def overlap(first: Area, second: Area) -> Area | None:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


class Shot(NamedTuple):
    window: AppWindow
    image: Pixels
    area: Area
    """The part of the window that is on a monitor."""
    covered: bool = False
    """Another window hides some of it, and that part is blank."""

    def on_desktop(self, x: float, y: float) -> tuple[int, int]:
        scale = (self.area[2] - self.area[0]) / self.image.shape[1]
        return int(self.area[0] + x * scale), int(self.area[1] + y * scale)


def cut(image: np.ndarray, whole: Area, part: Area) -> np.ndarray:
    """What a picture of `whole` shows of `part`."""
    scale = image.shape[1] / (whole[2] - whole[0])
    left, top, right, bottom = (np.subtract(part, whole[:2] * 2).clip(0) * scale).astype(int)
    return image[top:bottom, left:right]


class Screen:
    """It belongs to the thread that made it. Raises `DesktopError` where the system forbids it."""

    def __init__(self, processes: Collection[int] = (), terminal: int = 0) -> None:
        """The windows of these processes are our own, and so is the one with this id."""
        if os.environ.get("WAYLAND_DISPLAY"):
            raise DesktopError(phrases.WAYLAND_FORBIDS)
        if not privacy.may_see_screen():
            raise DesktopError(phrases.SCREEN_WITHHELD)
        self._processes, self._terminal = processes, terminal
        try:
            from mss import MSS

            system = import_module(f"{__package__}.{_SYSTEMS.get(sys.platform, 'x11')}")
            self.system: System = system.Desktop()
            self._camera = MSS()
        except Exception as error:  # each system has its own way to refuse
            console.debug(error)
            raise DesktopError(phrases.NO_SCREEN) from error

    def close(self) -> None:
        self._camera.close()
        self.system.close()

    @property
    def area(self) -> Area:
        """Round all the monitors."""
        whole = self._camera.monitors[0]
        left, top = whole["left"], whole["top"]
        return left, top, left + whole["width"], top + whole["height"]

    def is_ours(self, window: AppWindow) -> bool:
        return window.process in self._processes or window.id == self._terminal

    def front(self, windows: list[AppWindow]) -> AppWindow | None:
        """The one in use, or the one behind ours. An open menu goes before its window."""
        others = [x for x in windows if not self.is_ours(x) and overlap(x.area, self.area)]
        framed = sorted((x for x in others if not x.popup), key=lambda x: not x.active)
        if not framed:
            return next(iter(others), None)
        above = others[: others.index(framed[0])]
        return next((x for x in above if x.popup and belongs(x, framed[0])), framed[0])

    def shot(self, window: AppWindow, windows: list[AppWindow]) -> Shot:
        if not (area := overlap(window.area, self.area)):
            raise DesktopError(phrases.NO_WINDOW_IN_FRONT)
        grabbed = np.asarray(self._camera.grab(area))
        image = np.asarray(cv2.cvtColor(grabbed, cv2.COLOR_BGRA2RGB), np.uint8)
        over = [part for x in windows[: windows.index(window)] if (part := overlap(x.area, area))]
        for part in over:
            cut(image, area, part)[:] = np.median(image[::16, ::16], (0, 1))
        return Shot(window, image, area, bool(over))

    def without_ours(self, image: Pixels, area: Area) -> Pixels:
        """For a picture of many windows."""
        ours = np.zeros(image.shape[:2], bool)
        for window in reversed(self.system.windows()):
            cut(ours, area, window.area)[:] = self.is_ours(window)
        return np.where(ours[..., None], np.uint8(128), image)


def belongs(window: AppWindow, other: AppWindow) -> bool:
    """Both are one program's. Some toolkits do not say whose a menu is."""
    return window.process == other.process != 0 or (window.popup and not window.process)


def our_terminal() -> int:
    """The id of the terminal's window, where our own words are shown. 0 if there is none."""
    if not (sys.stderr and sys.stderr.isatty()):
        return 0
    import psutil

    with suppress(DesktopError, psutil.Error):
        if sys.platform == "win32":
            from assistant.devices.desktop.windows import console_window

            return console_window()
        if sys.platform == "darwin":
            from assistant.devices.desktop.macos import Desktop

            windows = Desktop().windows()
        else:
            screen = Screen()
            windows = screen.system.windows()
            screen.close()
        parents = {parent.pid for parent in psutil.Process().parents()}
        return next((window.id for window in windows if window.process in parents), 0)
    return 0
