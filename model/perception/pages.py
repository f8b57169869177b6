"""The Scenes of a document's pages, each read when it is first wanted."""

from dataclasses import replace

from model.core.documents import Document, Pdf
from model.core.errors import CancelCheck
from model.core.page_names import LAST, THIS
from model.core.scene import Scene
from model.perception.models import PerceptionModels
from model.perception.perceiver import read_scene
from model.perception.typeset import TypesetReader

WITH_PIXELS = 10
"""Only the pages that were last used keep their pictures."""


class Pages:
    """Of a file, or with no file, of the camera. `current` is the one that the user is at."""

    def __init__(self, models: PerceptionModels, document: Document | None = None) -> None:
        self._models, self.document, self.current = models, document, 0
        self._scenes: dict[int, Scene] = {}
        self._bare: dict[int, Scene] = {}
        """Scans that were read, less their pictures. A page with its own text is quick to redo."""
        self._typeset = TypesetReader(models, document) if isinstance(document, Pdf) else None

    def __len__(self) -> int:
        return len(self._scenes if self.document is None else self.document)

    def add(self, scene: Scene) -> None:
        self.current = len(self)
        self._scenes[self.current] = scene

    def index_of(self, number: int) -> int | None:
        """From 0, for a page as the user names it. None if there is no such page."""
        index = {LAST: len(self) - 1, THIS: self.current}.get(number, number - 1)
        return index if 0 <= index < len(self) else None

    def known_text(self, page: int) -> str | None:
        """None if OCR has yet to read it."""
        if scene := self._scenes.get(page) or self._bare.get(page):
            return scene.text
        return self.document.text(page) if self.document else None

    def scene(self, page: int, check: CancelCheck) -> Scene:
        if self.document is None:
            return self._scenes[page]
        kept = page in self._scenes
        self._scenes[page] = (
            self._scenes.pop(page) if kept else self._read(self.document, page, check)
        )
        if len(self._scenes) > WITH_PIXELS:
            old = self._scenes.pop(oldest := next(iter(self._scenes)))
            if not old.exact:
                self._bare[oldest] = replace(old, image=old.image[:1, :1].copy())
        return self._scenes[page]

    def _read(self, document: Document, page: int, check: CancelCheck) -> Scene:
        check()
        if page in self._bare:
            return replace(self._bare[page], image=document.image(page))
        if self._typeset:
            return self._typeset.read(page, check)
        return read_scene(self._models, document.image(page), check)
