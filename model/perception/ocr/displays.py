"""Joins our reading of a display's digits to OCR's. A figure is undisputed only if they agree."""

import re

from model.core.scene import Pixels
from model.perception.ocr.crops import crop_of, shared_area, size_of
from model.perception.ocr.engines import Engine, Reading
from model.perception.ocr.lines import TextRegion
from model.perception.ocr.segments import read_segments

SIDE, CLOSE_SIDE = 512, 1400
FIRM, TRIED = 0.8, 3
_FIGURE = re.compile(r"-?\d(?:[\d .,:]*\d)?")


def with_displays(
    engine: Engine, image: Pixels, found: list[TextRegion], closely: bool
) -> list[TextRegion]:
    figures = [
        x.quad
        for x in found
        if _digits(x.reading.text) and len(_FIGURE.sub("", x.reading.text)) < 3
    ]
    largest = sorted(figures, key=lambda quad: -size_of(quad)[1])[:TRIED]
    for ours in read_segments(image, CLOSE_SIDE if closely else SIDE, largest):
        under = [
            max(shared_area(x.quad, ours.quad), shared_area(ours.quad, x.quad)) > 0.45
            for x in found
        ]
        rivals = [one for one, hidden in zip(found, under, strict=True) if hidden]
        if settled := _settled(engine.recognise(crop_of(image, ours.quad)), ours, rivals):
            found = [*(x for x, hidden in zip(found, under, strict=True) if not hidden), settled]
    return found


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _settled(again: Reading, ours: TextRegion, rivals: list[TextRegion]) -> TextRegion | None:
    """What replaces the `rivals`, if anything. `again` is OCR's reading of just our digits."""
    digits, firm = _digits(ours.reading.text), min(ours.reading.confidences) > FIRM
    if not firm and (len(digits) < 2 or ours.reading.confidence < 0.75):
        return None
    for rival in rivals:
        if (figure := _FIGURE.search(rival.reading.text)) and _digits(figure.group()) == digits:
            return _with_our_marks(rival, figure, ours.reading) if len(rivals) == 1 else None
    clear = [one for one in rivals if one.reading.confidence > 0.88]
    if any(re.search(r"[^\W\d]{2}", one.reading.text) for one in clear):
        return None  # ordinary print
    if (
        len(rivals) == 1
        and clear
        and len(theirs := _digits(clear[0].reading.text)) >= len(digits) - 1 > 0
    ):
        # We found a part of its number, or took a currency's sign for a digit.
        part = digits in theirs or (digits[1:] == theirs and not clear[0].reading.text[0].isalnum())
        surer = clear[0].reading.confidence > min(ours.reading.confidences)
        if part or (surer and theirs not in digits):
            return clear[0]._replace(on_display=True, disputed=not part) if firm else None
    if any(len(_digits(one.reading.text)) > len(digits) for one in clear):
        return None
    if set(digits) == {"1"} and len(digits) < 3:
        return None
    if _digits(again.text) == digits and (firm or len(digits) > 1):
        return ours._replace(
            disputed="." in again.text.strip(".") and not re.search("[.:]", ours.reading.text)
        )
    return ours._replace(disputed=True) if firm and len(digits) > 1 else None


def _with_our_marks(rival: TextRegion, figure: re.Match[str], ours: Reading) -> TextRegion:
    """OCR often drops a display's sign or point, and keeps the unit beside it."""
    theirs, (text, confidences) = figure.group().replace(",", "."), rival.reading
    if any(theirs.count(mark) > ours.text.count(mark) for mark in "-.:") and ":" not in ours.text:
        return rival._replace(on_display=True, disputed=rival.reading.confidence < 0.97)
    same = theirs.replace(" ", "") == ours.text
    mine = (
        (max(min(confidences), min(ours.confidences)),) * len(ours.text)
        if same
        else ours.confidences
    )
    start, end = figure.span()
    reading = Reading(
        text[:start] + ours.text + text[end:], confidences[:start] + mine + confidences[end:]
    )
    return TextRegion(rival.quad, reading, on_display=True)
