"""Which picture a question is about, and whether its answer is still true of what is in view."""

import time
from dataclasses import replace
from typing import Protocol

from model import phrases
from model.answer import Answer
from model.errors import Checkpoint
from model.grounding.freshness import same_pixels, same_text, still_printed
from model.models import Models
from model.perception.perceiver import complete_scene, read_scene
from model.scene import Pixels, Scene

SETTLE_SECONDS = 1.5
FIRST_FRAME_SECONDS = 5.0


class NoPictureError(Exception):
    """The camera has no frame to give."""


class Eyes(Protocol):
    @property
    def steady(self) -> bool: ...

    def newest(self) -> Pixels | None: ...

    def sharpest(self) -> Pixels | None: ...


class Subject:
    """`hold` may be called from any thread. The rest belongs to the worker."""

    def __init__(self, eyes: Eyes, models: Models) -> None:
        self._eyes, self._models = eyes, models
        self._held: Pixels | None = None
        self._scene: Scene | None = None
        self._scene_is_held = False

    def hold(self, on: bool) -> None:
        self._held = self._eyes.sharpest() if on else None

    def scene(self, check: Checkpoint) -> Scene:
        """The held picture, or what is in view now. A Scene is kept only if nothing changed."""
        held = self._held
        self._scene_is_held = held is not None
        frame = self._settled_frame(check) if held is None else held
        if self._scene is None or not same_pixels(self._scene.image, frame):
            fresh = read_scene(self._models, frame, check)
            if self._scene is None or not _same_view(self._scene, fresh):
                self._scene = fresh
        return self._scene

    def complete(self, check: Checkpoint) -> None:
        """Works out the slow parts of the Scene while nobody is waiting."""
        if self._scene is not None and not self._scene.quality.flaw:
            self._scene = complete_scene(self._models, self._scene, check)

    def confirmed(self, answer: Answer, scene: Scene, check: Checkpoint) -> Answer:
        """The answer, saying so if it rests on print that is no longer in front of the camera."""
        if self._scene_is_held:
            return replace(answer, text=phrases.FROM_HELD.format(text=answer.text))
        if not any(one.kind == "text" for one in answer.evidence) or self._in_view(
            answer, scene, check
        ):
            return answer
        return replace(answer, text=phrases.from_earlier(answer.text))

    def _in_view(self, answer: Answer, scene: Scene, check: Checkpoint) -> bool:
        for take in (self._eyes.newest, self._eyes.sharpest):  # one shaken frame proves nothing
            frame = take()
            if frame is None:
                return False
            if same_pixels(scene.image, frame):
                return True
            if still_printed(answer, scene, read_scene(self._models, frame, check)):
                return True
        return False

    def _settled_frame(self, check: Checkpoint) -> Pixels:
        started = time.monotonic()
        while True:
            check()
            waited = time.monotonic() - started
            if (self._eyes.steady or waited > SETTLE_SECONDS) and (
                frame := self._eyes.sharpest()
            ) is not None:
                return frame
            if waited > FIRST_FRAME_SECONDS:
                raise NoPictureError
            time.sleep(0.05)


def _same_view(old: Scene, new: Scene) -> bool:
    """The same print in the same place. Keeping the old Scene keeps the VLM's work on it."""
    if not old.lines or not new.lines or not same_text(old, new):
        return False
    if sum(line.cut_off for line in new.lines) < sum(line.cut_off for line in old.lines):
        return False
    return max(abs(a - b) for a, b in zip(old.lines[0].box, new.lines[0].box, strict=True)) < 0.1
