"""Hot keys on X11. Wayland lets no program grab a key."""

from Xlib import XK, X, display, error

from assistant.core.chords import Chord
from assistant.devices.processes import Parent


def grab(parent: Parent, chords: dict[str, Chord]) -> None:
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
