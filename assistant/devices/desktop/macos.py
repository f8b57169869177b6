"""The desktop on macOS. Places are in points, which may be two pixels each."""

import Quartz
from AppKit import NSApplicationActivateIgnoringOtherApps, NSRunningApplication

from assistant.core import phrases
from assistant.devices.desktop.system import AppWindow, Button, DesktopError

ORDINARY, DIALOG, POPUP = 0, 8, 101
"""The layers that programs' windows are on."""


class Desktop:
    def windows(self) -> list[AppWindow]:
        which = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
        found = list[AppWindow]()
        for one in Quartz.CGWindowListCopyWindowInfo(which, Quartz.kCGNullWindowID):
            layer, bounds = one["kCGWindowLayer"], one["kCGWindowBounds"]
            if layer in (ORDINARY, DIALOG, POPUP) and one["kCGWindowAlpha"]:
                x, y, width, height = (int(bounds[name]) for name in ("X", "Y", "Width", "Height"))
                title = one.get("kCGWindowName") or one["kCGWindowOwnerName"] * (layer != POPUP)
                area, process = (x, y, x + width, y + height), one["kCGWindowOwnerPID"]
                active = layer != POPUP and not any(other.active for other in found)
                number = one["kCGWindowNumber"]
                found.append(AppWindow(number, str(title), area, process, layer == POPUP, active))
        return found

    def bring_forward(self, window: AppWindow) -> None:
        if program := NSRunningApplication.runningApplicationWithProcessIdentifier_(window.process):
            program.activateWithOptions_(NSApplicationActivateIgnoringOtherApps)

    def click(self, window: AppWindow, x: int, y: int, button: Button, times: int) -> None:
        if not (Quartz.CGPreflightPostEventAccess() or Quartz.CGRequestPostEventAccess()):
            raise DesktopError(phrases.PRESSING_WITHHELD)
        over = (
            w for w in self.windows() if w.area[0] <= x < w.area[2] and w.area[1] <= y < w.area[3]
        )
        if next(over, None) != window:
            raise DesktopError(phrases.OUT_OF_REACH)
        side = button.title()
        for count in range(1, times + 1):
            for way in ("Down", "Up"):
                kind = getattr(Quartz, f"kCGEvent{side}Mouse{way}")
                which = getattr(Quartz, f"kCGMouseButton{side}")
                event = Quartz.CGEventCreateMouseEvent(None, kind, (x, y), which)
                Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, count)
                Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)

    def close(self) -> None:
        pass
