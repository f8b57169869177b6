"""Speaks a file of questions, and writes what was heard: python -m bench.spoken QUESTIONS OUT

Give OUT to `bench.compare`, and set its figures beside those of the typed questions. Four synthetic
voices take turns, with a hiss. Fetch Piper's with `qc-assistant download --voice`.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import soxr

from assistant.conversation.commands import EXPECTED_WORDS
from assistant.core.settings import Settings
from assistant.devices import piper
from assistant.hearing.near_misses import names_in
from assistant.hearing.recognisers import load_recogniser
from model.answering.models import Models
from model.core.documents import open_document
from model.core.files import write_json_lines
from model.core.words import squashed
from model.perception.perceiver import read_scene
from tests.support.person import Person
from tests.support.pulse import spoken_wav
from train.scoring.answers import load_questions

HISS = 0.003


def robot(text):
    with tempfile.TemporaryDirectory() as folder:
        samples, rate = soundfile.read(spoken_wav(text, Path(folder, "said.wav")), dtype="float32")
    return soxr.resample(samples, rate, 16000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    rows, voices = load_questions(given.questions), [*map(Person, piper.VOICES), robot]
    recogniser = load_recogniser("whisper", Settings(), "cpu", print, EXPECTED_WORDS)
    models, rng, names, heard = Models(Settings(), print), np.random.default_rng(0), {}, []
    for number, row in enumerate(rows):
        if (image := row["image"]) not in names:
            names[image] = names_in(read_scene(models, open_document(image).image(0)))
        sound = np.pad(voices[number % len(voices)](row["question"]), 3000)
        sound = (sound + rng.normal(0, HISS, len(sound))).astype(np.float32)
        text = recogniser.transcribe(sound, names=names[image]) or "?"
        heard.append({**row, "question": text, "typed": row["question"]})
    write_json_lines(given.out, heard)
    same = sum(squashed(row["question"]) == squashed(row["typed"]) for row in heard)
    print(f"Heard letter for letter: {same} of {len(heard)}")


if __name__ == "__main__":
    main()
