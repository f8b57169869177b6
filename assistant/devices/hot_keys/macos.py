"""Hot keys on macOS. pynput shows each event to its hot keys, and then lets us withhold it."""

from functools import partial
from typing import Any

import Quartz
from pynput.keyboard import GlobalHotKeys

from assistant.core.chords import Chord
from assistant.devices.processes import Parent


def _written(chord: Chord) -> str:
    keys = [key.lower().replace("super", "cmd") for key in (*chord.modifiers, chord.key)]
    return "+".join(f"<{key}>" if len(key) > 1 else key for key in keys)


class _Withholder:
    """Withholds the key that completed a hot key, and its repeats, until it comes up."""

    def __init__(self, parent: Parent) -> None:
        self._parent, self._fired = parent, False
        self._held: set[int] = set()

    def fire(self, name: str) -> None:
        self._fired = True
        self._parent.send(name)

    def __call__(self, kind: int, event: Any) -> Any:
        fired, self._fired = self._fired, False
        if kind not in (Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp):
            return event
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        if not fired and code not in self._held:
            return event
        (self._held.add if kind == Quartz.kCGEventKeyDown else self._held.discard)(code)
        return None


def grab(parent: Parent, chords: dict[str, Chord]) -> None:
    withholder = _Withholder(parent)
    actions = {_written(chord): partial(withholder.fire, name) for name, chord in chords.items()}
    with GlobalHotKeys(actions, darwin_intercept=withholder) as keys:
        keys.wait()
        for name, chord in chords.items():
            parent.send("taken" if keys.IS_TRUSTED else "refused", name, chord.spoken)
        keys.join()
