"""Whisper and Vosk behind one interface: 16 kHz samples in, words out."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from assistant.audio.microphone import RATE
from assistant.hearing import vosk_models
from assistant.settings import Settings
from model import hub
from model.errors import ModelError, first_line

VOCABULARY = (
    "Describe. Read everything. Repeat. Spell that. Faster. Slower. Hold this. Look again."
    " Stop listening. Start listening. Help. Quit. Next. Back. Pause. Scan this. Live reading."
    " Questions on the dose, expiry date, nuts, total or brand."
)
"""Whisper takes this as what was said before. Without it, it mishears many one-word commands.
It holds no whole question, which Whisper would parrot when it cannot make out a voice.
"""
MIN_LOG_PROBABILITY = -1.0
MIN_VOSK_CONFIDENCE = 0.5


class Recogniser(Protocol):
    def transcribe(self, samples: np.ndarray) -> str | None:
        """The words; empty for a sound that is not speech; None for speech that was unclear."""


class Whisper:
    def __init__(
        self, folder: Path, device: str, notify: Callable[[str], None], wake_word: str = ""
    ) -> None:
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        from model.devices import Placed

        self._processor: Any = WhisperProcessor.from_pretrained(folder, local_files_only=True)
        network = WhisperForConditionalGeneration.from_pretrained(folder, local_files_only=True)
        multilingual = getattr(network.generation_config, "is_multilingual", False)
        self._language = {"language": "en", "task": "transcribe"} if multilingual else {}
        prompt = f"{wake_word}, describe. {VOCABULARY}" if wake_word else VOCABULARY
        self._prompt = self._processor.get_prompt_ids(prompt, return_tensors="pt")
        self._placed = Placed(network, device, notify)

    def transcribe(self, samples: np.ndarray) -> str | None:
        features = self._processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        output = self._placed.run(
            lambda: self._placed.network.generate(
                self._placed.put(features),
                prompt_ids=self._placed.put(self._prompt),
                max_new_tokens=12 + 6 * len(samples) // RATE,
                return_dict_in_generate=True,
                output_scores=True,
                force_unique_generate_call=True,
                **self._language,
            )
        )
        tokens = output.sequences[0, -len(output.scores) :]
        text = self._processor.decode(tokens, skip_special_tokens=True)
        text = re.sub(r"\[.*?\]|\(.*?\)|\*.*?\*|\u266a", "", text).strip()  # "[music]"
        words = re.findall(r"\w+", text.lower())
        if not words or len(set(words)) * 4 < len(words):  # noise sends it round in circles
            return ""
        chances = [
            float(scores.flatten().float().log_softmax(-1)[token])
            for scores, token in zip(output.scores, tokens, strict=True)
        ]
        return text if np.mean(chances) > MIN_LOG_PROBABILITY else None


class Vosk:
    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(folder))

    def transcribe(self, samples: np.ndarray) -> str | None:
        import vosk

        decoder = vosk.KaldiRecognizer(self._model, RATE)
        decoder.SetWords(True)
        decoder.AcceptWaveform((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        words = [
            w for w in json.loads(decoder.FinalResult()).get("result", []) if w["word"] != "[unk]"
        ]
        if words and np.mean([word["conf"] for word in words]) < MIN_VOSK_CONFIDENCE:
            return None
        return " ".join(word["word"] for word in words)


def load_recogniser(
    kind: str, settings: Settings, device: str, notify: Callable[[str], None]
) -> Recogniser:
    try:
        if kind == "vosk":
            return Vosk(vosk_models.locate(settings.vosk))
        return Whisper(hub.verify(settings.whisper), device, notify, settings.wake_word)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"{kind} will not load: {first_line(error)}") from error
