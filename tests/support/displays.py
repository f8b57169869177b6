"""Pictures of seven-segment displays and of dot-matrix print, drawn apart from training's."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

LIT = dict(
    zip(
        "0123456789- ",
        "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg g _".split(),
        strict=True,
    )
)
BARS = {
    "a": (0.06, 0, 0.44, 0.1), "b": (0.42, 0.08, 0.52, 0.47), "c": (0.42, 0.53, 0.52, 0.92),
    "d": (0.06, 0.9, 0.44, 1), "e": (-0.02, 0.53, 0.08, 0.92), "f": (-0.02, 0.08, 0.08, 0.47),
    "g": (0.08, 0.45, 0.42, 0.55),
}  # fmt: skip
DOTS = {
    "0": "3e5149453e", "1": "00427f4000", "2": "4261514946", "3": "2141454b31", "4": "1814127f10",
    "5": "2745454539", "6": "3c4a494930", "7": "0171090503", "8": "3649494936", "9": "064949291e",
    "/": "2010080402", "E": "7f49494941", "X": "6314081463", "P": "7f09090906", " ": "0000000000",
    "L": "7f40404040", "O": "3e4141413e", "T": "01017f0101", ".": "0060600000",
}  # fmt: skip
"""Five columns of seven dots, a byte to a column."""


def display(rows, ink=(30, 35, 30), glass=(165, 178, 155), title="", height=130):
    """A row is (label, figure, unit)."""
    picture = Image.new("RGB", (900, 260 + round(1.3 * height * len(rows))), (225, 225, 228))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(34)
    draw.text((250, 40), title, "black", font)
    draw.rounded_rectangle((220, 110, 840, picture.height - 70), 12, glass)
    for number, (name, figure, unit) in enumerate(rows):
        top = 150 + 1.3 * height * number
        left = 660 - 0.72 * height * len(figure.replace(".", ""))
        draw.text((90, top + height / 3), name, "black", font)
        draw.text((670, top + height - 40), unit, ink, font)
        for sign in figure:
            bars = (
                [(-0.16, 0.89, -0.05, 1)]
                if sign == "."
                else [BARS[x] for x in LIT[sign] if x != "_"]
            )
            for bar in bars:
                draw.rounded_rectangle(
                    (np.multiply(bar, height) + [left, top] * 2).tolist(), 5, ink
                )
            left += 0.72 * height * (sign != ".")
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(1)).rotate(2, fillcolor=(90, 80, 70)))


def stamped(picture, lines, at, pitch, ink=(30, 30, 40), dot=0.33):
    large = Image.fromarray(picture).resize((picture.shape[1] * 2, picture.shape[0] * 2))
    draw = ImageDraw.Draw(large)
    for row, text in enumerate(lines):
        for place, sign in enumerate(text):
            for column, bits in enumerate(bytes.fromhex(DOTS[sign])):
                for down in (n for n in range(7) if bits >> n & 1):
                    x, y = np.add(at, np.multiply((6.5 * place + column, 11 * row + down), pitch))
                    draw.circle((2 * x, 2 * y), 2 * dot * pitch, ink)
    return np.asarray(large.resize(picture.shape[1::-1], Image.Resampling.LANCZOS))
