"""Takes a look at the window in front."""

import time
from dataclasses import dataclass, field
from itertools import count

from assistant.core import phrases
from assistant.devices.desktop.screen import Screen, Shot, overlap
from assistant.devices.desktop.system import DesktopError
from model.core.errors import CancelCheck
from model.core.phrases import FLAWS
from model.perception.ocr.engines import Engine
from model.perception.ocr.recognition import TooMuchTextError
from model.perception.screen.controls import Item, read_window

REDRAWING_SECONDS = 0.4
_numbers = count(1)


@dataclass(frozen=True)
class WindowLook:
    shot: Shot
    items: list[Item]
    number: int = field(default_factory=lambda: next(_numbers))


def front_shot(screen: Screen) -> Shot:
    """It is brought out from under a window of ours that cannot step aside, as the terminal."""
    windows = screen.system.windows()
    if (front := screen.front(windows)) and not front.popup:
        over = windows[: windows.index(front)]
        if any(screen.is_ours(x) and overlap(x.area, front.area) for x in over):
            screen.system.bring_forward(front)
            time.sleep(REDRAWING_SECONDS)
            front = screen.front(windows := screen.system.windows())
    if front is None:
        raise DesktopError(phrases.NO_WINDOW_IN_FRONT)
    return screen.shot(front, windows)


def look_at(shot: Shot, engine: Engine, check: CancelCheck) -> WindowLook:
    if not shot.image.any():
        raise DesktopError(phrases.BLACK_SCREEN)
    try:
        return WindowLook(shot, read_window(engine, shot.image, check, shot.window.popup))
    except TooMuchTextError:
        raise DesktopError(FLAWS["crowded"]) from None
