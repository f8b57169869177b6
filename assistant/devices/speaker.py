"""Plays samples on the loudspeaker, from a helper process, and can stop within one block."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from assistant.devices import audio
from assistant.devices.playback import SampleClock
from assistant.devices.processes import Child, HelperError, Parent, RestartingHelper, serve

BLOCK_SECONDS = 0.01
LATENCY_SECONDS = 0.05
PATIENCE_SECONDS = 5.0
WAKING_SECONDS = 0.4


class Sound(NamedTuple):
    samples: np.ndarray
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class Speaker(RestartingHelper):
    _output = 0

    def start(self) -> Child:
        """Afresh if headphones have been plugged in, or private post would be read to the room."""
        if (output := audio.system_output()) != self._output:
            self._output = output
            self.close()
        return super().start()

    def open(self) -> str:
        """The name of the device in use."""
        with self._in_use():
            return str(self._opened)

    def doze(self, on: bool) -> None:
        """Lets the device rest, or wakes it ahead of a sound. Any thread may call this."""
        if child := self._child:
            child.send("doze" if on else "wake")

    def play(
        self,
        sound: Sound,
        stop: threading.Event,
        on_start: Callable[[float], None] = lambda _: None,
    ) -> float:
        """Returns once the last sample has been heard, or soon after `stop` is set.

        `on_start` gets the time at which the first sample went out, and the last one's is returned.
        """
        with self._in_use() as child:
            child.send("play", sound.samples, sound.rate)
            deadline, stopping = time.monotonic() + sound.seconds + PATIENCE_SECONDS, False
            while True:
                match child.poll(0.005):
                    case ("started", at):
                        on_start(at)
                    case ("finished", at):
                        return float(at)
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
    clock = SampleClock(stream.samplerate)

    def write(samples: np.ndarray) -> None:
        stream.write(np.repeat(samples[:, None], stream.channels, axis=1))
        clock.moved(len(samples))

    def next_message() -> tuple[Any, ...]:
        return ("",) if parent.inbox.empty() else parent.inbox.get()

    with stream:
        parent.send("open", device["name"], found)
        while True:
            write(np.tile(silence, 2))
            if (message := next_message())[0] == "doze":
                stream.stop()
                message = parent.inbox.get()
                stream.start()
                clock = SampleClock(stream.samplerate)
                write(np.tile(silence, round(WAKING_SECONDS / BLOCK_SECONDS)))
            if message[0] != "play":
                continue
            samples = soxr.resample(message[1], message[2], stream.samplerate).astype(np.float32)
            samples = np.pad(samples, (0, -len(samples) % block))
            parent.send("started", clock.now)
            for start in range(0, len(samples), block):
                if next_message()[0] == "stop":
                    break
                write(samples[start : start + block])
            ended = clock.now
            for _ in range(round(stream.latency / BLOCK_SECONDS)):
                write(silence)
            parent.send("finished", ended)


if __name__ == "__main__":
    serve(_play)
