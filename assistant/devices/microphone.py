"""Delivers the microphone as 16 kHz mono blocks, from a helper process."""

import shutil
import subprocess
import threading
import time
from typing import NamedTuple

import numpy as np

from assistant.devices import audio
from assistant.devices.playback import RATE, SampleClock
from assistant.devices.processes import Child, HelperError, Parent, serve

BLOCK = 512
STALL_SECONDS = 3.0


class AudioBlock(NamedTuple):
    samples: np.ndarray
    time: float
    """When its first sample was captured, in Unix seconds."""


class Microphone:
    """Raises `HelperError` when the device is missing, is unplugged or stalls."""

    def __init__(self, device: str = "") -> None:
        self._child = Child(__name__, device)
        self.name = ""
        self.found_named = True

    def read(self) -> AudioBlock:
        if not self.name:
            _, self.name, self.found_named = self._child.receive(10)
        return AudioBlock(*self._child.receive(STALL_SECONDS)[1:])

    def close(self) -> None:
        self._child.close()


def _only_hears_the_speakers() -> bool:
    """With no microphone, PulseAudio quietly records the loudspeakers' output instead."""

    def default(what: str) -> str:
        command = ["pactl", f"get-default-{what}"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    source = default("source")
    return source.endswith(".monitor") and source == default("sink") + ".monitor"


def _capture(parent: Parent, name: str) -> None:
    import sounddevice
    import soxr

    device, found = audio.pick("input", name)
    gone = threading.Event()
    if device["name"] in ("default", "pulse", "pipewire") and shutil.which("pactl"):
        if _only_hears_the_speakers():
            raise HelperError("none was found")

        def watch() -> None:
            while not _only_hears_the_speakers():
                time.sleep(2)
            gone.set()

        threading.Thread(target=watch, daemon=True).start()
    stream = audio.open_stream(
        sounddevice.InputStream, device, device["max_input_channels"], latency=0.1
    )
    resampler = soxr.ResampleStream(stream.samplerate, RATE, 1)
    pending, clock = np.zeros(0, np.float32), SampleClock(RATE)
    with stream:
        parent.send("open", device["name"], found)
        while not gone.is_set():
            frames, _ = stream.read(int(stream.samplerate * BLOCK / RATE))
            new = resampler.resample_chunk(frames.mean(axis=1))
            clock.moved(len(new))
            pending = np.concatenate([pending, new])
            while len(pending) >= BLOCK:
                parent.send("block", pending[:BLOCK], clock.now - len(pending) / RATE)
                pending = pending[BLOCK:]
    raise HelperError("it was unplugged")


if __name__ == "__main__":
    serve(_capture)
