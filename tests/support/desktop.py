"""A private desktop: Xvfb, a window manager, the accessibility bus, and Orca when it is wanted."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from PIL import ImageGrab

from tests.support.pulse import wait_until

# Orca's log is block buffered, and it would refuse to start beside any other Orca.
ORCA_SETTINGS = """
import sys, orca.debug
orca.debug.debugFile.reconfigure(line_buffering=True)
sys.modules["__main__"].otherOrcas = list
"""


class Desktop:
    def __init__(self, size="1280x800"):
        self.folder = Path(tempfile.mkdtemp(prefix="desk"))  # short, as it holds sockets
        self._processes, self.env = [], {"XDG_RUNTIME_DIR": str(self.folder)}
        screen = self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24")
        self.env["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        address = f"--address=unix:path={self.folder / 'bus'}"
        bus = self.start("dbus-daemon", "--session", "--nofork", "--print-address", address)
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        self.env["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"
        self.start("openbox")
        wait_until(lambda: self.run("xdotool", "get_num_desktops"), what="the window manager")
        launcher = ["--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"]
        self.run("dbus-send", "--session", "--print-reply", *launcher)

    def _environment(self):
        return {**os.environ, **self.env, "HOME": str(self.folder), "GSETTINGS_BACKEND": "memory"}

    def start(self, *command):
        process = subprocess.Popen(
            command,
            env=self._environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        self._processes.append(process)
        return process

    def run(self, *command):
        return subprocess.run(
            command, env=self._environment(), capture_output=True, text=True, timeout=30
        ).stdout

    def split(self, width, height):
        """Into two monitors of this size, side by side."""
        for n in (0, 1):
            place = f"{width}/200x{height}/200+{n * width}+0"
            self.run("xrandr", "--setmonitor", f"m{n}", place, "none" if n else "screen")
        assert "Monitors: 2" in self.run("xrandr", "--listmonitors")

    def press(self, *keys):
        self.run("xdotool", "key", "--delay", "60", *keys)

    def enter(self, text):
        self.run("xdotool", "type", "--delay", "15", text)
        self.press("Return")

    def focused_title(self):
        return self.run("xdotool", "getactivewindow", "getwindowname").strip()

    def wait_for_window(self, title):
        wait_until(lambda: title in self.focused_title(), what=f"a window called {title}")

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])

    def copy(self, path, kind):
        self.start("xclip", "-quiet", "-selection", "clipboard", "-t", kind, "-i", str(path))
        wait_until(lambda: kind in self.pasted("TARGETS"), what="the clipboard")

    def pasted(self, kind="UTF8_STRING"):
        return self.run("xclip", "-selection", "clipboard", "-t", kind, "-o")

    def controls(self):
        """Everything of ours on the accessibility bus, as a screen reader's own library sees it."""
        script = Path(__file__).with_name("accessible_tree.py")
        return json.loads(self.run("/usr/bin/python3", "-I", str(script)))

    def control(self, name):
        return next(x for x in self.controls() if x["name"] == name and "focusable" in x["states"])

    def start_orca(self):
        """It speaks through its own Speech Dispatcher, to whatever PulseAudio is in use."""
        socket = self.folder / "speech"
        self.env["SPEECHD_ADDRESS"] = f"unix_socket:{socket}"
        where = ["-S", str(socket), "-P", str(self.folder / "speech.pid"), "-L", str(self.folder)]
        self.start("speech-dispatcher", "--run-single", "--timeout", "0", *where)
        wait_until(socket.exists, what="Speech Dispatcher")
        (self.folder / "orca-customizations.py").write_text(ORCA_SETTINGS)
        self._log = self.folder / "orca.log"
        self._log.touch()
        options = ["--user-prefs", str(self.folder), "--debug-file", str(self._log)]
        orca = self.start("orca", *options, "--enable", "braille")
        wait_until(lambda: "Screen reader on" in self.orca_said(), what="Orca")
        return orca

    def orca_said(self):
        return "\n".join(re.findall(r"SPEECH OUTPUT: '(.*)' ?(?:voice=|\{|$)", self._orca_log()))

    def orca_brailled(self):
        return "\n".join(re.findall(r"BRAILLE LINE: +'(.*)'", self._orca_log()))

    def _orca_log(self):
        return self._log.read_text(errors="replace")

    def close(self):
        for process in reversed(self._processes):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM if "Xvfb" in process.args else signal.SIGKILL)
            process.wait()
            process.stdout.close()
            with suppress(OSError):
                process.stdin.close()
        shutil.rmtree(self.folder, ignore_errors=True)
