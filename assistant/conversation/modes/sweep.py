"""Guides the user over a page that is too small to be read whole, and joins its parts."""

from collections.abc import Callable

from assistant.core import phrases
from assistant.core.messages import PictureOpened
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
            self.guide(phrases.SWEEP_CLOSER if scene.too_small else phrases.SWEEP_NO_PAGE, now)
        else:
            self._orientation = scene.orientation

    def step(self, view: Pixels, now: float) -> None:
        assert self._orientation
        parts = len(self._mosaic)
        if not self._mosaic.add(self._orientation.apply(view)):
            self.guide(phrases.SWEEP_LOST, now)
            return
        if len(self._mosaic) > parts:
            self._progress_at, self._said = now, ""
        if unseen := self._mosaic.unseen():
            self.guide(phrases.SWEEP_ON[unseen[0]], now)
        else:
            self.finished = True

    def page(self) -> PictureOpened | None:
        """What has been seen of it. If that may not be all, whatever is said from it says so."""
        if not len(self._mosaic):
            return None
        sides = " or ".join(phrases.SIDES_OF_A_PAGE[side] for side in self._mosaic.unseen())
        caveat = sides and phrases.SWEPT_IN_PART.format(sides=sides)
        return PictureOpened(self._mosaic.picture(), "camera", "read", caveat=caveat)

    def guide(self, words: str, now: float) -> None:
        self.finished = now - self._progress_at > ABANDONED_SECONDS
        if words != self._said and not self.finished:
            self._tell(words)
        self._said = words
