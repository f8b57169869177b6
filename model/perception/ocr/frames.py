"""Reads lines again in other frames of the same view."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from rapidfuzz import fuzz

from model.core.errors import CancelCheck
from model.core.scene import Box, Line, Pixels, Scene, Word
from model.core.words import squashed
from model.perception.ocr.engines import Engine
from model.perception.ocr.figures import compared, read_figures

DOUBTFUL, MOST_LINES = 0.9, 4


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


def with_frames_combined(
    engine: Engine, scene: Scene, frames: Sequence[Pixels], check: CancelCheck
) -> Scene:
    """Where a figure is in doubt, other frames vote. Each has other noise, blur and glare.

    A reading that they outvote is replaced, and stays in doubt. Frames share OCR's mistakes, so
    their agreement never settles a dispute with the second reader.
    """
    figures = (
        x for x in scene.lines if re.search(r"\d", x.text) and x.ticked is None and not x.on_display
    )
    doubtful = [x for x in figures if min(word.confidence for word in x.words) < DOUBTFUL]
    frames = [frame for frame in frames if not np.array_equal(frame, scene.image)]
    if len(frames) < 2 or not doubtful:
        return scene
    readings = []
    for frame in frames:
        check()
        readings.append(read_again(engine, scene, doubtful[:MOST_LINES], frame))
    voted = {
        line: _voted(line, texts)
        for line, *texts in zip(doubtful, *filter(None, readings), strict=False)
    }
    return replace(scene, lines=tuple(voted.get(line, line) for line in scene.lines))


def _voted(line: Line, texts: list[str]) -> Line:
    votes = Counter(map(squashed, [line.text, *texts]))
    best, count = votes.most_common(1)[0]
    if count == len(texts) + 1 > 2:
        return replace(
            line,
            words=tuple(replace(x, confidence=max(x.confidence, DOUBTFUL)) for x in line.words),
        )
    if best == squashed(line.text) or count < 2 or fuzz.ratio(best, squashed(line.text)) < 70:
        return line
    said = next(text for text in texts if squashed(text) == best).split()
    least = min(word.confidence for word in line.words)
    words = tuple(Word(word, line.box, least) for word in said)
    return replace(line, text=" ".join(said), words=words, disputed=True)
