"""A window's print as items, each with what kind of control it looks like, and its state."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from model.core.errors import CancelCheck
from model.core.scene import Pixels
from model.perception.ocr.engines import Engine
from model.perception.ocr.recognition import MAX_LINES, MIN_CONFIDENCE, TooMuchTextError
from model.perception.screen.pieces import Rect, find_lines, grey, in_rows, read_piece, split
from model.perception.screen.shapes import (
    Holder,
    Look,
    Surfaces,
    differs,
    holder_at,
    is_vivid,
    look_of,
)

Kind = Literal["text", "button", "tick box", "option", "link", "item", "field"]
FAINT = 0.66
"""Greyed-out print has less than this share of the contrast of the window's clearest."""
NAME_WORDS = 4
"""The most in the name of a menu or a tab."""


@dataclass(frozen=True)
class Item:
    text: str
    place: Rect
    target: Rect
    """Where a click goes."""
    confidence: float = 1.0
    kind: Kind = "text"
    chosen: bool = False
    """It is ticked, selected or highlighted."""
    greyed: bool = False

    @property
    def is_control(self) -> bool:
        return self.kind != "text"


def read_window(
    engine: Engine, image: Pixels, check: CancelCheck, menu: bool = False
) -> list[Item]:
    """In reading order. All of a `menu` can be pressed. Raises `TooMuchTextError`."""
    lines, levels = find_lines(engine, image), grey(image)
    if len(lines) > MAX_LINES:
        raise TooMuchTextError
    items = list[Item]()
    for place, holder in _pieces(image, [x for line in lines for x in split(levels, line)]):
        check()
        text, _, confidence = read_piece(engine, image, place)
        if confidence >= MIN_CONFIDENCE and any(map(str.isalnum, text)):
            item = Item(text, place, holder.place if holder else place, confidence)
            kind: Kind = "option" if holder and holder.round else "tick box"
            items.append(replace(item, kind=kind, chosen=holder.marked) if holder else item)
    items = [items[n] for row in in_rows([x.place for x in items]) for n in row]
    surfaces = Surfaces(image)
    faces = {x.place: surfaces.under(x.place) for x in items}
    looks = {x.place: look_of(image, x.place) for x in items}
    items = [_by_its_face(x, items, faces, looks[x.place], image) for x in items]
    items = _with_lists(_with_bars(items, faces, looks, image), faces, looks, menu)
    return _with_labels(_joined(_with_states(items, looks), faces))


def _pieces(image: Pixels, places: list[Rect]) -> Iterator[tuple[Rect, Holder | None]]:
    """Each with its tick box, which is cut from the print if the detector took them as one."""
    levels, found = grey(image), list[tuple[Rect, Holder | None]]()
    for place in places:
        holder = holder_at(image, place)
        if holder and holder.place.right > place.left:
            rest = place._replace(left=holder.place.right + 1)
            found += [(x, holder) for x in split(levels, rest)][:1] if rest.width > 3 else []
            found += [(place, None)] * (rest.width <= 3)
        else:
            found.append((place, holder))
    holders = [holder.place for _, holder in found if holder]
    seen = list[Rect]()
    for place, holder in found:
        if min(place.width, place.height) > 2 and not any(x.holds(place) for x in holders + seen):
            seen.append(place)
            yield place, holder


def _by_its_face(
    item: Item, items: list[Item], faces: dict[Rect, Rect], look: Look, image: Pixels
) -> Item:
    """A button is a small face with its print in the middle. A field has its print at the start."""
    place, face = item.place, faces[item.place]
    sharing = [x.place for x in items if faces[x.place] == face]
    size = max(x.height for x in sharing)
    low = face.height < (len(sharing) + 4) * size and len(in_rows(sharing)) == len(sharing) < 3
    if item.is_control or not low or face.width > 0.98 * image.shape[1]:
        return item
    before, after = place.left - face.left, face.right - place.right
    return replace(item, kind="button" if after < before + 1.5 * size else "field")


def _with_bars(
    items: list[Item], faces: dict[Rect, Rect], looks: dict[Rect, Look], image: Pixels
) -> list[Item]:
    """Menus and tabs are short names, close together in a row near the top."""
    items = list(items)
    for row in in_rows([x.place for x in items])[:3]:
        bar = [items[n] for n in row]
        gaps = np.array([x.place.left for x in bar[1:]]) - [x.place.right for x in bar[:-1]]
        names = all(len(x.text.split()) <= NAME_WORDS and x.text[-1] not in ":." for x in bar)
        names = names and not any(x.text[0].islower() for x in bar)
        bare = [x for x in bar if x.kind == "text"]
        plain = all(x.kind in ("text", "button") for x in bar)
        if not (bare and len(gaps) and names and plain and gaps.max() < 6 * bar[0].place.height):
            continue
        marked = [x for x in bar if _is_underlined(image, x.place)]
        marked = marked or (bare if len(bare) < len(bar) else _odd_ones(bar, looks))
        for n in row:
            items[n] = replace(items[n], kind="item", chosen=marked == [items[n]])
    return items


