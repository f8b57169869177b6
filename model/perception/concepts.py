"""The everyday things that CLIP finds the picture most like."""

from importlib import resources
from pathlib import Path

import numpy as np

from model.core.errors import CancelCheck
from model.core.scene import Concept, Pixels
from model.core.words import word_list
from model.perception.seeing import Notify, as_input, opened


class ConceptRanker:
    def __init__(self, folder: Path, device: str, notify: Notify) -> None:
        labels = Path(str(resources.files("assets")), "things.txt")
        self._run = opened("concepts", folder, device, notify, labels)

    def rank(self, image: Pixels, count: int, check: CancelCheck) -> list[Concept]:
        """By the square in the middle, as CLIP was taught."""
        side = min(image.shape[:2])
        top, left = ((length - side) // 2 for length in image.shape[:2])
        middle, size = image[top : top + side, left : left + side], self._run.facts["side"]
        (chances,) = self._run("rank", as_input(self._run, middle, (size, size)), check=check)
        labels = word_list("things")
        return [Concept(labels[n], float(chances[n])) for n in np.argsort(-chances)[:count]]
