"""Keeps the pages that are shown to the camera, one after another, as one document."""

import time

from rapidfuzz import fuzz

from model.answering.models import Models
from model.core.scene import Scene
from model.core.words import numbers
from model.perception.pages import Pages

MAX_PAGES = 30
FORGOTTEN_AFTER, FIRST_PAGE_WITHIN = 600.0, 120.0
ALIKE = 90


class Gathering:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._scenes: list[Scene] = []
        self._last_read: Scene | None = None
        self._used_at = self._read_at = 0.0
        self.current = 0

    def end(self) -> None:
        self._scenes, self._last_read = [], None

    def was_read(self, scene: Scene) -> None:
        """A page that was just read aloud is the first, if the user then turns to another."""
        self._last_read, self._read_at = scene if scene.lines else None, time.monotonic()

    def index_of(self, scene: Scene) -> int | None:
        return next((n for n, one in enumerate(self._kept()) if _same_page(one, scene)), None)

    def add(self, scene: Scene) -> bool:
        """False if there is no room."""
        first = self._last_read if time.monotonic() - self._read_at < FIRST_PAGE_WITHIN else None
        if not self._kept() and first and not _same_page(first, scene):
            self._scenes = [first]
        if room := len(self._scenes) < MAX_PAGES:
            self._scenes, self.current = [*self._scenes, scene], len(self._scenes)
        return room

    def pages(self, in_view: Scene | None = None) -> Pages:
        """Those that were kept, and after them the one in view, if it is new."""
        scenes, pages, current = [*self._kept()], Pages(self._models), self.current
        if scenes and in_view and in_view.lines:
            current = len(scenes) if (known := self.index_of(in_view)) is None else known
            scenes[current : current + 1] = [in_view]
        for scene in scenes:
            pages.add(scene)
        pages.current = current
        return pages

    def _kept(self) -> list[Scene]:
        if time.monotonic() - self._used_at > FORGOTTEN_AFTER:
            self._scenes = []
        self._used_at = time.monotonic()
        return self._scenes


def _same_page(a: Scene, b: Scene) -> bool:
    return fuzz.ratio(a.text, b.text) > ALIKE and set(numbers(a.text)) == set(numbers(b.text))
