"""Guides the user over a page that is too small to be read whole, and joins its parts."""

from collections.abc import Callable

from assistant.core import phrases
from model.core.scene import Orientation, Pixels, Scene
from model.perception.mosaic import Mosaic

ABANDONED_SECONDS = 45.0


class Sweep:
    def __init__(self, tell: Callable[[str], None], now: float) -> None:
        self._tell, self._mosaic, self._said = tell, Mosaic(), ""
        self._orientation: Orientation | None = None
        self._progress_at = now
        self.finished = False

    @property
    def has_begun(self) -> bool:
        return self._orientation is not None

    def begin(self, scene: Scene, now: float) -> None:
        """The first part is read, to learn which way up the page is and that it is near enough."""
        if scene.too_small or not scene.lines:
            self._guide(phrases.SWEEP_CLOSER if scene.too_small else phrases.SWEEP_NO_PAGE, now)
        else:
            self._orientation = scene.orientation

    def step(self, view: Pixels, now: float) -> None:
        assert self._orientation
        parts = len(self._mosaic)
        if not self._mosaic.add(self._orientation.apply(view)):
            self._guide(phrases.SWEEP_LOST, now)
            return
        if len(self._mosaic) > parts:
            self._progress_at, self._said = now, ""
        if unseen := self._mosaic.unseen():
            self._guide(phrases.SWEEP_ON[unseen[0]], now)
        else:
            self.finished = True

    def page(self) -> Pixels | None:
        """What has been seen of it. The user is told if that may not be all."""
        if not len(self._mosaic):
            self._tell(phrases.SWEEP_ENDED)
            return None
        if unseen := self._mosaic.unseen():
            sides = " or ".join(phrases.SIDES_OF_A_PAGE[side] for side in unseen)
            self._tell(phrases.SWEPT_IN_PART.format(sides=sides))
        return self._mosaic.picture()

    def _guide(self, words: str, now: float) -> None:
        self.finished = now - self._progress_at > ABANDONED_SECONDS
        if words != self._said and not self.finished:
            self._tell(words)
        self._said = words
