"""What can be compared of the thing in view. The slow parts are worked out when first wanted."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from model.answering.belongings.store import Belonging
from model.answering.text.page import Page
from model.core.errors import CancelCheck
from model.core.scene import Box, Line
from model.core.words import tokens
from model.perception.held import Held
from model.perception.models import PerceptionModels

CLEAR = 0.9
MIDDLE = Box(0.15, 0.15, 0.85, 0.85)


def words_of(lines: Sequence[Line]) -> dict[str, float]:
    lines = sorted(lines, key=lambda line: min(line.page.height, line.page.width))
    heights = {
        x: min(line.page.height, line.page.width) for line in lines for x in tokens(line.text)
    }
    heights = {x: height for x, height in heights.items() if len(x) > 1 or x.isdigit()}
    tallest = max(heights.values(), default=1)
    return {word: round(height / tallest, 2) for word, height in heights.items()}


def _listed(vector: np.ndarray) -> list[float]:
    return list((vector / (np.linalg.norm(vector) or 1)).astype(float).round(4).tolist())


class View:
    def __init__(self, models: PerceptionModels, page: Page, check: CancelCheck) -> None:
        self._models, self._image, self._check = models, page.scene.image, check
        self.is_medicine = page.is_medicine
        self.lines = [line for line in page.scene.lines if line.confidence >= CLEAR]
        self.words = words_of(self.lines)

    @cached_property
    def _held(self) -> Held | None:
        """It is sought between the middle of the view and the middle of the print."""
        if (matcher := self._models.matcher) is None:
            return None
        centres, areas = [x.box.centre for x in self.lines], [x.page.area for x in self.lines]
        x, y = (np.average(centres, 0, areas) + 0.5) / 2 if sum(areas) else (0.5, 0.5)
        return matcher.held(self._image, (x, y))

    @cached_property
    def own_lines(self) -> list[Line]:
        """Without the print on a shelf or a wall behind it."""
        return [line for line in self.lines if self._held is None or self._held.bears(line.box)]

    @cached_property
    def own_words(self) -> dict[str, float]:
        return words_of(self.own_lines)

    @property
    def colours(self) -> list[float]:
        return _listed(self._held.colours) if self._held else []

    def features(self, model: str) -> list[float]:
        """By the model of this name, if that is in use."""
        if model == self._models.choice.matcher:
            return _listed(self._held.features) if self._held else []
        return self._appearance if model == self._models.choice.features else []

    @cached_property
    def _appearance(self) -> list[float]:
        """For when there is no matcher. Of the print and its surroundings, or of the middle."""
        if (model := self._models.features) is None:
            return []
        box = MIDDLE
        if self.lines:
            corners = np.array([line.box for line in self.lines])
            box = Box(*corners[:, :2].min(0) - 0.05, *corners[:, 2:].max(0) + 0.05)
        return _listed(model.features(self._image, [box], self._check)[0])

    def kept_as(self, name: str) -> Belonging:
        """No word of a medicine is left out, though the outline may have missed it."""
        model = self._models.choice.matcher if self._held else self._models.choice.features
        words = self.words if self.is_medicine else self.own_words
        return Belonging(name, words, self.features(model), model, self.colours, self.is_medicine)
