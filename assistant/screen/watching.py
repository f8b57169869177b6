"""Watches a window, with the menus and dialogs that it opens, and gives its new print."""

import re
import time
from typing import NamedTuple

from assistant.core import phrases
from assistant.devices.desktop.screen import Screen, Shot, belongs
from assistant.devices.desktop.system import AppWindow
from assistant.screen import telling
from assistant.screen.looking import front_shot
from model.core.errors import CancelCheck
from model.core.words import squashed, tokens
from model.perception.ocr.engines import Engine
from model.perception.screen.changes import Change, Tracker

QUICKEST, SLOWEST, SHARE = 0.05, 0.25, 0.006
"""Seconds between pictures. A still window is given about this share of a core."""
WINDOWS_EVERY, FIGURES_EVERY, GONE_SECONDS = 1.0, 5.0, 1.5


class News(NamedTuple):
    text: str
    at_once: bool = False
    last: bool = False


class Watch:
    def __init__(self, screen: Screen, engine: Engine, awaited: str = "") -> None:
        """With `awaited` words, it is silent until they appear."""
        self._screen, self._engine, self._awaited = screen, engine, awaited
        self.shot: Shot = front_shot(screen)
        self._home, self._windows = self.shot.window, screen.system.windows()
        self._others = {x.id for x in self._windows} - {self._home.id}
        """Those that were open already. A browser's other windows are not to be followed."""
        self._trackers = {self._home.id: Tracker(engine)}
        self._figures: dict[int, Change] = {}
        """By row, those that are waiting their turn."""
        self._listed_at = self._seen_at = self._figures_at = time.monotonic()

    def opening(self) -> str:
        """What is there already is not news."""
        tracker, title = self._trackers[self._home.id], telling.title_of(self._home)
        there = [x for _ in range(2) for x in tracker.step(self.shot.image, time.monotonic())]
        if not self._awaited:
            return phrases.WATCHING.format(title=title)
        already = (
            phrases.ALREADY_SAYS.format(text=x.piece.text)
            for x in there
            if self._holds(x.piece.text)
        )
        return phrases.WAITING_FOR.format(title=title, words=self._awaited) + next(already, "")

    def wait(self, check: CancelCheck) -> News:
        while True:
            check()
            started = time.thread_time()
            if news := self._step(time.monotonic()):
                return news
            if self._trackers[self.shot.window.id].settled:
                time.sleep(min(max((time.thread_time() - started) / SHARE, QUICKEST), SLOWEST))
            else:
                time.sleep(QUICKEST)

    def _holds(self, text: str) -> bool:
        """ "40% complete" is not yet "complete"."""
        if re.search(r"(?<![\d.,])\d\d?([.,]\d+)? ?%", text) and not re.search(
            r"\d", self._awaited
        ):
            return False
        wanted, words = squashed(self._awaited), tokens(text)
        spans = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        return any("".join(span) == wanted for span in spans)

    def _current(self, now: float) -> AppWindow | None:
        """The program's topmost window. The list is slow, so it is kept while all is still."""
        tracker = self._trackers[self.shot.window.id]
        if now - self._listed_at > WINDOWS_EVERY or not tracker.settled:
            self._windows, self._listed_at = self._screen.system.windows(), now
        home, others = self._home, self._others
        own = [x for x in self._windows if x.id == home.id or belongs(x, home)]
        fresh = (x for x in own if x.id not in others)
        return next(fresh, own[0] if own and home.popup else None)

    def _step(self, now: float) -> News | None:
        if not (window := self._current(now)):
            self._trackers[self.shot.window.id].settled = False
            gone = now - self._seen_at > GONE_SECONDS
            return News(phrases.WATCHED_GONE, last=True) if gone else None
        before, self._seen_at = self.shot.window, now
        self.shot = self._screen.shot(window, self._windows)
        is_new = window.id not in self._trackers
        kept = {x.id for x in self._windows}
        self._trackers = {n: x for n, x in self._trackers.items() if n in kept}
        changes = self._trackers.setdefault(window.id, Tracker(self._engine)).step(
            self.shot.image, now
        )
        retitled = window.id == before.id and _words(window.title) != _words(before.title)
        lines = [telling.title_of(window).strip('"')] * (is_new or retitled)
        if self._awaited:
            found = [x for x in (*lines, *(one.piece.text for one in changes)) if self._holds(x)]
            return (
                News(phrases.IT_NOW_SAYS.format(text=telling.in_quotes(found[0])), last=True)
                if found
                else None
            )
        if lit := [x.piece.text for x in changes if x.kind == "highlight"]:
            return News(lit[0], at_once=True)
        lines += self._due(changes, now)
        runs_on = (
            x if x[-1] in ".!?:;," or y[:1].islower() else f"{x};"
            for x, y in zip(lines, [*lines[1:], "a"], strict=False)
        )
        return News(" ".join(runs_on)) if lines else None

    def _due(self, changes: list[Change], now: float) -> list[str]:
        """A count that keeps changing is said only now and then, and always as it last stood."""
        for change in changes:
            place = change.piece.place
            self._figures = {
                n: x for n, x in self._figures.items() if not place.holds(x.piece.place)
            }
            if change.kind == "figure":
                self._figures[place.top] = change
        due = [x for x in changes if x.kind == "line"]
        if self._figures and now - self._figures_at > FIGURES_EVERY:
            due, self._figures, self._figures_at = [*due, *self._figures.values()], {}, now
        unclear = f", {phrases.UNCLEAR_PRINT}"
        return [x.piece.text + unclear * (x.piece.confidence < telling.CLEAR) for x in due]


def _words(title: str) -> list[str]:
    """A title may hold a count or a clock."""
    return [word for word in tokens(title) if word.isalpha()]
