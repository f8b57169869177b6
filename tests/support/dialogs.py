"""Real dialogs in real toolkits, made to order on a private desktop."""

import json
import queue
import sys
import threading
import time
from itertools import count
from pathlib import Path

from tests.support.pulse import wait_until

TOOLKITS = Path(__file__).with_name("toolkits")
PYTHONS = {"qt": sys.executable, "gtk": "/usr/bin/python3", "tk": sys.executable}
PLAIN = {
    "message": "", "controls": [], "menus": {}, "rows": [], "row": 0, "then": {},
    "style": "usual", "dark": False, "font": "DejaVu Sans", "size": 10, "at": (120, 90),
}  # fmt: skip
_numbers = count(1)


def buttons(*names):
    return [("button", name, False, False) for name in names]


class Dialogs:
    """A control is its kind, its name, whether it is chosen, and whether it is greyed out."""

    def __init__(self, desktop, toolkit="qt", scale=1):
        self._desktop, self._said = desktop, queue.Queue()
        scaling = f"QT_SCALE_FACTOR={scale}", f"GDK_SCALE={round(scale)}", "NO_AT_BRIDGE=1"
        program = PYTHONS[toolkit], "-I", TOOLKITS / f"in_{toolkit}.py"
        self.process = desktop.start("env", *scaling, *program)
        threading.Thread(
            target=lambda: [*map(self._said.put, self.process.stdout)], daemon=True
        ).start()

    def _send(self, **spec):
        print(json.dumps(spec), file=self.process.stdin, flush=True)

    def show(self, **spec):
        """Returns once it is in front, and has finished fading in."""
        spec = {**PLAIN, "title": f"Setup {next(_numbers)}", **spec}
        self._send(**spec)
        self._desktop.wait_for_window(spec["title"])
        self._wait_until_drawn()
        self.pressed()

    def _wait_until_drawn(self, before=None):
        frames = [before]

        def is_drawn():
            time.sleep(0.15)
            frames.append(self._desktop.screenshot().tobytes())
            return frames[-3:] == frames[-1:] * 3 and frames[-1] != before

        wait_until(is_drawn, what="the dialog to be drawn")

    def _change(self, **spec):
        before = self._desktop.screenshot().tobytes()
        self._send(**spec)
        self._wait_until_drawn(before)

    def say(self, text):
        self._change(say=text)

    def rename(self, button, name):
        """Only in Qt."""
        self._change(rename=(button, name))

    def close(self):
        self.process.kill()
        self.process.wait()

    def pressed(self):
        """Since this was last asked."""
        lines = [self._said.get() for _ in range(self._said.qsize())]
        return [line.strip().removeprefix("pressed ") for line in lines]
