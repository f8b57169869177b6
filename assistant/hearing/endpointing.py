"""Finds where speech starts and ends, so that silence and noise never reach a recogniser."""

from collections import deque
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from assistant.devices.microphone import BLOCK
from assistant.devices.playback import RATE
from model.core.errors import ModelError, first_line


def _blocks(seconds: float) -> int:
    return round(seconds * RATE / BLOCK)


START, LEAD_IN, LONGEST = _blocks(0.1), _blocks(0.5), _blocks(28)
LULL = _blocks(0.13)
"""After this much silence the utterance may be over, and recognition starts on that chance."""
LEAST_SPEECH, CLIPPED = _blocks(0.16), _blocks(0.06)
SPEECH, STILL_SPEECH = 0.5, 0.35
CONTEXT = 64
ABOVE_THE_ROOM, LINGER = 1.5, _blocks(1)
"""The network is run for a second after any sound that is this much louder than the room."""


class VoiceDetector:
    """Silero VAD. Its package is not imported, as that limits PyTorch to one thread."""

    def __init__(self) -> None:
        import onnxruntime

        spec = find_spec("silero_vad")
        if spec is None or spec.origin is None:
            raise ModelError("the package silero-vad is not installed")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        path = Path(spec.origin).parent / "data" / "silero_vad.onnx"
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise ModelError(f"silero-vad will not load: {first_line(error)}") from error
        self._levels: deque[float] = deque(maxlen=_blocks(3))
        self.reset()

    def reset(self) -> None:
        self._state = np.zeros((2, 1, 128), np.float32)
        self._context = np.zeros(CONTEXT, np.float32)
        self._awake = LINGER

    def __call__(self, block: np.ndarray) -> float:
        """The probability that this block holds speech."""
        self._levels.append(level := float(np.abs(block[1:] - block[:-1]).sum()))  # without hum
        self._awake = LINGER if level > ABOVE_THE_ROOM * min(self._levels) else self._awake - 1
        if self._awake <= 0:
            return 0.0
        samples = np.concatenate([self._context, block]).astype(np.float32)
        inputs = {"input": samples[None], "state": self._state, "sr": np.array(RATE, np.int64)}
        probability, self._state = self._session.run(None, inputs)
        self._context = samples[-CONTEXT:]
        return float(probability.item())


class Endpointer:
    """Gathers blocks into utterances."""

    def __init__(self) -> None:
        self._before: deque[np.ndarray] = deque(maxlen=LEAD_IN)
        self._during: list[np.ndarray] = []
        self._voiced = self._silent = 0
        self._least = LEAST_SPEECH

    @property
    def in_speech(self) -> bool:
        return bool(self._during)

    @property
    def in_lull(self) -> bool:
        return self._silent >= LULL and self._voiced >= self._least

    @property
    def silence(self) -> float:
        """The seconds since the voice was last heard."""
        return self._silent * BLOCK / RATE

    def so_far(self) -> np.ndarray:
        return np.concatenate(self._during)

    def feed(self, block: np.ndarray, probability: float, clipped: bool = False) -> bool:
        """True when an utterance is as long as a recogniser can take.

        An echo canceller lets only part of a word through, so less of a `clipped` voice will do.
        """
        if not self._during:
            self._before.append(block)
            self._voiced = self._voiced + 1 if probability > SPEECH else 0
            if self._voiced >= (CLIPPED if clipped else START):
                self._least = CLIPPED if clipped else LEAST_SPEECH
                self._during = list(self._before)
            return False
        self._during.append(block)
        self._voiced += probability > SPEECH
        self._silent = 0 if probability > STILL_SPEECH else self._silent + 1
        return len(self._during) >= LONGEST

    def take(self) -> np.ndarray | None:
        """What has been said so far, or None if that was too short for a word. Starts afresh."""
        blocks, voiced = self._during, self._voiced
        self._before.clear()
        self._during, self._voiced, self._silent = [], 0, 0
        return np.concatenate(blocks) if blocks and voiced >= self._least else None
