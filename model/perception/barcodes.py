"""Barcodes and QR codes, by zxing-cpp. It takes milliseconds, so they are read when asked for."""

from typing import NamedTuple

import numpy as np

from model.core.scene import Box, Pixels
from model.core.words import printable

_UNCHECKED = ("Codabar", "Code39", "ITF", "DXFilmEdge")
"""These need no check digit, so stripes on a shirt can pass for one."""


class Barcode(NamedTuple):
    text: str
    """Empty if it holds bytes that are not text."""
    box: Box
    is_qr: bool
    checked: bool


def read_barcodes(image: Pixels) -> list[Barcode]:
    import zxingcpp

    size = np.array([image.shape[1], image.shape[0]])
    codes = {}
    for found in zxingcpp.read_barcodes(np.ascontiguousarray(image[..., ::-1])):
        at = found.position
        corners = [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        points = np.clip(np.array(corners) / size, 0, 1)
        binary = found.content_type == zxingcpp.ContentType.Binary
        text = "" if binary else printable(found.text).strip()
        codes[text] = Barcode(
            text,
            Box(*map(float, (*points.min(axis=0), *points.max(axis=0)))),
            is_qr="QR" in found.format.name,
            checked=not found.format.name.startswith(_UNCHECKED),
        )
    return list(codes.values())
