"""Reads lines again in a later frame of the same view."""

from collections.abc import Sequence

import cv2
import numpy as np

from model.core.scene import Box, Line, Pixels, Scene
from model.perception.ocr.engines import Engine
from model.perception.ocr.figures import compared, read_figures


def read_again(engine: Engine, scene: Scene, lines: Sequence[Line], image: Pixels) -> list[str]:
    """What a later frame has where these lines were, allowing for a hand's drift. No detection."""
    if image.shape != scene.image.shape:
        return []
    step = max(max(image.shape[:2]) // 400, 1)
    old, new = (x[::step, ::step, 1].astype(np.float32) for x in (scene.image, image))
    drift = np.array(cv2.phaseCorrelate(old, new)[0]) / old.shape[::-1]
    size, texts = np.array(image.shape[1::-1]), []
    for line in lines:
        # With room at each end, so that a digit or a "not" which has been added is read too.
        room = (
            line.page.height * size.max() / size * np.roll((1, 0), scene.orientation.quarter_turns)
        )
        box = Box(*(line.box[:2] + drift - room), *(line.box[2:] + drift + room))
        crop = scene.orientation.apply(box.cut(image))
        texts.append(compared(engine.recognise(crop), read_figures(crop))[0].text)
    return texts
