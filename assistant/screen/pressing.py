"""Presses what the user named, or asks first. Nothing else in the project moves the pointer."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from assistant.core import phrases
from assistant.core.messages import Offer, Press
from assistant.devices.desktop.screen import Screen, Shot
from assistant.devices.desktop.system import Button, DesktopError
from assistant.screen import telling
from assistant.screen.looking import WindowLook, front_shot, look_at
from assistant.screen.naming import MOST_CHOICES, match
from model.core.errors import CancelCheck
from model.core.words import squashed
from model.perception.ocr.engines import Engine
from model.perception.screen.controls import Item
from model.perception.screen.pieces import Rect, grey

TICKED_KINDS = ("tick box", "option")
UNCHANGED = 0.985
"""How well a control's pixels match those that were read. Its glow may pulse."""
REACTING_SECONDS, PATIENCE_SECONDS, LOOK_EVERY = 0.3, 2.5, 0.15


class Outcome(NamedTuple):
    text: str
    look: WindowLook | None
    offer: Offer | None = None


class Presser:
    def __init__(self, engine: Engine, tell: Callable[[str], None]) -> None:
        self._engine, self._tell = engine, tell
        self._restless: tuple[int, list[Rect]] = 0, []
        """A look, and the rows whose changes the user had heard of by then."""

    def press(
        self, screen: Screen, order: Press, last: WindowLook | None, check: CancelCheck
    ) -> Outcome:
        """`last` is the look that the user last heard of."""
        shot = front_shot(screen)
        unchanged = last and last.shot.window == shot.window and _is_same(last.shot, shot)
        look = last if last and unchanged else look_at(shot, self._engine, check)
        if order.choice is None:
            found = self._by_name(order, look, last)
        elif last and last.number == order.look:
            found = self._as_chosen(order, last, look)
        else:
            found = Outcome(f"{phrases.PLACE_CHANGED} {telling.summary(look)}", look)
        if isinstance(found, Outcome):
            return found
        if order.how in ("tick", "untick") and found.chosen == (order.how == "tick"):
            return Outcome(phrases.ALREADY_SO.format(name=telling.named(found)), look)
        check()
        if not _is_in_place(look.shot, now := front_shot(screen), found):
            fresh = look_at(now, self._engine, check)
            return Outcome(f"{phrases.PLACE_CHANGED} {telling.summary(fresh)}", fresh)
        button: Button = "right" if order.how == "right-click" else "left"
        times = 1 + (order.how == "double-click")
        screen.system.click(now.window, *now.on_desktop(*found.target.centre), button, times)
        self._tell(phrases.PRESSED[order.how].format(name=_short(found)))
        return self._afterwards(screen, look, check)

    def _by_name(self, order: Press, look: WindowLook, last: WindowLook | None) -> Item | Outcome:
        items, exact, named = match(order.name, look.items)
        title = telling.title_of(look.shot.window)
        if order.how in ("tick", "untick") and any(x.kind not in TICKED_KINDS for x in items):
            order, exact = replace(order, how="press"), False
        missing = phrases.NO_SUCH_CONTROL.format(name=order.name, title=title)
        if not items:
            controls = telling.controls(look.items, telling.MOST_CONTROLS)
            return Outcome(f"{missing} {phrases.NOT_PRESSED} {controls}".rstrip(), look)
        self._restless = 0, []
        news = self._unheard(last, look) if last else ""
        if exact and order.sure and not (items[0].greyed or news):
            return items[0]
        opening = f"{news} {missing * (not named)}".strip()
        return _asking(order, look, items, opening, title * (last is None and named))

    def _unheard(self, last: WindowLook, look: WindowLook) -> str:
        """The same button under another message is another choice. A ticking clock is let pass."""
        if last.shot.window.id != look.shot.window.id:
            return telling.summary(look)
        known = self._restless[1] if self._restless[0] == last.number else []
        had = {squashed(x.text) for x in last.items}
        new = [x for x in look.items if squashed(x.text) not in had]
        self._restless = look.number, known + [x.place.grown(10**4, 2) for x in new]
        if all(any(row.holds(x.place) for row in known) for x in new):
            return ""
        return f"{phrases.PLACE_CHANGED} {telling.what_changed(last, look, closed=False)}".rstrip()

    def _as_chosen(self, order: Press, offered: WindowLook, look: WindowLook) -> Item | Outcome:
        wanted, window = offered.items[order.choice or 0], look.shot.window
        same = [x for x in look.items if x.text == wanted.text and x.place.holds(wanted.place)]
        if not same or window.id != offered.shot.window.id:
            return Outcome(f"{phrases.PLACE_CHANGED} {telling.summary(look)}", look)
        news = self._unheard(offered, look)
        return _asking(order, look, same[:1], news) if news else same[0]

    def _afterwards(self, screen: Screen, before: WindowLook, check: CancelCheck) -> Outcome:
        """A program may take a moment, and only light its button up meanwhile."""
        due, look, shot = time.monotonic() + PATIENCE_SECONDS, before, before.shot
        time.sleep(REACTING_SECONDS)
        while True:
            check()
            late = time.monotonic() > due
            try:
                earlier, shot = shot, front_shot(screen)
            except DesktopError:
                if late:
                    return Outcome(phrases.WINDOW_CLOSED, None)
            else:
                if (late or _is_same(earlier, shot)) and not _is_same(look.shot, shot):
                    look = look_at(shot, self._engine, check)
                closed = before.shot.window.id not in (x.id for x in screen.system.windows())
                if (news := telling.what_changed(before, look, closed)) or late:
                    return Outcome(news or phrases.NO_CHANGE, look)
            time.sleep(LOOK_EVERY)


def _short(item: Item) -> str:
    return " ".join(item.text.split()[:12]).rstrip(".:")


def _asking(
    order: Press, look: WindowLook, items: list[Item], opening: str, title: str = ""
) -> Outcome:
    names = telling.told_apart(look, items)
    if items[MOST_CHOICES:]:
        return Outcome(phrases.TOO_MANY_ALIKE.format(count=len(items), name=order.name), look)
    if items[1:]:
        choices = " ".join(f"Number {n}: {name}." for n, name in enumerate(names, 1))
        question = phrases.WHICH_ONE.format(how=order.how, choices=choices)
    else:
        wording = phrases.SHALL_I_IN if title else phrases.SHALL_I
        question = wording.format(how=order.how, name=telling.named(items[0]), title=title)
    numbers = tuple(map(look.items.index, items))
    offer = Offer(order.how, look.number, numbers, tuple(names))
    return Outcome(f"{opening} {question}".lstrip(), look, offer)


def _is_same(first: Shot, second: Shot) -> bool:
    return first.window.id == second.window.id and np.array_equal(first.image, second.image)


def _is_in_place(read: Shot, now: Shot, item: Item) -> bool:
    """Its window may have been moved, but nothing in or beside the control."""
    if read.window.id != now.window.id or read.image.shape != now.image.shape:
        return False
    place = item.place.grown(2 * item.place.height, 2)
    first, second = (grey(place.cut(shot.image)) for shot in (read, now))
    return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED).max()) > UNCHANGED
