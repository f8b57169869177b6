"""Reads Cyrillic and Greek with a small network of our own, as OCR drops most of their letters."""

import re

import numpy as np

from model.core.scene import Pixels
from model.perception.ocr.engines import Reading
from model.perception.ocr.figures import chances_of, shipped_network, spelt

VERSION = 1
CYRILLIC = "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъіїєјљњћђ"
GREEK = "αοετινσρκπμλυηάέίόωγδήχύθφώβξζψ"
"""The commonest first. Case is not read."""
LATIN = "_"
"""Stands for any Latin letter."""
ALPHABET = f"\0 {LATIN}{CYRILLIC}{GREEK}0123456789.,/-%:()"
_OWN = re.compile("[бгджзийлпфцчшщъыьэюяїєљњћђγδθλξπσφψωάέήίόύώ]")
"""Letters that no Latin one resembles, in either case."""
_SCRIPTS = [[ALPHABET.index(letter) for letter in script] for script in (CYRILLIC, GREEK)]
SURE = 0.88
JUDGED, RARE = 16, 15
"""Over so many letters of real words, their mean place in those lists is about 9."""


def read_other_alphabet(crop: Pixels, by_ocr: Reading) -> Reading | None:
    """None unless it is in one of them."""
    expected, letters = 1.3 * crop.shape[1] / len(crop), len(by_ocr.text.replace(" ", ""))
    if by_ocr.confidence > 0.97 and letters > expected and by_ocr.text.isascii():
        return None
    chances = chances_of(shipped_network("alphabets", VERSION), crop)
    other, own = sorted(_SCRIPTS, key=lambda script: chances[script].sum())
    share = chances[own].sum(0)
    latin = np.sum((chances[ALPHABET.index(LATIN)] > 0.5) & (share < 0.002))
    telling = len(_OWN.findall(spelt(chances, ALPHABET).text))
    # A line is in one script, which settles the letters that look the same in several.
    others = [*other, ALPHABET.index(LATIN)]
    chances[own] *= 1 + chances[others].sum(0) / np.maximum(share, 1e-12)
    chances[others] = 0
    read = spelt(chances, ALPHABET)
    more = len(read.text.replace(" ", "")) > letters or by_ocr.confidence < 0.85
    likely = telling > 2 * latin and len(read.text) > 3 and not _is_gibberish(read.text)
    if likely and more and read.confidence > SURE:
        return read._replace(text=re.sub(r"σ\b", "ς", read.text))
    return None


def _is_gibberish(text: str) -> bool:
    """A third script can pass for one of these, but then for its rare letters."""
    ranks = [script.index(c) for script in (CYRILLIC, GREEK) for c in text if c in script]
    return len(ranks) >= JUDGED and float(np.mean(ranks)) > RARE
