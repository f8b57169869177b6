"""Pictures that do not come from the camera: a file, or this computer's screen."""

import sys
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from assistant.core import console, phrases
from assistant.core.messages import Fault, LookAtScreen, PictureOpened
from assistant.devices import privacy
from model.core.documents import Pdf, open_document
from model.core.errors import InputError
from model.core.pictures import from_array, workable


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


def grab_screen(request: LookAtScreen) -> PictureOpened | Fault:
    if not privacy.may_see_screen():
        return Fault(phrases.SCREEN_WITHHELD)
    try:
        image = np.asarray(ImageGrab.grab(request.box, all_screens=True).convert("RGB"))
    except Exception as error:  # each system has its own way to refuse
        console.debug(error)
        return Fault(phrases.NO_SCREEN)
    if not image.any():  # what Wayland gives to a program that may not see it
        return Fault(phrases.BLACK_SCREEN if sys.platform == "win32" else phrases.NO_SCREEN)
    return PictureOpened(workable(image), "screen", request.then)
