"""What each system's file provides."""

from typing import Literal, NamedTuple, Protocol

from assistant.core.messages import Area

Button = Literal["left", "right"]


class DesktopError(Exception):
    """The message is for the user's ears."""


class AppWindow(NamedTuple):
    id: int
    title: str
    area: Area
    """Without its frame, where the system tells them apart."""
    process: int = 0
    popup: bool = False
    """A menu or a list that has dropped down."""
    active: bool = False


class System(Protocol):
    def windows(self) -> list[AppWindow]:
        """Those that are showing, the topmost first. Docks and the wallpaper are left out."""

    def bring_forward(self, window: AppWindow) -> None: ...

    def click(self, window: AppWindow, x: int, y: int, button: Button, times: int) -> None:
        """Raises `DesktopError`, without clicking, if that would not reach this window."""

    def close(self) -> None: ...
