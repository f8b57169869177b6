"""Hot keys on Windows, which keeps a registered key from every other program."""

import pywintypes
import win32con
import win32gui

from assistant.core.chords import Chord
from assistant.devices.processes import Parent

MASKS = {
    "Ctrl": win32con.MOD_CONTROL,
    "Shift": win32con.MOD_SHIFT,
    "Alt": win32con.MOD_ALT,
    "Super": win32con.MOD_WIN,
}
NO_REPEAT = 0x4000


def grab(parent: Parent, chords: dict[str, Chord]) -> None:
    for number, (name, chord) in enumerate(chords.items()):
        key = chord.key.upper()
        code = ord(key) if len(key) == 1 else getattr(win32con, f"VK_{key}")
        mask = NO_REPEAT + sum(MASKS[one] for one in chord.modifiers)
        try:
            win32gui.RegisterHotKey(None, number, mask, code)
        except pywintypes.error:
            parent.send("refused", name, chord.spoken)
        else:
            parent.send("taken", name, chord.spoken)
    while True:
        _, (_, kind, number, *_) = win32gui.GetMessage(None, 0, 0)
        if kind == win32con.WM_HOTKEY:
            parent.send(list(chords)[number])
