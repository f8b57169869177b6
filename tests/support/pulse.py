"""A private PulseAudio server, with a virtual microphone and loudspeakers that can be recorded."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np


def wait_until(condition, timeout=60, what="the condition"):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, (
            f"gave up waiting for {what() if callable(what) else what}"
        )
        time.sleep(0.02)
    return result


def spoken_wav(text, path):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", str(path), text], check=True)
    return path


class Pulse:
    def __init__(self, rate=44100):
        self.folder = Path(tempfile.mkdtemp(prefix="pulse"))  # short, as it holds a socket
        socket = self.folder / "socket"
        self.env = {"XDG_RUNTIME_DIR": str(self.folder), "PULSE_SERVER": f"unix:{socket}"}
        self._env = {**os.environ, **self.env, "HOME": str(self.folder)}
        modules = [
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            f"module-null-sink sink_name=speakers rate={rate} norewinds=1",
            f"module-null-sink sink_name=mouth rate={rate} norewinds=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm"]
        self._server = subprocess.Popen(
            [*command, *(f"--load={module}" for module in modules)],
            env=self._env,
            stderr=subprocess.DEVNULL,
        )
        wait_until(lambda: "mouth" in self.pactl("list", "short", "sinks"), what="PulseAudio")
        self.pactl("set-default-sink", "speakers")
        self.plug_in()

    def pactl(self, *arguments):
        command = ["pactl", *arguments]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout

    def plug_in(self):
        source = ["module-remap-source", "master=mouth.monitor", "source_name=microphone"]
        self._microphone = self.pactl("load-module", *source).strip()
        self.pactl("set-default-source", "microphone")

    def unplug(self):
        """As on a real computer, all that is left to record is the loudspeakers' output."""
        self.pactl("set-default-source", "speakers.monitor")
        self.pactl("unload-module", self._microphone)

    def leak_speakers_into_microphone(self):
        self.pactl(
            "load-module",
            "module-loopback",
            "source=speakers.monitor",
            "sink=mouth",
            "latency_msec=40",
        )

    def play(self, path):
        subprocess.run(["paplay", "-d", "mouth", str(path)], env=self._env, check=True)

    def say(self, text):
        self.play(spoken_wav(text, self.folder / "said.wav"))

    @contextmanager
    def recording(self):
        """Yields a function that gives the loudspeakers' output so far, at 16 kHz."""
        path = self.folder / "speakers.raw"
        command = ["parec", "-d", "speakers.monitor", "--format=float32le", "--rate=16000"]
        with path.open("wb") as file:
            recorder = subprocess.Popen(
                [*command, "--channels=1", "--latency-msec=20"], env=self._env, stdout=file
            )
        try:
            wait_until(lambda: path.stat().st_size, what="the recording to start")
            yield lambda: np.fromfile(path, np.float32)
        finally:
            recorder.terminate()
            recorder.wait()

    def close(self):
        self._server.terminate()
        self._server.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
