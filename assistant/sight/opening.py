"""Pictures that do not come from the camera: a file, or this computer's screen."""

import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from assistant.core import console, phrases
from assistant.core.messages import Area, Fault, PictureOpened
from assistant.devices import privacy
from assistant.devices.desktop.screen import Screen
from assistant.devices.desktop.system import DesktopError
from model.core.documents import Pdf, open_document
from model.core.errors import InputError
from model.core.pictures import from_array, workable
from model.core.scene import Pixels


def open_file(path: str) -> PictureOpened | Fault:
    try:
        document = open_document(path)
        if len(document) > 1 or isinstance(document, Pdf):
            return PictureOpened(document.image(0), "document", "read", document)
        return PictureOpened(document.image(0))
    except InputError as error:
        reason = str(error).replace(str(Path(path)), Path(path).name)
        return Fault(phrases.CANNOT_OPEN.format(reason=reason))


def open_pixels(width: int, height: int, rgba: bytes) -> PictureOpened:
    return PictureOpened(from_array(np.frombuffer(rgba, np.uint8).reshape(height, width, 4)))


def grab_screen(area: Area | None, open_screen: Callable[[], Screen] = Screen) -> Pixels:
    """All of it, or a part. Raises `DesktopError`."""
    if not privacy.may_see_screen():
        raise DesktopError(phrases.SCREEN_WITHHELD)
    try:
        image = np.asarray(ImageGrab.grab(area, all_screens=True).convert("RGB"))
    except Exception as error:  # each system has its own way to refuse
        console.debug(error)
        raise DesktopError(phrases.NO_SCREEN) from error
    if not image.any():  # what Wayland gives to a program that may not see it
        raise DesktopError(phrases.BLACK_SCREEN if sys.platform == "win32" else phrases.NO_SCREEN)
    with suppress(DesktopError), closing(open_screen()) as screen:
        image = screen.without_ours(image, area or screen.area)
    return workable(image)
