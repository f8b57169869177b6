"""Keys for talk and stop that work while another program has the focus, from a helper process.

On X11 they are grabbed, so no other program sees them. Wayland lets no program do that.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from assistant.core import phrases
from assistant.core.chords import Chord, parse_chord
from assistant.core.messages import Event, Fault, StopKey, TalkKey
from assistant.core.settings import Settings
from assistant.devices.processes import Child, HelperError, Parent, serve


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
                self._child = Child("assistant.devices.hot_keys", *keys)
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


def _grab_on_x11(parent: Parent, chords: dict[str, Chord]) -> None:
    from Xlib import XK, X, display, error

    masks = {"Ctrl": X.ControlMask, "Shift": X.ShiftMask, "Alt": X.Mod1Mask, "Super": X.Mod4Mask}
    screen, names = display.Display(), {}
    for name, chord in chords.items():
        symbol = chord.key if len(chord.key) > 1 and chord.key != "Space" else chord.key.lower()
        code = screen.keysym_to_keycode(XK.string_to_keysym(symbol))
        mask, refusal = sum(masks[one] for one in chord.modifiers), error.CatchError()
        for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask) if code else ():
            screen.screen().root.grab_key(
                code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
            )
        screen.sync()
        names[code, mask] = name
        parent.send("taken" if code and not refusal.get_error() else "refused", name, chord.spoken)
    released = 0
    while True:
        event = screen.next_event()
        if event.type == X.KeyRelease:
            released = event.time
        elif event.type == X.KeyPress and event.time != released:  # a held key repeats at once
            parent.send(names.get((event.detail, event.state & sum(masks.values())), "other"))


def _watch_with_pynput(parent: Parent, chords: dict[str, Chord]) -> None:
    from pynput.keyboard import GlobalHotKeys

    def written(chord: Chord) -> str:
        keys = [key.lower().replace("super", "cmd") for key in (*chord.modifiers, chord.key)]
        return "+".join(f"<{key}>" if len(key) > 1 else key for key in keys)

    with GlobalHotKeys(
        {written(x): partial(parent.send, name) for name, x in chords.items()}
    ) as keys:
        keys.wait()
        for name, chord in chords.items():
            trusted = sys.platform != "darwin" or keys.IS_TRUSTED
            parent.send("taken" if trusted else "refused", name, chord.spoken)
        keys.join()


def _watch(parent: Parent, talk: str, stop: str) -> None:
    chords = {name: parse_chord(keys) for name, keys in (("talk", talk), ("stop", stop)) if keys}
    (_grab_on_x11 if sys.platform == "linux" else _watch_with_pynput)(parent, chords)


if __name__ == "__main__":
    serve(_watch)
