"""The app's end of the window. With no window, every call does nothing."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from queue import Queue
from typing import Any

from assistant.core import console, phrases
from assistant.core import messages as m
from assistant.core.settings import Settings
from assistant.devices.audio import device_names
from assistant.devices.hot_keys.link import HotKeys
from assistant.devices.processes import Child, HelperError
from assistant.devices.voice import Voice

HELPER = "assistant.window.helper"
OPENING_SECONDS = 30.0
VANISHING_SECONDS = 0.5


def _has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))


def check_window() -> None:
    """Raises `HelperError` if no window could be opened."""
    if not _has_display():
        raise HelperError("there is no display")
    with closing(Child(HELPER)) as child:
        child.receive(OPENING_SECONDS)


def _model_of(settings: Settings) -> tuple[str, str, str]:
    """The only settings in the dialog that do not apply at once."""
    return settings.vlm, settings.vlm_name, settings.vlm_role


@dataclass
class Aside:
    takes_focus_back: bool = True


class Window:
    def __init__(self, settings: Settings, post: Callable[[m.Message], None], wanted: bool) -> None:
        self._post = post
        self._outbox: Queue[tuple[Any, ...]] = Queue()
        self._child: Child | None = None
        self._hot_keys = HotKeys(post)
        self._shown: dict[str, tuple[Any, ...]] = {}
        self._aside, self._hidden = threading.Event(), False
        self.processes = set[int]()
        """Its own, once it has opened."""
        self._failure = ""
        self._model_at_start = self._model = _model_of(settings)
        self.wants_frame = threading.Event()
        self.lacks_display = wanted and not _has_display()
        if wanted and _has_display():
            self._child = Child(HELPER)
            self.configure(settings)
            for work in (self._listen, self._write):
                threading.Thread(target=work, args=(self._child,), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._child is not None

    @property
    def hot_key(self) -> str:
        return self._hot_keys.talk

    def configure(self, settings: Settings) -> None:
        self._send("settings", asdict(settings))
        if self.is_open:
            self._hot_keys.configure(settings)
        if _model_of(settings) not in (self._model, self._model_at_start):
            self._post(m.Notice(phrases.MODEL_AT_NEXT_START))
        self._model = _model_of(settings)

    def add_line(self, text: str, asked: bool = False) -> None:
        self._send("line", console.printable_lines(text), asked)

    def show_text(self, text: str) -> None:
        self._send_if_new("text", console.printable_lines(text))

    def show_status(self, text: str, held: bool, boxes: Sequence[tuple[float, ...]]) -> None:
        self._send_if_new("status", text, held, [tuple(box) for box in boxes])

    def show_frame(self, width: int, height: int, rgb: bytes) -> None:
        self.wants_frame.clear()
        self._send("frame", width, height, rgb)

    def show_controls(self, look: int, rows: Sequence[str], focus: bool) -> None:
        self._send("controls", look, list(rows), focus)

    @contextmanager
    def out_of_the_way(self, wanted: bool = True) -> Iterator[Aside]:
        """For a picture of the screen, which must show what is behind the window."""
        aside, self._hidden = Aside(), False
        if wanted and self.is_open:
            self._aside.clear()
            self._send("aside")
            self._aside.wait(2)
            time.sleep(VANISHING_SECONDS * self._hidden)
        try:
            yield aside
        finally:
            self._send("back", aside.takes_focus_back)

    def come_forward(self) -> None:
        self._send("forward")

    def close(self) -> None:
        child, self._child = self._child, None
        self._hot_keys.close()
        if child:
            child.close()

    def _send(self, *message: Any) -> None:
        if self.is_open:
            self._outbox.put(message)

    def _send_if_new(self, kind: str, *details: Any) -> None:
        if self._shown.get(kind) != details:
            self._shown[kind] = details
            self._send(kind, *details)

    def _write(self, child: Child) -> None:
        """On its own thread, so that a stalled window cannot stall the conversation."""
        while True:
            child.send(*self._outbox.get())

    def _listen(self, child: Child) -> None:
        fault = phrases.NO_WINDOW
        try:
            self.processes.add(child.receive(OPENING_SECONDS)[1])
            fault = phrases.WINDOW_LOST
            while True:
                self._take(child.receive(None))
        except HelperError as error:
            if self.is_open:
                self._child = None
                child.close()
                console.note(f"qc-assistant: the window: {error}")
                self._post(m.Fault(fault))

    def _take(self, message: tuple[Any, ...]) -> None:
        match message:
            case ("typed", text):
                self._post(m.Typed(text))
            case ("talk",):
                self._post(m.TalkKey())
            case ("stop",):
                self._post(m.StopKey())
            case ("fault", text):
                self._post(m.Fault(text))
            case ("failed", reason) if reason != self._failure:  # showing it may fail in turn
                self._failure = reason
                console.note(f"qc-assistant: the window: {reason}")
                self._post(m.Fault(phrases.WINDOW_FAILED))
            case ("change", values, announce):
                self._post(m.ChangeSettings(values, announce))
            case ("open", picture):
                threading.Thread(target=self._open, args=(picture,), daemon=True).start()
            case ("devices",):
                threading.Thread(target=self._list_devices, daemon=True).start()
            case ("frame",):
                self.wants_frame.set()
            case ("aside", hidden):
                self._hidden = hidden
                self._aside.set()
            case ("picked", how, look, choice):
                self._post(m.Picked(how, look, choice))
            case ("quit",):
                self._post(m.Quit())

    def _open(self, picture: str | tuple[int, int, bytes]) -> None:
        from assistant.sight.opening import open_file, open_pixels

        self._post(open_file(picture) if isinstance(picture, str) else open_pixels(*picture))

    def _list_devices(self) -> None:
        from assistant.devices.camera_sources import camera_names

        with closing(Voice()) as voice:
            listers: dict[str, Callable[[], dict[str, str]]] = {
                "camera": camera_names,
                "microphone": lambda: {name: name for name in device_names("input")},
                "speaker": lambda: {name: name for name in device_names("output")},
                "voice": lambda: {name: name for name in voice.names()},
            }
            for setting, names in listers.items():
                with suppress(Exception):  # the choice that is in use is offered in any case
                    self._send("devices", setting, names())
