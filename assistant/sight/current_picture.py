"""Which picture a question is about, and whether its answer is still true of what is in view."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from assistant.core import phrases
from assistant.core.messages import PictureOpened
from assistant.devices.camera_sources import DECODE_EVERY
from assistant.sight.gathering import Gathering
from model.answering.freshness import (
    changed_lines,
    same_text,
    still_in_place,
    still_printed,
    telling_lines,
)
from model.answering.models import Models
from model.core.answer import Answer, Evidence
from model.core.errors import CancelCheck
from model.core.scene import Line, Pixels, Scene
from model.perception.alignment import Comparison
from model.perception.barcodes import read_barcodes
from model.perception.merging import FRAMES, Merge
from model.perception.pages import Pages
from model.perception.perceiver import closest_look, read_scene

SETTLE_SECONDS = 1.5
FIRST_FRAME_SECONDS, REUSE_SECONDS = 5.0, 60.0
CAMERA_LAG = 0.4
"""The newest frame can be this many seconds behind what is in front of the camera."""
PAGE_LINES = 8
QUICK_LINES = 10
"""So few are read again in place, which is much quicker than reading the whole frame."""


class NoPictureError(Exception):
    """The camera has no frame to give."""


class Frames(Protocol):
    @property
    def steady(self) -> bool: ...

    @property
    def still_since(self) -> float: ...

    def newest(self) -> Pixels | None: ...

    def sharpest(self) -> Pixels | None: ...

    def burst(self, count: int, check: CancelCheck) -> list[Pixels]: ...


class CurrentPicture:
    """`hold` may be called from any thread. The rest belongs to the worker."""

    def __init__(
        self, frames: Frames, models: Models, on_read: Callable[[Scene], None] = lambda _: None
    ) -> None:
        self._frames, self._models, self._on_read = frames, models, on_read
        self.held: PictureOpened | None = None
        self._scene: Scene | None = None
        self.shown: tuple[PictureOpened, Pixels] | None = None
        """An opened file, and the page of it that was last read."""
        self._scene_is_of: PictureOpened | None = None
        self._lately: deque[Scene] = deque(maxlen=2)
        """The Scenes behind the last answers."""
        self.gathering = Gathering(models)
        self._pages = Pages(models)
        self.prepared = False
        """The Scene was read while the user spoke, and may serve for what they asked."""
        self.reused = False
        """That Scene is an older one, which was only checked."""
        self.doubted = False
        """The last question got no sure answer, so the next gets a fresh reading."""
        self.taken_at = 0.0
        """When the frame behind the last Scene was taken, by the monotonic clock."""
        self._held_at = -math.inf
        self._begun: Pixels | None = None
        """A frame whose reading was cancelled. Going on with it is quicker than starting again."""
        self._burst: tuple[Scene, Merge | Pixels] | None = None
        """A Scene, and the merging of more frames of it, or the result. It outlasts a cancel."""
        self._clearer: tuple[Scene, Scene, float] | None = None
        """A Scene, the one that was merged from more frames of its view, and when."""

    def hold(self, on: bool, opened: PictureOpened | None = None) -> None:
        """Holding what is held already changes nothing."""
        if not on or opened:
            self.held, self._held_at = opened, -math.inf
            self.gathering.end()
        elif self.held is None and (frame := self._frames.sharpest()) is not None:
            self.held, self._held_at = PictureOpened(frame, "camera"), time.monotonic()

    def pages(self, in_view: Scene | None = None) -> Pages:
        """Those of the opened file, or else those gathered from the camera, if any."""
        document = self.held.document if self.held else None
        if document is None:
            return self.gathering.pages(in_view)
        if self._pages.document is not document:
            self._pages = Pages(self._models, document)
        return self._pages

    def scene(self, check: CancelCheck, settle: bool = True) -> Scene:
        """The held picture, or what is in view now. A Scene is kept only if nothing changed."""
        held = self._scene_is_of = self.held
        if held and (held.document or held.scene):
            pages = self.pages()
            self._scene = held.scene or pages.scene(pages.current, check)
            self.shown = held, self._scene.image
            self._on_read(self._scene)
            return self._scene
        frame = held.image if held else self._frame(check, SETTLE_SECONDS if settle else -1)
        self.taken_at = time.monotonic()
        if self._scene is None or not Comparison(self._scene.image, frame).all_same:
            if self._begun is None or not Comparison(self._begun, frame).all_same:
                self._begun = frame
            fresh, self._begun = read_scene(self._models, self._begun, check), None
            if held or self._scene is None or not _same_view(self._scene, fresh):
                self._scene = fresh
        self._on_read(self._scene)
        return self._scene

    def clearer(self, scene: Scene, check: CancelCheck) -> Scene:
        """Its view again, merged from several of the camera's largest frames. That takes seconds.

        It is the same Scene if the view has moved, or if that reads no better.
        """
        since = self._held_at if self._scene_is_of else self.taken_at
        if self._clearer and scene in self._clearer[:2]:
            self._clearer = *self._clearer[:2], since
            return self._clearer[1]
        if self._burst is None or self._burst[0] is not scene:
            frames = self._frames.burst(FRAMES, check) if self._frames.still_since < since else []
            if not frames or self._frames.still_since >= since:
                return scene
            self._burst = scene, Merge(frames)
        if isinstance(picture := self._burst[1], Merge):
            self._burst = scene, (picture := picture.picture(check))
        better = max(scene, read_scene(self._models, picture, check), key=_legibility)
        self._clearer = scene, better, since
        self._on_read(better)
        return better

    def as_a_page(self, scene: Scene, check: CancelCheck) -> Scene:
        """For reading it all. One soft frame of a far page may show next to no print."""
        is_a_page = scene.too_small or not 1 < len(scene.lines) < PAGE_LINES
        return self.clearer(scene, check) if is_a_page else scene

    def prepare(self, check: CancelCheck) -> Scene | None:
        if not (self.held or self._frames.steady):
            return None
        self.reused = bool(self._scene and self._is_unchanged(self._scene))
        scene = self._scene if self.reused else self.scene(check)
        self.prepared = self._scene_is_of is None
        return scene

    def take_prepared(self) -> Scene | None:
        """Once, and only if the view has not moved since."""
        prepared, self.prepared = self.prepared, False
        return self._scene if prepared and self.is_unmoved else None

    @property
    def is_unmoved(self) -> bool:
        """Whether the camera's view has stayed put since the last Scene was taken from it."""
        return self._frames.steady and self._frames.still_since < self.taken_at and not self.held

    @property
    def last_read(self) -> Scene | None:
        return self._scene

    def confirmed(self, answer: Answer, scene: Scene, check: CancelCheck) -> Answer:
        """The answer, saying so if it rests on print that is no longer in front of the camera."""
        if answer.source == "memory" and not answer.evidence:
            return answer
        if held := self._scene_is_of:
            unclear = answer.source == "quality" and scene.quality.flaw not in (None, "crowded")
            if unclear and held.origin != "camera":  # light and aim would not help
                answer = replace(answer, text=phrases.NOTHING_TO_MAKE_OUT)
            wording = f"{held.caveat} {phrases.FROM_HELD[held.origin]}".lstrip()
            return answer.introduced(lambda text: wording.format(text=text))
        self.answered_from(scene)
        return answer if self._in_view(answer, scene, check) else answer.from_earlier()

    def answered_from(self, scene: Scene) -> None:
        self._lately.append(scene)

    def shows(self, answer: Answer, check: CancelCheck) -> bool:
        """Whether the print behind an answer that was given is still in front of the camera."""
        if answer.source == "barcode":
            codes = {code.text for code in read_barcodes(self._frame(check, -1))}
            return codes >= {one.text for one in answer.evidence}
        wanted = {one.box for one in _printed(answer)}
        for scene in reversed(self._lately):
            if wanted <= {line.box for line in (*scene.lines, *closest_look(scene).lines)}:
                return self._in_view(answer, scene, check)
        return False

    def _in_view(self, answer: Answer, scene: Scene, check: CancelCheck) -> bool:
        if not (answer := replace(answer, evidence=_printed(answer))).evidence:
            return True
        time.sleep(max(self.taken_at + CAMERA_LAG - time.monotonic(), 0))
        if self._clearer and self._clearer[0] is not scene is self._clearer[1]:
            # One frame is too poor for this print, so the first reading's largest lines stand in.
            first, _, since = self._clearer
            lines = [] if first.too_small else _clearest_lines(first)
            unmoved = self._frames.still_since < since
            return unmoved and (not lines or self._in_place(first, lines))
        closer, boxes = closest_look(scene), {line.box for line in scene.lines}
        closely = closer is not scene and not boxes.issuperset(one.box for one in answer.evidence)
        lines = telling_lines(answer, closer if closely else scene)
        if self._in_place(scene, lines):
            return True
        for take in (self._frames.newest, self._frames.sharpest):  # one shaken frame proves nothing
            frame = take()
            if frame is None:
                return False
            if not changed_lines(scene, lines, frame):
                return True
            if still_printed(lines, read_scene(self._models, frame, check, closely)):
                return True
        return False

    def _in_place(self, scene: Scene, lines: list[Line]) -> bool:
        frame, engine = self._frames.newest(), self._models.ocr
        if frame is None or engine is None:
            return False
        if len(lines := changed_lines(scene, lines, frame)) > QUICK_LINES:
            return False
        # One shaken frame proves nothing. But an older one may be from before a swap.
        takes = (lambda: frame, self._next_frame, self._next_frame)
        for take in takes:
            if (later := take()) is not None:
                lines = [x for x in lines if not still_in_place(engine, scene, x, later)]
            if not lines:
                return True
        return False

    def _next_frame(self) -> Pixels | None:
        time.sleep(DECODE_EVERY)
        return self._frames.newest()

    def _is_unchanged(self, scene: Scene) -> bool:
        """Lately read, not moved since, and with its clearest large print still in place."""
        unmoved = self._frames.still_since < self.taken_at > time.monotonic() - REUSE_SECONDS
        if self.held or self._scene_is_of or self.doubted or not unmoved:
            return False
        lines = _clearest_lines(scene)
        return bool(lines) and self._in_place(scene, lines)

    def _frame(self, check: CancelCheck, patience: float) -> Pixels:
        started = time.monotonic()
        while True:
            check()
            waited = time.monotonic() - started
            if (self._frames.steady or waited > patience) and (
                frame := self._frames.sharpest()
            ) is not None:
                return frame
            if waited > FIRST_FRAME_SECONDS:
                raise NoPictureError
            time.sleep(0.05)


def _clearest_lines(scene: Scene) -> list[Line]:
    clear = (line for line in scene.lines if line.confidence > 0.95 and len(line.text) > 2)
    return sorted(clear, key=lambda line: -line.page.height)[: QUICK_LINES // 2]


def _legibility(scene: Scene) -> float:
    return sum(len(word.text) * word.confidence**4 for word in scene.words)


def _printed(answer: Answer) -> tuple[Evidence, ...]:
    return tuple(one for one in answer.evidence if one.kind == "text" and not one.earlier)


def _same_view(old: Scene, new: Scene) -> bool:
    """The same print in the same place. Keeping the old Scene keeps the VLM's work on it."""
    if not old.lines or not new.lines or not same_text(old, new):
        return False
    if [code.text for code in read_barcodes(old.image)] != [
        x.text for x in read_barcodes(new.image)
    ]:
        return False
    if sum(line.cut_off for line in new.lines) < sum(line.cut_off for line in old.lines):
        return False
    return max(abs(a - b) for a, b in zip(old.lines[0].box, new.lines[0].box, strict=True)) < 0.1
