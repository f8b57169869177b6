"""Stands in for a user's voice, with one of Piper's. The same words always sound the same."""

import numpy as np
import soxr

from assistant.devices import piper


class Person:
    def __init__(self, name=piper.VOICES[0]):
        self._voice = piper.Piper(piper.locate(name))

    def __call__(self, text, rate=165):
        """16 kHz samples, which end at the last sound."""
        sound = self._voice.synthesise(text, rate)
        samples = soxr.resample(sound.samples, sound.rate, 16000) / 2
        loud = np.flatnonzero(np.abs(samples) > 0.01)
        return samples[max(loud[0] - 800, 0) : loud[-1]]
