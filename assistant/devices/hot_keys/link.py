"""The app's end of the hot keys' helper process."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from assistant.core import phrases
from assistant.core.messages import Event, Fault, StopKey, TalkKey
from assistant.core.settings import Settings
from assistant.devices.processes import Child, HelperError


def _is_allowed() -> bool:
    return sys.platform != "linux" or bool(
        os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY")
    )


class HotKeys:
    def __init__(self, post: Callable[[Event], None]) -> None:
        self._post = post
        self._keys = "", ""
        self._child: Child | None = None
        self.talk = ""
        """The talk key in words, while it works."""

    def configure(self, settings: Settings) -> None:
        keys = settings.talk_key.strip(), settings.stop_key.strip()
        if keys != self._keys and _is_allowed():
            self.close()
            self._keys = keys
            with suppress(HelperError):
                self._child = Child("assistant.devices.hot_keys.helper", *keys)
                threading.Thread(target=self._listen, args=(self._child,), daemon=True).start()

    def close(self) -> None:
        child, self._child, self.talk = self._child, None, ""
        if child:
            child.close()

    def _listen(self, child: Child) -> None:
        with suppress(HelperError):  # with no display, the window says so
            while True:
                match child.receive(None):
                    case ("taken", "talk", keys):
                        self.talk = keys
                    case ("refused", _, keys):
                        self._post(Fault(phrases.NO_HOT_KEYS.format(keys=keys)))
                    case ("talk",):
                        self._post(TalkKey())
                    case ("stop",):
                        self._post(StopKey())
