"""Which lines that are level with each other belong together, as cells of one row."""

import re
from itertools import pairwise

import numpy as np

from model.core.layout import Lines
from model.core.scene import Line, Pixels

OTHER_GROUND = 50
"""Colours that differ by this much, in any channel, are not one surface."""
PAGE_ROWS = 6
"""With this many rows it is a page, which may be a form with words for values."""
NEAR_ROWS, CHOICE_GAP = 4, 10
_MARK = re.compile(
    r"(?i)(?:yes|no|ja|nein|oui|non|s[i\u00ed\u00ec]|may contain|traces?"
    r"|\((?:not )?ticked\)|[ynx\u00d7\u221a\u25cf\u2713-\u2718])\*?"
)


def is_figure(line: Line) -> bool:
    """A bare value, such as a price, a date or a quantity with its unit."""
    words = re.findall(r"[^\W\d_]{4,}", line.text)
    bare = not words or (len(words) == 1 and len(line.words) <= 2 and words[0].islower())
    return bare and bool(re.match(r"\W*(?:[A-Za-z]{1,2}\W?)?\d", line.text))


def is_mark(line: Line) -> bool:
    """What a table has in place of a figure: a yes, a no or a tick."""
    return bool(_MARK.fullmatch(line.text))


def overlap(a: Line, b: Line) -> float:
    """The width that they share."""
    return min(a.page.right, b.page.right) - max(a.page.left, b.page.left)


def linked(region: list[Lines], image: Pixels) -> list[Lines]:
    """The region's rows, cut wherever two neighbours have nothing to do with each other."""
    pairs = [pair for row in region for pair in pairwise(row)]
    rows: list[Lines] = []
    for row in region:
        rows.append(row[:1])
        for number, (a, b) in enumerate(pairwise(row)):
            # In two price lists side by side, each price ends its own row.
            ends = number and is_figure(a) and not is_figure(row[number - 1]) and not is_figure(b)
            again = ends and any(map(is_figure, row[number + 2 :]))
            if not again and _belong(a, b, pairs, len(region) >= PAGE_ROWS, image):
                rows[-1] += (b,)
            else:
                rows.append((b,))
    return rows


def _belong(a: Line, b: Line, pairs: list[tuple[Line, Line]], page: bool, image: Pixels) -> bool:
    shorter, taller = sorted((a.page.height, b.page.height))
    gap = b.page.left - a.page.right
    valued = is_figure(a) or is_figure(b) or is_mark(b) or a.text.endswith(":")
    if gap < 0.3 * shorter or b.filled_in or _is_a_choice(a, b):
        return True
    if _is_parted(a, b, image, strictly=not valued):
        return False
    return valued or gap < shorter or (taller < 1.6 * shorter and _in_grid(a, b, pairs, page))


def _is_a_choice(a: Line, b: Line) -> bool:
    """Options in a row stay with each other, and with their question."""
    return b.ticked is not None and b.page.left - a.page.right < CHOICE_GAP * b.page.height


def _in_grid(a: Line, b: Line, pairs: list[tuple[Line, Line]], page: bool) -> bool:
    """Rows nearby have cells in the same columns, and they are not two lists side by side."""
    near = [(x, y) for x, y in pairs if abs(x.row - a.row) <= NEAR_ROWS]
    alike = [(x, y) for x, y in near if overlap(a, x) > 0 and overlap(b, y) > 0]
    flush = [(x, y) for x, y in alike if abs(y.page.left - b.page.left) < 0.3 * b.page.height]
    if any(is_figure(x) or is_figure(y) or is_mark(y) for x, y in alike):
        return True
    priced = all(any(pair[side].text[-1].isdigit() for pair in alike) for side in (0, 1))
    if len(flush) < 2 or priced or (a.text[0].islower() and b.text[0].isupper()):
        return False
    counted = any(re.search(r"\d", y.text) for _, y in flush)
    return counted or (page and all(len(x.words) <= 3 for x, _ in flush))


def ground_of(line: Line, image: Pixels) -> np.ndarray:
    box = line.box.cut(image)
    return np.median(np.concatenate([box[0], box[-1], box[:, 0], box[:, -1]]), axis=0)


def _is_parted(a: Line, b: Line, image: Pixels, strictly: bool) -> bool:
    """Whether the pixels show two surfaces: something else between them, or two borders."""
    size = np.array(image.shape[1::-1])
    start, end = np.array(a.box.centre) * size, np.array(b.box.centre) * size
    length, scale = float(np.linalg.norm(end - start)), size.max()
    steps = np.arange(a.page.width * scale / 2, length - b.page.width * scale / 2)
    if not len(steps):
        return False
    along, height = (end - start) / length, min(a.page.height, b.page.height) * scale
    across = np.outer(np.linspace(-0.4, 0.4, 5) * height, (-along[1], along[0]))
    points = np.clip(start + np.outer(steps, along)[:, None] + across, 0, size - 1).astype(int)
    colours = np.median(image[points[..., 1], points[..., 0]], axis=1)  # (steps, 3)
    first, second = ground_of(a, image), ground_of(b, image)
    beyond = np.maximum(np.minimum(first, second) - colours, colours - np.maximum(first, second))
    other = beyond.max(axis=1) > OTHER_GROUND
    borders = np.count_nonzero(np.diff(other.astype(int), prepend=0) == 1)
    unlike = np.abs(first - second).max() > OTHER_GROUND
    return bool(other.sum() > 0.6 * height or (strictly and (borders > 1 or unlike)))
