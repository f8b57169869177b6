"""How figures are printed around the world, for both finding them and speaking them."""

import re
from functools import cache

from num2words import num2words

FRACTION = r"[\u00bc-\u00be\u2153-\u215e]"
RAISED = "\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079"
"""The digits of a footnote's mark or a power, from 0 to 9."""
GROUPED = (
    r"(?<![\d.,])(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"  # 1,275.30
    r"|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?"  # 1,25,000
    r"|[1-9]\d{0,2}(?:'\d{3})+(?:[.,]\d+)?"  # 1'275.30
    r"|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+|\.\d{3}(?!,\d))"  # 1.275,30 and 1.250.000
    r"|[1-9]\d{0,2}(?: \d{3})+(?:,\d\d|(?= ?\u20ac))"  # 2 418,90, but not "take 2 500 mg tablets"
    r"|[1-9]\d{0,2}(?: \d{3})* 000(?! \d)"  # 10 000
    r")(?!\d)"
)
"""A figure whose thousands are parted."""


def ungrouped(figure: str) -> str:
    """Only its digits and any decimal point: "1.275,30" becomes "1275.30"."""
    if re.fullmatch(GROUPED, figure) or " " in figure:
        figure = figure.replace(re.sub(r"\d", "", figure)[0], "")
    return figure.replace(",", ".")


def plain_marks(text: str) -> str:
    """A typesetter's dashes, raised points and thin spaces, as a keyboard has them.

    The length does not change.
    """
    text = re.sub(r"[\u2010-\u2013\u2212]", "-", text)
    text = re.sub(r"(?<=\d)[\u00b7\u2022\u2219\u22c5](?=\d)", ".", text)
    return re.sub(r"(?<=\d)[\u2009\u202f\u2019](?=\d{3}(?!\d))", "'", text)


@cache
def _spellings() -> tuple[dict[str, str], re.Pattern[str]]:
    figures = {num2words(n): str(n) for n in range(99, -1, -1)}
    return figures, re.compile(rf"(?ia)\b(?:{'|'.join(figures).replace('-', '[ -]')})\b")


def in_figures(text: str) -> str:
    """Such as "22 kilos", for "twenty two kilos"."""
    figures, spelt = _spellings()
    return spelt.sub(lambda match: figures[match[0].lower().replace(" ", "-")], plain_marks(text))
