"""Whisper and Vosk behind one interface: 16 kHz samples in, words out."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from assistant.core import console
from assistant.core.settings import Settings
from assistant.devices.playback import RATE
from assistant.hearing import vosk_models
from assistant.hearing.near_misses import with_names
from assistant.hearing.whisper import Whisper
from assistant.hearing.whisper_networks import Network, QuickNetwork, StockNetwork
from model.core.errors import CancelCheck, ModelError, first_line, never_cancelled
from model.runtime import hub

MIN_VOSK_CONFIDENCE = 0.5


class Recogniser(Protocol):
    def transcribe(
        self,
        samples: np.ndarray,
        check: CancelCheck = never_cancelled,
        names: Sequence[str] = (),
        cut_in: bool = False,
    ) -> str | None:
        """The words; empty for a sound that is not speech; None for speech that was unclear.

        `names` are from the print in view, and the user may say them. `cut_in` is for a word
        that was said over our own speech, and so is partly lost.
        """


class Vosk:
    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        self._model = vosk.Model(vosk_models.openable(folder))

    def transcribe(
        self,
        samples: np.ndarray,
        check: CancelCheck = never_cancelled,
        names: Sequence[str] = (),
        cut_in: bool = False,
    ) -> str | None:
        import vosk

        decoder = vosk.KaldiRecognizer(self._model, RATE)
        decoder.SetWords(True)
        decoder.AcceptWaveform((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        words = [
            w for w in json.loads(decoder.FinalResult()).get("result", []) if w["word"] != "[unk]"
        ]
        if words and np.mean([word["conf"] for word in words]) < MIN_VOSK_CONFIDENCE:
            return None
        return with_names(" ".join(word["word"] for word in words), names)


def load_recogniser(
    kind: str,
    settings: Settings,
    device: str,
    notify: Callable[[str], None],
    commands: Sequence[str] = (),
) -> Recogniser:
    """Whisper is told to expect the `commands`."""
    try:
        if kind == "vosk":
            return Vosk(vosk_models.locate(settings.vosk))
        folder = hub.verify(settings.whisper)
        network = _network(folder, settings.int8, device, notify)
        return Whisper(folder, network, settings, commands)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"{kind} will not load: {first_line(error)}") from error


def _network(folder: Path, int8: bool, device: str, notify: Callable[[str], None]) -> Network:
    if device == "mps":  # it serves one thread at a time, and "stop" cannot wait for an answer
        device = "cpu"
    if int8 and device == "cpu":
        try:
            return QuickNetwork.load(folder)
        except Exception as error:  # a full disk or an odd processor only costs speed
            console.debug(error)
    return StockNetwork(folder, device, notify)
