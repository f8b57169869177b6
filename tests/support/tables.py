"""Photographed tables. Every name in them is invented."""

from itertools import accumulate

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ABOVE, LEFT = "^", "<"
"""A cell with one of these is merged with its neighbour on that side."""
TICK = "/"


def table(rows, rules="all", title="", shaded=False, tilt=1.5):
    """`rules` is "all", "rows" or "none". A cell wraps at each newline."""
    font = ImageFont.load_default(26)
    columns = zip(*rows, strict=True)
    widths = [max(font.getlength(x) for c in one for x in c.split("\n")) + 50 for one in columns]
    heights = [24 + 32 * max(len(cell.split("\n")) for cell in row) for row in rows]
    xs, ys = list(accumulate([90, *widths])), list(accumulate([150, *heights]))
    picture = Image.new("RGB", (round(xs[-1]) + 90, ys[-1] + 110), (240, 238, 232))
    draw = ImageDraw.Draw(picture)
    draw.text((90, 70), title, "black", ImageFont.load_default(36))
    draw.rectangle((xs[0], ys[0], xs[-1], ys[1]), (200, 205, 220) if shaded else None, width=0)
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell != ABOVE and rules != "none":
                draw.line((xs[x], ys[y], xs[x + 1], ys[y]), "black", 2)
            if cell != LEFT and rules == "all":
                draw.line((xs[x], ys[y], xs[x], ys[y + 1]), "black", 2)
            if cell == TICK:
                stroke = np.add((xs[x] + 30, ys[y] + 16), [(0, 14), (8, 24), (24, 0)])
                draw.line(stroke.ravel().tolist(), "black", 3)
            elif cell not in (ABOVE, LEFT):
                draw.text((xs[x] + 14, ys[y] + 12), cell, "black", font, spacing=6)
    if rules == "all":
        draw.rectangle((xs[0], ys[0], xs[-1], ys[-1]), outline="black", width=2)
    return np.asarray(picture.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=(240, 238, 232)))
