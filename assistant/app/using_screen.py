"""The jobs that use another program's window. All of it runs on the worker's thread."""

from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import Literal

import numpy as np

from assistant.core import phrases
from assistant.core.messages import (
    Job,
    JobDone,
    Message,
    Mode,
    Notice,
    PictureOpened,
    ShowText,
    WatchBegun,
    Watched,
    WindowSeen,
)
from assistant.devices.desktop.screen import Screen, our_terminal
from assistant.devices.desktop.system import DesktopError
from assistant.screen import telling
from assistant.screen.looking import WindowLook, front_shot, look_at
from assistant.screen.pressing import Outcome, Presser
from assistant.screen.watching import Watch
from assistant.sight.current_picture import CurrentPicture
from assistant.sight.opening import grab_screen
from assistant.window.link import Window
from model.answering import page_text
from model.answering.models import Models
from model.core.answer import Answer
from model.core.errors import CancelCheck, ModelError
from model.core.phrases import MODEL_MISSING, PARTS
from model.core.pictures import workable
from model.core.scene import Pixels
from model.perception.ocr.engines import Engine
from model.perception.screen.as_scene import scene_of
from model.perception.screen.controls import Item


def _answer(text: str) -> Answer:
    return Answer(text, "answered", "ocr")


def _opened(job: Job, image: Pixels, items: list[Item] | None = None) -> PictureOpened:
    scene = scene_of(image, items) if items else None
    then: Literal["describe", "read"] = "read" if job.question == "read" else "describe"
    return PictureOpened(image if scene else workable(image), "screen", then, scene=scene)


class ScreenJobs:
    def __init__(
        self,
        models: Models,
        window: Window,
        picture: CurrentPicture,
        post: Callable[[Message], None],
    ) -> None:
        self._models, self._window, self._post = models, window, post
        self._picture, self._terminal = picture, our_terminal()
        self._last: WindowLook | None = None
        self._holds_a_window = False
        self._watch: tuple[Mode, Screen, Watch] | None = None

    @property
    def _engine(self) -> Engine:
        if self._models.ocr is None:
            raise ModelError(MODEL_MISSING.format(part=PARTS["ocr"]))
        return self._models.ocr

    @cached_property
    def _presser(self) -> Presser:
        return Presser(self._engine, lambda text: self._post(Notice(text)))

    def _screen(self) -> Screen:
        return Screen(self._window.processes, self._terminal)

    def do(self, job: Job, check: CancelCheck) -> JobDone:
        """Raises `DesktopError`."""
        if job.kind == "screen":
            return self._whole(job)
        try:
            screen = self._screen()
        except DesktopError as error:
            if job.question not in ("describe", "read") or str(error) != phrases.WAYLAND_FORBIDS:
                raise
            self._post(Notice(str(error)))
            return self._whole(job)
        with closing(screen), self._window.out_of_the_way() as aside:
            if job.press:
                text, look, offer = self._presser.press(screen, job.press, self._last, check)
            else:
                text, look, offer = self._tell_of(screen, job.question, check)
            aside.takes_focus_back = not (look and look.shot.window.popup)  # that would close it
        check()
        self._last, self._holds_a_window = look, True
        if look is None:
            return JobDone(job.id, _answer(text), seen=WindowSeen(None))
        opened = _opened(job, look.shot.image, look.items)
        self._post(ShowText(page_text(opened.scene) if opened.scene else ""))
        rows = tuple(telling.named(item, with_kind=True) for item in look.items)
        seen = WindowSeen(opened, look.number, rows, offer, focus=job.question == "choose")
        return JobDone(job.id, _answer(text) if text else None, seen=seen)

    def _tell_of(self, screen: Screen, wanted: str, check: CancelCheck) -> Outcome:
        """With no words, its picture is described or read as any other would be."""
        look = look_at(front_shot(screen), self._engine, check)
        if wanted == "buttons":
            return Outcome(telling.buttons(look), look)
        if wanted == "choose" and look.items:
            return Outcome(phrases.CHOOSE if self._window.is_open else telling.buttons(look), look)
        if look.items and wanted != "read":
            return Outcome(telling.summary(look), look)
        self._post(Notice(telling.summary(WindowLook(look.shot, []))))
        return Outcome("", look)

    def _whole(self, job: Job) -> JobDone:
        with self._window.out_of_the_way(wanted=job.area is None):
            image = grab_screen(job.area, self._screen)
        self._holds_a_window = False
        return JobDone(job.id, None, seen=WindowSeen(_opened(job, image)))

    def keep_only(self, mode: Mode | None) -> None:
        if self._watch and self._watch[0] != mode:
            self._watch[1].close()
            self._watch = None

    def watch(self, job: Job, mode: Mode, check: CancelCheck) -> JobDone:
        if self._watch is None:
            screen = self._screen()
            try:
                with self._window.out_of_the_way() as aside:
                    aside.takes_focus_back = False
                    watch = Watch(screen, self._engine, mode.target)
                screen.system.bring_forward(watch.shot.window)
            except DesktopError:
                screen.close()
                raise
            self._watch, self._holds_a_window = (mode, screen, watch), True
            self._post(WatchBegun(mode.id, _opened(job, watch.shot.image)))
            self._post(Notice(watch.opening()))
        news = self._watch[2].wait(check)
        self._post(Watched(mode.id, *news))  # not with the job, which a question may have replaced
        return JobDone(job.id, None)

    def look_afresh(self, job: Job, check: CancelCheck) -> None:
        """A question about a window that is held is about how that is now."""
        held = self._picture.held
        if not (held and held.origin == "screen" and self._holds_a_window):
            return
        with closing(self._screen()) as screen:
            windows = screen.system.windows()
            if (front := screen.front(windows)) is None:  # its last picture is still held
                self._post(Notice(phrases.WINDOW_CLOSED))
                return
            with self._window.out_of_the_way(screen.shot(front, windows).covered):
                shot = front_shot(screen)
        if not (held.scene and np.array_equal(shot.image, held.image)):
            look = look_at(shot, self._engine, check)
            self._picture.hold(True, _opened(job, shot.image, look.items))
