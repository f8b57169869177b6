"""Pictures that do not come from the camera: a file, or this computer's screen."""

from pathlib import Path

import numpy as np
from PIL import ImageGrab

from assistant.core import console, phrases
from assistant.core.messages import Fault, LookAtScreen, PictureOpened
from model.core.errors import InputError
from model.core.pictures import WORKING_SIDE, from_array, load_picture, shrink


def open_file(path: str) -> PictureOpened | Fault:
    try:
        return PictureOpened(load_picture(path))
    except InputError as error:
        reason = str(error).replace(str(Path(path)), Path(path).name)
        return Fault(phrases.CANNOT_OPEN.format(reason=reason))


def open_pixels(width: int, height: int, rgba: bytes) -> PictureOpened:
    return PictureOpened(from_array(np.frombuffer(rgba, np.uint8).reshape(height, width, 4)))


def grab_screen(request: LookAtScreen) -> PictureOpened | Fault:
    try:
        image = np.asarray(ImageGrab.grab(all_screens=True).convert("RGB"))
    except Exception as error:  # each system has its own way to refuse
        console.debug(error)
        return Fault(phrases.NO_SCREEN)
    if not image.any():  # what Wayland gives to a program that may not see it
        return Fault(phrases.NO_SCREEN)
    return PictureOpened(shrink(image, WORKING_SIDE), "screen", request.then)
