"""What is played that no voice synthesises."""

from importlib import resources

import numpy as np

from assistant.core.cues import Cue
from assistant.devices.speaker import Sound

RATE = 22050


def tones(cue: Cue) -> Sound:
    notes, seconds, loudness = cue.value
    time = np.arange(int(RATE * seconds)) / RATE
    envelope = loudness * np.minimum(1, np.minimum(time, seconds - time) / 0.01)
    waves = [envelope * np.sin(2 * np.pi * note * time) for note in notes]
    return Sound(np.concatenate(waves).astype(np.float32), RATE)


def no_voice_recording() -> Sound:
    """`phrases.NO_VOICE` as sound, for when nothing can synthesise it."""
    import soundfile

    with (resources.files("assets") / "no_voice.flac").open("rb") as file:
        return Sound(*soundfile.read(file, dtype="float32"))
