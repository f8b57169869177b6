"""The desktop on Windows. All places are in real pixels, whatever each monitor's scale."""

import ctypes
import os
import sys
from contextlib import suppress

import pywintypes
import win32api
import win32con
import win32gui
import win32process
import win32security

from assistant.core import phrases
from assistant.devices.desktop.system import AppWindow, Button, DesktopError

assert sys.platform == "win32"

MENU = "#32768"
"""The class of the system's own open menus."""
SCENERY = ("Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd", "tooltips_class32")
SCENERY += ("SysShadow", "#32769")
SMALLEST, PER_MONITOR, CLOAKED, QUERY = 16, -4, 14, 0x1000
_BUTTONS = (
    (win32con.MOUSEEVENTF_LEFTDOWN, win32con.MOUSEEVENTF_LEFTUP),
    (win32con.MOUSEEVENTF_RIGHTDOWN, win32con.MOUSEEVENTF_RIGHTUP),
)


def _is_cloaked(handle: int) -> bool:
    """As one on another virtual desktop is, though it counts as visible."""
    state = ctypes.c_int(0)
    ctypes.windll.dwmapi.DwmGetWindowAttribute(handle, CLOAKED, ctypes.byref(state), 4)
    return bool(state.value)


def _is_elevated(process: int) -> bool:
    try:
        opened = win32api.OpenProcess(QUERY, False, process)
        token = win32security.OpenProcessToken(opened, win32con.TOKEN_QUERY)
    except pywintypes.error:
        return True
    return bool(win32security.GetTokenInformation(token, win32security.TokenElevation))


def console_window() -> int:
    console = ctypes.windll.kernel32.GetConsoleWindow()
    return console and int(win32gui.GetAncestor(console, win32con.GA_ROOTOWNER))


class Desktop:
    def __init__(self) -> None:
        ctypes.windll.user32.SetThreadDpiAwarenessContext(ctypes.c_void_p(PER_MONITOR))

    def windows(self) -> list[AppWindow]:
        handles, found = list[int](), []
        win32gui.EnumWindows(lambda handle, _: handles.append(handle), None)
        for handle in handles:
            with suppress(pywintypes.error):  # it has just closed
                if win32gui.IsWindowVisible(handle) and not win32gui.IsIconic(handle):
                    found += self._described(handle)
        return found

    def _described(self, handle: int) -> list[AppWindow]:
        style = win32gui.GetWindowLong(handle, win32con.GWL_STYLE)
        extra = win32gui.GetWindowLong(handle, win32con.GWL_EXSTYLE)
        unseen = extra & win32con.WS_EX_TRANSPARENT or _is_cloaked(handle)
        *_, width, height = win32gui.GetClientRect(handle)
        if unseen or min(width, height) < SMALLEST or win32gui.GetClassName(handle) in SCENERY:
            return []
        left, top = win32gui.ClientToScreen(handle, (0, 0))
        menus = win32api.GetSystemMetrics(win32con.SM_CYMENU) * bool(win32gui.GetMenu(handle))
        bare = style & win32con.WS_POPUP and style & win32con.WS_CAPTION != win32con.WS_CAPTION
        active = handle == win32gui.GetForegroundWindow()
        tool = bare and extra & win32con.WS_EX_TOOLWINDOW and not active
        popup = bool(tool) or win32gui.GetClassName(handle) == MENU
        area = left, top - menus, left + width, top + height
        title = "" if popup else win32gui.GetWindowText(handle)
        process = win32process.GetWindowThreadProcessId(handle)[1]
        return [AppWindow(handle, title, area, process, popup, active)]

    def bring_forward(self, window: AppWindow) -> None:
        with suppress(pywintypes.error):  # what still covers it is found afterwards
            win32gui.SetForegroundWindow(window.id)

    def click(self, window: AppWindow, x: int, y: int, button: Button, times: int) -> None:
        """Windows drops a click on an administrator's program, and does not say so."""
        if _is_elevated(window.process) and not _is_elevated(os.getpid()):
            raise DesktopError(phrases.RUNS_AS_ADMINISTRATOR)
        with suppress(pywintypes.error):
            win32api.SetCursorPos((x, y))
            under = win32gui.GetAncestor(win32gui.WindowFromPoint((x, y)), win32con.GA_ROOT)
            if win32api.GetCursorPos() == (x, y) and under == window.id:
                swapped = bool(win32api.GetSystemMetrics(win32con.SM_SWAPBUTTON))
                for event in _BUTTONS[(button == "right") != swapped] * times:
                    win32api.mouse_event(event, 0, 0)
                return
        raise DesktopError(phrases.OUT_OF_REACH)

    def close(self) -> None:
        pass
