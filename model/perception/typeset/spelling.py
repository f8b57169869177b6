"""Spells out a run of letters. A small raised digit is no part of the figure before it."""

import re
import unicodedata
from collections.abc import Sequence

from model.core.figures import FRACTION, RAISED
from model.core.pdf_page import Glyph

SMALLER, LIFTED = 0.88, 0.15
"""A raised digit's height, and how far its foot is above the line's, in heights of the line."""
_RAISE, _LOWER = str.maketrans("0123456789", RAISED), str.maketrans(RAISED, "0123456789")
_SET_FRACTION = re.compile(rf"([{RAISED}]+) ?[/\u2044] ?([\d{RAISED}]+)|(?<!\d)(\d)\u2044(\d+)")
_CENTS = re.compile(rf"([$\u00a2-\u00a5\u20a0-\u20bf] ?\d+)\.?([{RAISED}]{{2}})(?![{RAISED}])")
_WITHIN_A_QUANTITY = re.compile(rf"((?<!\S)\d+(?<!\b10))([{RAISED}]+)( [^\W\d_]+)")
_FRACTIONS = {
    unicodedata.normalize("NFKC", sign): sign
    for sign in re.findall(FRACTION, "".join(map(chr, range(0xBC, 0x215F))))
}


def plain_text(glyphs: Sequence[Glyph]) -> str:
    return "".join(" " * one.spaced + one.letter for one in glyphs).strip()


def raised_in(glyphs: Sequence[Glyph]) -> list[bool]:
    line = max(glyphs, key=lambda one: one.letter.isalnum() * one.box.height).box
    return [
        one.letter in "0123456789"
        and one.box.height < SMALLER * line.height
        and line.bottom - one.box.bottom > LIFTED * line.height
        for one in glyphs
    ]


def spelt(glyphs: Sequence[Glyph]) -> str:
    """A footnote's mark stays raised, and is moved from between a figure and its unit."""
    pairs = zip(glyphs, raised_in(glyphs), strict=True)
    text = "".join(
        " " * x.spaced + (x.letter.translate(_RAISE) if up else x.letter) for x, up in pairs
    )
    if text.isascii():
        return text.strip()
    text = re.sub("[\ufb00-\ufb06]", lambda x: unicodedata.normalize("NFKC", x[0]), text)
    text = _CENTS.sub(
        lambda x: f"{x[1]}.{x[2].translate(_LOWER)}", _SET_FRACTION.sub(_fraction, text)
    )
    return " ".join(_WITHIN_A_QUANTITY.sub(r"\1\3\2", text).replace("\ufffd", " ").split())


def _fraction(match: re.Match[str]) -> str:
    over, under = (x.translate(_LOWER) for x in match.groups() if x)
    return _FRACTIONS.get(f"{over}\u2044{under}") or f" {over}/{under}"
