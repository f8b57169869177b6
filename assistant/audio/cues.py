"""The short tones that tell the user what the assistant is doing."""

from enum import Enum
from importlib import resources

import numpy as np

from assistant.audio.player import Sound

RATE = 22050


class Cue(Enum):
    """Each is its notes in hertz, their length in seconds, and their loudness."""

    READY = ((523, 659, 784), 0.08, 0.25)
    LISTENING = ((880,), 0.09, 0.25)
    THINKING = ((587,), 0.04, 0.1)
    FAILURE = ((330, 220), 0.14, 0.3)
    POOR_LIGHT = ((147,), 0.3, 0.25)
    UNSTEADY = ((415, 440, 415, 440), 0.06, 0.2)
    WELL_AIMED = ((1047, 1319), 0.07, 0.2)

    def sound(self) -> Sound:
        notes, seconds, loudness = self.value
        time = np.arange(int(RATE * seconds)) / RATE
        envelope = loudness * np.minimum(1, np.minimum(time, seconds - time) / 0.01)
        tones = [envelope * np.sin(2 * np.pi * note * time) for note in notes]
        return Sound(np.concatenate(tones).astype(np.float32), RATE)


def no_voice_recording() -> Sound:
    """`phrases.NO_VOICE` as sound, for when nothing can synthesise it."""
    import soundfile

    with (resources.files("assets") / "no_voice.flac").open("rb") as file:
        return Sound(*soundfile.read(file, dtype="float32"))
