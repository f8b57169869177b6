"""Plays samples on the loudspeaker, from a helper process, and can stop within one block."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from assistant.devices import audio
from assistant.devices.processes import HelperError, Parent, RestartingHelper, serve

BLOCK_SECONDS = 0.01
LATENCY_SECONDS = 0.05
PATIENCE_SECONDS = 5.0


class Sound(NamedTuple):
    samples: np.ndarray
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class Speaker(RestartingHelper):
    def open(self) -> str:
        """The name of the device in use."""
        with self._in_use():
            return str(self._opened)

    def play(self, sound: Sound, stop: threading.Event, on_start: Callable[[], None]) -> None:
        """Returns once the last sample has been heard, or soon after `stop` is set."""
        with self._in_use() as child:
            child.send("play", sound.samples, sound.rate)
            deadline, stopping = time.monotonic() + sound.seconds + PATIENCE_SECONDS, False
            while (message := child.poll(0.005)) != ("finished",):
                if message == ("started",):
                    on_start()
                if stop.is_set() and not stopping:
                    child.send("stop")
                    stopping, deadline = True, time.monotonic() + 1
                if time.monotonic() > deadline:
                    raise HelperError("it stopped responding")


def _play(parent: Parent, name: str) -> None:
    """Silence is written between sounds, or a sleeping device would swallow their first word."""
    import sounddevice
    import soxr

    device, found = audio.pick("output", name)
    stream = audio.open_stream(
        sounddevice.OutputStream, device, device["max_output_channels"], latency=LATENCY_SECONDS
    )
    block = int(stream.samplerate * BLOCK_SECONDS)
    silence = np.zeros(block, np.float32)

    def write(samples: np.ndarray) -> None:
        stream.write(np.repeat(samples[:, None], stream.channels, axis=1))

    with stream:
        parent.send("open", device["name"], found)
        while True:
            write(np.tile(silence, 2))
            if parent.inbox.empty() or (message := parent.inbox.get())[0] != "play":
                continue
            samples = soxr.resample(message[1], message[2], stream.samplerate).astype(np.float32)
            parent.send("started")
            for start in range(0, len(samples), block):
                if not parent.inbox.empty():
                    break
                write(samples[start : start + block])
            for _ in range(round(stream.latency / BLOCK_SECONDS)):
                write(silence)
            parent.send("finished")


if __name__ == "__main__":
    serve(_play)
