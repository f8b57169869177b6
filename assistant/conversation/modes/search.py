"""Watches until something appears, and then says where it is by the clock."""

import math
from collections.abc import Callable

from assistant.core import phrases
from assistant.core.messages import Mode
from model.answering.models import Models
from model.answering.searching import as_field, search, sought_words
from model.answering.skills import places
from model.core.answer import Answer, as_answer, declined
from model.core.errors import CancelCheck
from model.core.scene import Scene, SceneObject

REMINDER_SECONDS, GIVE_UP_SECONDS = 20.0, 120.0
MIDDLE = 0.12


def clock_position(x: float, y: float) -> str:
    """From fractions of the view as the user faces it. Twelve o'clock is up."""
    right, up = x - 0.5, 0.5 - y
    if math.hypot(right, up) < MIDDLE:
        return phrases.FOUND_IN_MIDDLE
    hour = round(math.degrees(math.atan2(right, up)) / 30) % 12
    return phrases.FOUND_AT.format(hour=hour or 12, place=phrases.CLOCK_PLACES[hour])


class Search:
    def __init__(self, mode: Mode, models: Models, tell: Callable[[str], None], now: float) -> None:
        self._mode, self._models, self._tell = mode, models, tell
        self._started = self._reminded = now
        self._is_field = as_field(models, mode.target) is not None
        self._warned = bool(models.memory.called(mode.target))
        """Or needs no warning that it can be found only in print."""

    def step(self, scene: Scene, now: float, check: CancelCheck) -> Answer | None:
        """An answer ends the search."""
        target = self._mode.target
        finding = search(self._models, scene, target, lambda: self._objects(scene, check))
        if finding:
            x, y = finding.evidence[-1 if self._is_field else 0].box.centre
            swapped = (self._mode.faces == "towards") != scene.orientation.mirrored
            return as_answer(finding.followed_by(clock_position(1 - x if swapped else x, y)))
        if now - self._started > GIVE_UP_SECONDS:
            return as_answer(declined(phrases.NOT_FOUND.format(name=target)))
        if now - self._reminded > REMINDER_SECONDS:
            only_in_print = not (self._warned or self._is_field or self._is_an_object())
            self._tell(" ".join([phrases.STILL_FINDING, *[phrases.ONLY_IN_PRINT] * only_in_print]))
            self._reminded, self._warned = now, True
        return None

    def _is_an_object(self) -> bool:
        detector, words = self._models.detector, sought_words(self._mode.target)
        return bool(
            detector and any(places.is_called(x, words[-1:]) for x in detector.labels.values())
        )

    def _objects(self, scene: Scene, check: CancelCheck) -> list[SceneObject]:
        """The detector takes seconds, so it runs only for a thing that it knows."""
        detector = self._models.detector
        return detector.detect(scene.image, check) if detector and self._is_an_object() else []
