"""Turns text into samples with the system's voices or Piper's, in a helper process.

pyttsx3 cannot be the player: its `stop` blocks, and it drops queued utterances.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from assistant.devices import piper
from assistant.devices.processes import HelperError, Parent, RestartingHelper, serve
from assistant.devices.speaker import Sound

PATIENCE_SECONDS = 10.0
SILENCE = 0.003
LOADING_SECONDS = 60.0
"""A neural voice loads beside the other models, and after an install, with nothing compiled."""
ESPEAK_VOICE = "en-us"
"""Clearer than espeak's own default. Other synthesisers have no such id, and keep the user's."""


class Voice(RestartingHelper):
    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        if self.is_neural:
            self._opening_seconds = LOADING_SECONDS

    @property
    def is_neural(self) -> bool:
        """Such a voice takes a while over a long sentence."""
        return piper.is_voice(self._name)

    def names(self) -> list[str]:
        with self._in_use():
            return [*filter(piper.locate, piper.VOICES), *self._opened]

    def synthesise(self, text: str, rate: int) -> Sound:
        """`text` must be free of markup, which `assistant.speech.pronunciation` sees to."""
        with self._in_use() as child:
            child.send("say", text, rate)
            sound = Sound(*child.receive(PATIENCE_SECONDS)[1:])
            if not np.any(np.abs(sound.samples) > SILENCE):
                raise HelperError("it made no sound")
            return sound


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
    loud = np.flatnonzero(np.abs(samples) > SILENCE)
    return samples[max(loud[0] - rate // 50, 0) : loud[-1] + rate // 20] if len(loud) else samples


def _let_espeak_catch_up() -> None:
    """It takes a setting on its own thread, and pyttsx3 cancels whatever that has yet to do."""
    if sys.platform == "linux":
        from pyttsx3.drivers import _espeak

        _espeak.Synchronize()


def _system_voice(name: str) -> tuple[Callable[[str, int], Sound], list[str], bool]:
    """How to speak with it, the names of them all, and whether it is the one that was named."""
    import pyttsx3
    import soundfile

    engine = pyttsx3.init()
    finished: list[bool] = []
    engine.connect("finished-utterance", lambda **_: finished.append(True))

    def synthesise(text: str, rate: int) -> Sound:
        finished.clear()
        with _scratch_file() as path:
            if sys.platform == "darwin":  # or, after the first, its loop ends before it speaks
                engine.proxy.setBusy(True)
            engine.setProperty("rate", rate)
            _let_espeak_catch_up()
            engine.save_to_file(text, path)
            engine.runAndWait()
            while sys.platform == "linux" and not finished:  # espeak's loop returns early
                time.sleep(0.002)
            _let_espeak_catch_up()
            with Path(path).open("rb") as file:  # by content: macOS writes AIFF under any name
                samples, sample_rate = soundfile.read(file, dtype="float32", always_2d=True)
        return Sound(samples.mean(axis=1), sample_rate)

    return synthesise, *_choose(engine, name)


def _open(name: str) -> tuple[Callable[[str, int], Sound], list[str], bool]:
    if not piper.is_voice(name):
        return _system_voice(name)
    with suppress(Exception):  # it is damaged, or there is no espeak-ng
        if path := piper.locate(name):
            return piper.Piper(path).synthesise, [], True
    return *_system_voice("")[:2], False


def _speak(parent: Parent, name: str) -> None:
    synthesise, names, found = _open(name)
    parent.send("voices", names, found)
    while True:
        samples, rate = synthesise(*parent.inbox.get()[1:])
        parent.send("sound", _trimmed(samples, rate), rate)


if __name__ == "__main__":
    serve(_speak)
