"""Judges whether a picture is worth answering from."""

import cv2
import numpy as np

from model.core.pictures import shrink
from model.core.scene import Flaw, Pixels, Quality

SIDE = 512
MIN_SHARPNESS = 6.0


def _grey(image: Pixels) -> np.ndarray:
    return cv2.cvtColor(shrink(image, SIDE), cv2.COLOR_RGB2GRAY).astype(np.float32)


def sharpness(image: Pixels) -> float:
    """The strength of the strongest fine edges, so that a plain background does not count."""
    return _sharpness(_grey(image))


def _sharpness(grey: np.ndarray) -> float:
    edges = np.abs(cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), 0.8), cv2.CV_32F))
    return float(np.percentile(edges, 99.8))


def measure_quality(image: Pixels) -> Quality:
    grey = _grey(image)
    smooth = cv2.GaussianBlur(grey, (0, 0), 2)
    darkest, lightest = np.percentile(smooth, (0.1, 99.9))
    contrast, sharp = float(lightest - darkest), _sharpness(grey)
    flaw: Flaw | None = None
    if lightest < 35:
        flaw = "dark"
    elif _is_noise(grey):
        flaw = "noisy"
    elif contrast < 16:
        flaw = "blank"
    elif sharp < MIN_SHARPNESS:
        flaw = "bright" if (grey > 245).mean() > 0.6 else "blurred"
    return Quality(float(grey.mean()), contrast, sharp, flaw)


def _is_noise(grey: np.ndarray) -> bool:
    """Noise is busy everywhere, and averages out to nothing."""
    coarse = cv2.resize(grey, (16, 16), interpolation=cv2.INTER_AREA)
    busy = np.median(np.abs(grey - cv2.GaussianBlur(grey, (0, 0), 3)))
    return bool(busy > 3 and coarse.std() < 0.15 * grey.std())
