"""Piper's neural voices, on ONNX Runtime.

Piper's own package is under the GPL, and is not used. Nor is espeak-ng, also GPL, linked here: it
is run as a program, to turn words into phonemes.
"""

import json
import re
import subprocess
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np

from assistant.devices.speaker import Sound

REPOSITORY = "rhasspy/piper-voices"
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
"""The first is always downloaded. Its recordings, LJ Speech, are in the public domain."""
NATURAL_RATE = 165
"""Words a minute, as espeak-ng counts them."""
QUICKEST = 0.75
"""The network slurs if its sounds are any shorter, so the rest of the speed comes afterwards."""


def file_on_hub(name: str) -> str | None:
    """None if it is not the name of a Piper voice."""
    match = re.fullmatch(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)", name)
    return "{1}/{0}/{2}/{3}/{name}.onnx".format(*match.groups(), name=name) if match else None


def is_voice(name: str) -> bool:
    return name.endswith(".onnx") or bool(file_on_hub(name))


def locate(name: str) -> Path | None:
    """The network of a voice that is named by its id or its file, if that is on disk."""
    if name.endswith(".onnx"):
        return Path(name).expanduser()
    if not (file := file_on_hub(name)):
        return None
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(REPOSITORY, f"{file}.json")
    path = Path(config).with_suffix("") if isinstance(config, str) else None
    return path if path and path.exists() else None


class Piper:
    def __init__(self, path: Path) -> None:
        from model.runtime.int8.store import session

        self._config = json.loads(Path(f"{path}.json").read_bytes())
        self._session = session(path)
        self.synthesise(
            "a", NATURAL_RATE
        )  # so that a fault shows now, and the first words are not slow

    def phonemes(self, text: str) -> str:
        """espeak-ng gives a line for each clause, without the mark that the voice was taught."""
        command = ["espeak-ng", "-q", "--ipa", "-b", "1", "-v", self._config["espeak"]["voice"]]
        hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # a console would take the focus
        said = subprocess.run(
            command, input=text.encode(), capture_output=True, check=True, creationflags=hidden
        )
        clauses = re.sub(r"\(\w+\)", "", said.stdout.decode()).strip().splitlines()
        mark = text[-1] if text.endswith(tuple(".,;:?!")) else ""
        return unicodedata.normalize("NFD", ", ".join(map(str.strip, clauses)) + mark)

    def synthesise(self, text: str, rate: int) -> Sound:
        """With no random variation, which can draw "fifty" out until it sounds like "fifteen"."""
        ids = self._config["phoneme_id_map"]
        symbols = "^_" + "".join(f"{x}_" for x in self.phonemes(text) if x in ids) + "$"
        row = [number for symbol in symbols for number in ids[symbol]]
        length = max(NATURAL_RATE / rate, QUICKEST)
        inputs = {
            "input": np.array([row], np.int64),
            "input_lengths": np.array([len(row)], np.int64),
            "scales": np.array([0, length, 0], np.float32),
        }
        if self._config["num_speakers"] > 1:
            inputs["sid"] = np.zeros(1, np.int64)
        samples = self._session.run(None, inputs)[0].ravel()
        sample_rate = self._config["audio"]["sample_rate"]
        if (factor := rate * length / NATURAL_RATE) > 1.01:
            samples = _hurried(samples, sample_rate, factor)
        return Sound(samples * 0.8 / max(np.abs(samples).max(), 0.1), sample_rate)


def _hurried(samples: np.ndarray, rate: int, factor: float) -> np.ndarray:
    """At the same pitch."""
    from python_stretch import Signalsmith

    stretch: Any = Signalsmith.Stretch(0)
    stretch.configure(1, rate * 3 // 100, rate * 3 // 400)
    stretch.timeFactor = factor
    return np.array(stretch.process(np.pad(samples, rate // 20)[None])[0])