def _is_underlined(image: Pixels, place: Rect) -> bool:
    under = place._replace(top=place.bottom + 1, bottom=place.bottom + 2 * place.height).cut(image)
    return any(is_vivid(np.median(row, axis=0)) for row in under)


def _odd_ones(items: list[Item], looks: dict[Rect, Look]) -> list[Item]:
    """Those whose ground no other has."""
    grounds = [looks[x.place].ground for x in items]
    alone = (sum(not differs(own, x) for x in grounds) == 1 for own in grounds)
    return [item for item, odd in zip(items, alone, strict=True) if odd]


def _with_lists(
    items: list[Item], faces: dict[Rect, Rect], looks: dict[Rect, Look], menu: bool
) -> list[Item]:
    """A list shows by its highlight: a band under one of several names that start in line."""
    rows = [x for x in items if x.kind not in ("tick box", "option")]
    listed = dict.fromkeys(rows if menu else (), False)
    for item in rows:
        size, band = item.place.height, faces[item.place]
        column = [
            x
            for x in rows
            if abs(x.place.left - item.place.left) < size / 2
            and (menu or np.abs(np.subtract(faces[x.place], band)[::2]).max() < 0.6 * size)
        ]
        run = column if menu else _stacked(column, item, 3.2 * size)
        odd = _odd_ones(run, looks)
        stands_out = odd == [item] or (item in odd and is_vivid(looks[item.place].ground))
        if run[1:] and stands_out and band.height < 3.5 * size and (menu or item.kind != "button"):
            listed |= dict.fromkeys(run, False) | {item: True}
    return [replace(x, kind="item", chosen=listed[x]) if x in listed else x for x in items]


def _stacked(column: list[Item], item: Item, most: float) -> list[Item]:
    """Those of a column that follow each other closely, above and below this one."""
    tops = np.array([x.place.top for x in column])
    groups = np.cumsum([0, *(np.diff(tops) > most)])
    return [x for x, n in zip(column, groups, strict=True) if n == groups[column.index(item)]]


def _with_states(items: list[Item], looks: dict[Rect, Look]) -> list[Item]:
    clearest = max((look.contrast for look in looks.values()), default=0)
    vivid = [x for x in items if x.kind == "button" and is_vivid(looks[x.place].ground)]
    buttons = sum(x.kind == "button" for x in items)

    def with_state(item: Item) -> Item:
        ground, ink = look = looks[item.place]
        if item.kind == "text" and is_vivid(ink) and ink.argmax() == 2 and not is_vivid(ground):
            return replace(item, kind="link")
        faint = look.contrast < FAINT * clearest and not (is_vivid(ground) or is_vivid(ink))
        chosen = item.chosen or (vivid == [item] and buttons > 1)
        return replace(item, chosen=chosen, greyed=faint)

    return list(map(with_state, items))


def _joined(items: list[Item], faces: dict[Rect, Rect]) -> list[Item]:
    """A name or a sentence that is wrapped is one item, or its second line would pass for one."""
    whole, ends = list[Item](), list[Rect]()
    for item in items:
        place = item.place
        for n, (start, end) in enumerate(zip(whole, ends, strict=True)):
            below = 0 <= place.top - end.bottom < end.height
            in_line = place.left < end.right and end.left < place.right
            runs_on = item.kind == "text" and item.text[0].islower() and " " in start.text
            one_button = item.kind == start.kind == "button" and faces[place] == faces[end]
            if below and in_line and (one_button or (runs_on and start.kind != "item")):
                confidence = min(start.confidence, item.confidence)
                whole[n] = replace(start, text=f"{start.text} {item.text}", confidence=confidence)
                ends[n] = place
                break
        else:
            whole.append(item)
            ends.append(place)
    return whole


def _with_labels(items: list[Item]) -> list[Item]:
    """A field is named by the words before it, with what it holds."""
    whole = items[:1]
    for item in items[1:]:
        label = whole[-1]
        level = abs(label.place.centre[1] - item.place.centre[1]) < item.place.height
        if item.kind == "field" and label.kind == "text" and level:
            whole[-1] = replace(item, text=f"{label.text.rstrip(':')}: {item.text}")
        else:
            whole.append(item)
    return whole
