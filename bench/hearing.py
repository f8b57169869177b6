"""Counts the phrases that a recogniser hears: python -m bench.hearing CLIPS.jsonl [FLAG...]

Each row has `file` and `must_hear`. The sound takes the app's own path, voice detector included.
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np
import soundfile
import soxr
from num2words import num2words

from assistant.conversation.commands import EXPECTED_WORDS
from assistant.core import pauses
from assistant.core.settings import Settings
from assistant.devices.microphone import BLOCK
from assistant.devices.playback import RATE
from assistant.hearing.endpointing import Endpointer, VoiceDetector
from assistant.hearing.recognisers import load_recogniser
from model.core.words import tokens
from model.runtime import hub


def read_sound(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), rate, RATE))


def utterances(samples: np.ndarray) -> list[np.ndarray]:
    detector, endpointer = VoiceDetector(), Endpointer()
    padded = np.pad(samples, (RATE // 2, 2 * RATE))
    blocks = padded[: len(padded) // BLOCK * BLOCK].reshape(-1, BLOCK)
    taken = [
        endpointer.take()
        for block in blocks
        if endpointer.feed(block, detector(block)) or endpointer.silence >= pauses.USUAL
    ]
    return [utterance for utterance in taken if utterance is not None]


def heard_phrases(text: str, phrases: list[str]) -> list[str]:
    """Whole words must match. Case and punctuation need not, and "12" counts as "twelve"."""
    spelled_out = re.sub(r"\d+", lambda match: f" {num2words(int(match.group()))} ", text)
    said = f" {' '.join(tokens(spelled_out))} "
    return [phrase for phrase in phrases if f" {' '.join(tokens(phrase))} " in said]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    for name in ("recognizer", "whisper", "vosk"):
        parser.add_argument(f"--{name}", default=getattr(Settings, name))
    given = parser.parse_args()
    hub.quieten_libraries()
    hub.go_offline()
    settings = Settings(whisper=given.whisper, vosk=given.vosk)
    recogniser = load_recogniser(given.recognizer, settings, "cpu", print, EXPECTED_WORDS)
    heard = wanted = 0
    for clip in map(json.loads, given.clips.read_text(encoding="utf-8").splitlines()):
        parts = utterances(read_sound(given.clips.parent / clip["file"]))
        text = " ".join(recogniser.transcribe(part) or "" for part in parts)
        found = heard_phrases(text, clip["must_hear"])
        heard, wanted = heard + len(found), wanted + len(clip["must_hear"])
        print(f"{len(found)} of {len(clip['must_hear'])}: {text}")
    print(f"Heard {heard} of {wanted} phrases.")


if __name__ == "__main__":
    main()
