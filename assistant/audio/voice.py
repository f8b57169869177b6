"""Turns text into samples with the system's voices, in a helper process.

pyttsx3 cannot be the player: its `stop` blocks, and it drops queued utterances.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from assistant.audio.player import Sound
from assistant.child import Child, HelperError, Parent, serve

PATIENCE_SECONDS = 10.0
ESPEAK_VOICE = "en-us"
"""Clearer than espeak's own default. Other synthesisers have no such id, and keep the user's."""


class Voice:
    """Raises `HelperError` when there is no voice, and tries afresh on the next call."""

    def __init__(self, name: str = "") -> None:
        self._name = name
        self._child: Child | None = None
        self._names: list[str] | None = None
        self.found_named = True

    def start(self) -> Child:
        """Begin loading the synthesiser, without waiting for it."""
        if self._child is None:
            self._child, self._names = Child(__name__, self._name), None
        return self._child

    def names(self) -> list[str]:
        child = self.start()
        if self._names is None:
            _, self._names, self.found_named = self._receive(child)
        return self._names or []

    def synthesise(self, text: str, rate: int) -> Sound:
        """`text` must be free of markup, which `assistant.spoken` sees to."""
        self.names()
        child = self.start()
        child.send("say", text, rate)
        return Sound(*self._receive(child)[1:])

    def _receive(self, child: Child) -> tuple[Any, ...]:
        try:
            return child.receive(PATIENCE_SECONDS)
        except HelperError:
            self.close()
            raise

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()


@contextmanager
def _scratch_file() -> Iterator[str]:
    """pyttsx3 only writes to a path. On Linux that path is memory, so no speech reaches a disk."""
    if sys.platform == "linux":
        with os.fdopen(os.memfd_create("speech"), "rb") as memory:
            yield f"/proc/self/fd/{memory.fileno()}"
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield str(Path(folder) / "speech.wav")


def _choose(engine: Any, name: str) -> tuple[list[str], bool]:
    voices = engine.getProperty("voices")
    wanted = name.casefold() or ESPEAK_VOICE
    exact = [v for v in voices if wanted in (v.name.casefold(), v.id.casefold().split("/")[-1])]
    chosen = exact or [v for v in voices if name and wanted in f"{v.name} {v.id}".casefold()]
    if chosen:
        engine.setProperty("voice", chosen[0].id)
    return [voice.name for voice in voices], bool(chosen) or not name


def _trimmed(samples: np.ndarray, rate: int) -> np.ndarray:
    loud = np.flatnonzero(np.abs(samples) > 0.003)
    return samples[max(loud[0] - rate // 50, 0) : loud[-1] + rate // 20] if len(loud) else samples


def _let_espeak_catch_up() -> None:
    """It takes a setting on its own thread, and pyttsx3 cancels whatever that has yet to do."""
    if sys.platform == "linux":
        from pyttsx3.drivers import _espeak

        _espeak.Synchronize()


def _speak(parent: Parent, name: str) -> None:
    import pyttsx3
    import soundfile

    engine = pyttsx3.init()
    finished: list[bool] = []
    engine.connect("finished-utterance", lambda **_: finished.append(True))
    parent.send("voices", *_choose(engine, name))
    while True:
        _, text, rate = parent.inbox.get()
        finished.clear()
        with _scratch_file() as path:
            engine.setProperty("rate", rate)
            _let_espeak_catch_up()
            engine.save_to_file(text, path)
            engine.runAndWait()
            while sys.platform == "linux" and not finished:  # espeak's loop returns early
                time.sleep(0.002)
            _let_espeak_catch_up()
            with Path(path).open("rb") as file:  # by content: macOS writes AIFF under any name
                samples, sample_rate = soundfile.read(file, dtype="float32", always_2d=True)
        parent.send("sound", _trimmed(samples.mean(axis=1), sample_rate), sample_rate)


if __name__ == "__main__":
    serve(_speak)
