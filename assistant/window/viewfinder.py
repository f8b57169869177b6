"""Sends the window what the assistant sees, no faster than the window asks for it."""

import time

import cv2

from assistant.sight.current_picture import CurrentPicture
from assistant.sight.watcher import Watcher
from assistant.window.link import Window

SIDE = 960
MOVING_SECONDS, STILL_SECONDS, DOZING_SECONDS = 0.08, 0.5, 2.0


def send_frames(window: Window, watcher: Watcher, picture: CurrentPicture) -> None:
    shown = None
    while window.is_open and window.wants_frame.wait():
        held = picture.held
        frame = held.image if held else watcher.raw()
        if (page := picture.shown) and page[0] is held:
            frame = page[1]
        if frame is None and shown is not None:
            window.show_frame(0, 0, b"")
        elif frame is not None and frame is not shown:
            scale = min(SIDE / max(frame.shape[:2]), 1)
            height, width = (max(round(side * scale), 1) for side in frame.shape[:2])
            method = cv2.INTER_AREA if held else cv2.INTER_LINEAR
            small = cv2.resize(frame, (width, height), interpolation=method)
            rgb = small if held else cv2.cvtColor(small, cv2.COLOR_BGR2RGB)
            window.show_frame(width, height, rgb.tobytes())
        shown = frame
        shown_at = time.monotonic()
        time.sleep(STILL_SECONDS if watcher.steady else MOVING_SECONDS)
        while watcher.dozing and watcher.steady and time.monotonic() - shown_at < DOZING_SECONDS:
            time.sleep(STILL_SECONDS)
