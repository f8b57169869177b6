"""The short tones that tell the user what the assistant is doing."""

from enum import Enum


class Cue(Enum):
    """Each is its notes in hertz, their length in seconds, and their loudness."""

    READY = ((523, 659, 784), 0.08, 0.25)
    LISTENING = ((880,), 0.09, 0.25)
    THINKING = ((587,), 0.04, 0.1)
    FAILURE = ((330, 220), 0.14, 0.3)
    POOR_LIGHT = ((147,), 0.3, 0.25)
    UNSTEADY = ((415, 440, 415, 440), 0.06, 0.2)
    WELL_AIMED = ((1047, 1319), 0.07, 0.2)
