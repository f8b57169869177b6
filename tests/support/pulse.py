"""A private PulseAudio server, with a virtual microphone and loudspeakers that can be recorded."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile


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
        self._rate, self._speakers = rate, "speakers"
        socket = self.folder / "socket"
        self.env = {"XDG_RUNTIME_DIR": str(self.folder), "PULSE_SERVER": f"unix:{socket}"}
        self._env = {**os.environ, **self.env, "HOME": str(self.folder)}
        modules = [
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            *(
                f"module-null-sink sink_name={name} rate={rate} norewinds=1"
                f" sink_properties=device.description={name}"
                for name in ("speakers", "mouth")
            ),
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

    def furnish_room(self, delay=0.08, reverberation=0.3, loudness=0.4):
        """From now on the microphone hears the loudspeakers, late and ringing."""
        moments = np.arange(int(reverberation * self._rate)) / self._rate
        ringing = np.random.default_rng(0).normal(size=len(moments))
        ringing *= 1e-3 ** (moments / reverberation)
        response = np.r_[
            np.zeros(int(delay * self._rate)), 1, 0.7 * ringing / np.linalg.norm(ringing)
        ]
        path = self.folder / "room.wav"
        soundfile.write(path, np.c_[response, response] * loudness / 2, self._rate, "FLOAT")
        room = ["sink_name=room", "sink_master=mouth", f"hrir={path}"]
        assert self.pactl("load-module", "module-virtual-surround-sink", *room)
        self._speakers = "room"
        self.pactl("set-default-sink", "room")

    def play(self, path):
        subprocess.run(["paplay", "-d", "mouth", str(path)], env=self._env, check=True)

    def play_samples(self, samples):
        soundfile.write(self.folder / "said.wav", samples, 16000)
        self.play(self.folder / "said.wav")

    def say(self, text):
        self.play(spoken_wav(text, self.folder / "said.wav"))

    @contextmanager
    def recording(self):
        """Yields a function that gives the loudspeakers' output so far, at 16 kHz."""
        path = self.folder / "speakers.raw"
        command = ["parec", "-d", f"{self._speakers}.monitor", "--format=float32le", "--rate=16000"]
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
