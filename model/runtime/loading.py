"""Loads each model when it is first needed. One that fails is reported once, and done without."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from model.core import phrases
from model.core.catalogue import ModelChoice
from model.core.errors import first_line
from model.runtime.device_choice import choose_device

T = TypeVar("T")


class Loader:
    def __init__(self, choice: ModelChoice, notify: Callable[[str], None]) -> None:
        self.choice = choice
        self.notify = notify
        self.problems: dict[str, str] = {}
        """Why each part that was tried could not be loaded as chosen."""
        self.loading_seconds = 0.0
        self._one_at_a_time = threading.RLock()
        """For PyTorch's models: two threads that import one library can each get half of it."""

    @cached_property
    def device(self) -> str:
        """Raises `InputError` if the chosen device is not there."""

        def unusable(reason: str) -> None:
            self.problems["device"] = reason
            self.notify(phrases.GPU_FAILED)

        started = time.perf_counter()
        device = choose_device(self.choice.device, unusable)
        self.loading_seconds += time.perf_counter() - started
        return device

    def _first(self, part: str, loaders: list[Callable[[], T]]) -> T | None:
        started = time.perf_counter()
        loaded = None
        for load in loaders:
            try:
                loaded = load()
                break
            except Exception as error:  # a damaged file can fail in any way
                self.problems.setdefault(part, first_line(error))
        self.loading_seconds += time.perf_counter() - started
        if part in self.problems:
            wording = phrases.MODEL_REPLACED if loaded else phrases.MODEL_MISSING
            wording = phrases.NO_CAPTIONER if part == "captioner" else wording
            self.notify(wording.format(part=phrases.PARTS[part]))
        return loaded
