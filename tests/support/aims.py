"""One label, spoilt in each way that an aiming hint names."""

import cv2
import numpy as np

from tests.support.pictures import MEDICINE, label, shifted

LABEL = label(MEDICINE)


def glaring():
    y, x = np.mgrid[:720, :960]
    light = 900 * np.exp(-((x - 420) ** 2 + (y - 320) ** 2) / 2 / 330**2)
    return np.clip(LABEL * 0.3 + light[..., None], 0, 255).astype(np.uint8)


def far_away():
    small = cv2.resize(LABEL, None, fx=0.28, fy=0.28, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 260, 260, 340, 340, cv2.BORDER_REPLICATE)


PICTURES = {
    "good": lambda: LABEL,
    "dark": lambda: LABEL // 255,
    "covered": lambda: np.full_like(LABEL, (190, 25, 20)),
    "bright": glaring,
    "blurred": lambda: cv2.GaussianBlur(label(MEDICINE, paper=(220, 220, 220)), (0, 0), 14),
    "left": lambda: shifted(LABEL, right=-190),
    "right": lambda: shifted(LABEL, right=440),
    "top": lambda: shifted(LABEL, down=-122),
    "large": lambda: cv2.resize(LABEL[60:420, 150:560], (960, 840)),
    "small": far_away,
}
