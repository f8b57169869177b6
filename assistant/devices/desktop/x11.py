"""The desktop on X11."""

from contextlib import suppress
from typing import Any

from Xlib import X, display, error
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from assistant.core import phrases
from assistant.devices.desktop.system import AppWindow, Button, DesktopError

SCENERY = ("DESKTOP", "DOCK", "TOOLTIP", "NOTIFICATION", "DND")
SMALLEST = 16
"""Pixels. Toolkits keep tiny windows for their own purposes."""
FROM_THE_USER = 2


class Desktop:
    def __init__(self) -> None:
        self._display = display.Display()
        self._root, self._atom = self._display.screen().root, self._display.get_atom
        self._scenery = {self._atom(f"_NET_WM_WINDOW_TYPE_{kind}") for kind in SCENERY}

    def _values(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._atom(name), X.AnyPropertyType, 64)
        return found.value if found else b""

    def _frame_of(self, window: Any) -> int:
        while (parent := window.query_tree().parent).id != self._root.id:
            window = parent
        return int(window.id)

    def windows(self) -> list[AppWindow]:
        framed, found = {}, []
        active = list(self._values(self._root, "_NET_ACTIVE_WINDOW"))
        for number in self._values(self._root, "_NET_CLIENT_LIST"):
            with suppress(error.XError):  # it has just closed
                client = self._display.create_resource_object("window", number)
                framed[self._frame_of(client)] = client
        for top in reversed(self._root.query_tree().children):
            with suppress(error.XError):
                state = top.get_attributes()
                if state.map_state == X.IsViewable and state.win_class == X.InputOutput:
                    popup = top.id not in framed and bool(state.override_redirect)
                    found += self._described(framed.get(top.id, top), popup, active)
        return found

    def _described(self, window: Any, popup: bool, active: list[int]) -> list[AppWindow]:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        kinds = self._values(window, "_NET_WM_WINDOW_TYPE")
        if min(size.width, size.height) < SMALLEST or self._scenery.intersection(kinds):
            return []
        left, right, top, bottom = self._values(window, "_GTK_FRAME_EXTENTS") or [0] * 4  # shadows
        x, y = corner.x, corner.y
        area = x + left, y + top, x + size.width - right, y + size.height - bottom
        title = self._values(window, "_NET_WM_NAME").decode(errors="replace")
        title = "" if popup else title or self._values(window, "WM_NAME").decode("latin-1")
        process = next(iter(self._values(window, "_NET_WM_PID")), 0)
        return [AppWindow(window.id, title, area, process, popup, window.id in active)]

    def bring_forward(self, window: AppWindow) -> None:
        request = ClientMessage(
            window=window.id,
            client_type=self._atom("_NET_ACTIVE_WINDOW"),
            data=(32, [FROM_THE_USER, X.CurrentTime, 0, 0, 0]),
        )
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.sync()

    def click(self, window: AppWindow, x: int, y: int, button: Button, times: int) -> None:
        xtest.fake_input(self._display, X.MotionNotify, x=x, y=y)
        pointer = self._root.query_pointer()
        with suppress(error.XError):
            frame = self._frame_of(self._display.create_resource_object("window", window.id))
            if (pointer.root_x, pointer.root_y) == (x, y) and getattr(
                pointer.child, "id", 0
            ) == frame:
                for kind in (X.ButtonPress, X.ButtonRelease) * times:
                    xtest.fake_input(self._display, kind, 1 if button == "left" else 3, time=20)
                self._display.sync()
                return
        raise DesktopError(phrases.OUT_OF_REACH)

    def close(self) -> None:
        self._display.close()
