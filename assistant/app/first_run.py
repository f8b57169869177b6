"""The first run: talks the user through the download, and remembers that the tour was given."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from assistant.app.needed_models import NeededModel, needed_models, suffices
from assistant.core import console, phrases
from assistant.core import messages as m
from assistant.core.settings import Settings
from assistant.devices.processes import Child, HelperError
from model.core.files import data_folder
from model.runtime import hub

STEP_PERCENT = 10
SOONEST_SECONDS, LATEST_SECONDS = 10.0, 60.0
"""Progress is told at each step, but no sooner than the one, and no later than the other."""


def tour_marker() -> Path:
    """An empty file. While it is missing, each start is a first run."""
    return data_folder() / "tour-given"


def remember_tour() -> None:
    with suppress(OSError):
        tour_marker().parent.mkdir(parents=True, exist_ok=True)
        tour_marker().touch()


def spoken_size(size: int) -> str:
    if size >= 1e9:
        return phrases.GIGABYTES.format(amount=size / 1e9)
    return phrases.MEGABYTES.format(amount=max(size / 1e6, 1))


class Download:
    def __init__(self, settings: Settings, post: Callable[[m.Event], None]) -> None:
        self._settings, self._post = settings, post
        self._skipped = threading.Event()

    def skip(self) -> None:
        self._skipped.set()

    def run(self, device: Callable[[], str]) -> bool:
        """Whether the needed models are here now. With them all, the network is not touched."""
        if self._has_enough("cpu") or self._has_enough(device()):
            return True
        if hub.offline_by_choice():
            return False
        self._post(m.Downloading(0))
        try:
            self._fetch(
                [one for one in needed_models(self._settings, device()) if not one.is_here()]
            )
        except HelperError as error:
            console.note(str(error))
        self._post(m.Downloading(None))
        if enough := self._has_enough(device()):
            served = self._settings.server
            self._post(m.Notice(phrases.DOWNLOAD_ENDED if served else phrases.DOWNLOAD_DONE))
        elif self._skipped.is_set():
            self._post(m.Notice(phrases.DOWNLOAD_SKIPPED))
        else:
            self._post(m.Fault(phrases.DOWNLOAD_FAILED))
        return enough

    def _has_enough(self, device: str) -> bool:
        here = {one.job for one in needed_models(self._settings, device) if one.is_here()}
        return suffices(self._settings, here)

    def _fetch(self, models: list[NeededModel]) -> None:
        size = fetched = told = percent = 0
        told_at = time.monotonic()
        with closing(Child("assistant.app.needed_models")) as helper:
            helper.send("fetch", [tuple(model) for model in models])
            while not self._skipped.is_set():
                match helper.poll(0.2):
                    case ("size", size, fetched) if size:
                        wording = phrases.DOWNLOAD_RESUMES if fetched else phrases.DOWNLOAD_STARTS
                        self._post(m.Notice(wording.format(size=spoken_size(size - fetched))))
                        told, told_at = 100 * fetched // size, time.monotonic()
                    case ("fetched", count):
                        fetched += count
                    case ("missing", reason):
                        console.note(reason)
                    case ("finished",):
                        return
                if size and (now := min(100 * fetched // size, 99)) != percent:
                    percent = now
                    self._post(m.Downloading(percent))
                wait = SOONEST_SECONDS if percent >= told + STEP_PERCENT else LATEST_SECONDS
                if time.monotonic() - told_at > wait:
                    told, told_at = percent, time.monotonic()
                    self._post(m.Notice(phrases.DOWNLOAD_PROGRESS.format(percent=percent)))
