"""Whisper and Vosk behind one interface: 16 kHz samples in, words out."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from assistant.core.settings import Settings
from assistant.devices.microphone import RATE
from assistant.hearing import vosk_models
from model.core.errors import CancelCheck, ModelError, first_line, never_cancelled
from model.runtime import hub

VOCABULARY = (
    "Describe. Read everything. Repeat. Spell that. Faster. Slower. Hold this. Look again."
    " Stop listening. Start listening. Help. Quit. Next. Back. Pause. Scan this. Live reading."
    " Questions on the dose, expiry date, nuts, total or brand."
)
"""Whisper takes this as what was said before. Without it, it mishears many one-word commands.
It holds no whole question, which Whisper would parrot when it cannot make out a voice.
"""
MIN_LOG_PROBABILITY, SURE_LOG_PROBABILITY = -1.0, -0.6
FRAMES_A_SECOND, SHORTEST_WINDOW, SPARE_SECONDS = 100, 15.0, 6.0
MIN_VOSK_CONFIDENCE = 0.5


class Recogniser(Protocol):
    def transcribe(self, samples: np.ndarray, check: CancelCheck = never_cancelled) -> str | None:
        """The words; empty for a sound that is not speech; None for speech that was unclear."""


class Whisper:
    def __init__(
        self, folder: Path, device: str, notify: Callable[[str], None], wake_word: str = ""
    ) -> None:
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        from model.runtime.devices import DeviceNetwork

        self._processor: Any = WhisperProcessor.from_pretrained(folder, local_files_only=True)
        network = WhisperForConditionalGeneration.from_pretrained(folder, local_files_only=True)
        multilingual = getattr(network.generation_config, "is_multilingual", False)
        self._language = {"language": "en", "task": "transcribe"} if multilingual else {}
        prompt = f"{wake_word}, describe. {VOCABULARY}" if wake_word else VOCABULARY
        self._prompt = self._processor.get_prompt_ids(prompt, return_tensors="pt")
        self._placed = DeviceNetwork(network, device, notify)

    def transcribe(self, samples: np.ndarray, check: CancelCheck = never_cancelled) -> str | None:
        """A short utterance is tried in a short window, which is twice as quick."""
        features = self._processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        seconds = len(samples) / RATE
        window = round(FRAMES_A_SECOND * max(seconds + SPARE_SECONDS, SHORTEST_WINDOW)) // 2 * 2
        if window < features.shape[-1]:
            text, confidence = self._decode(features[..., :window], seconds, check)
            if text and confidence > SURE_LOG_PROBABILITY:
                return text
        text, confidence = self._decode(features, seconds, check)
        return text if confidence > MIN_LOG_PROBABILITY else None

    def _encode(self, features: Any) -> Any:
        """As the encoder's own forward pass, which takes nothing but 30 seconds."""
        from torch.nn.functional import gelu
        from transformers.modeling_outputs import BaseModelOutput

        encoder = self._placed.network.model.encoder
        x = gelu(encoder.conv2(gelu(encoder.conv1(self._placed.put(features))))).mT
        x = x + encoder.embed_positions.weight[: x.shape[1]]
        for layer in encoder.layers:
            x = layer(x, None)
        return BaseModelOutput(encoder.layer_norm(x))

    def _decode(self, features: Any, seconds: float, check: CancelCheck) -> tuple[str, float]:
        """The words, and their mean log probability."""
        output = self._placed.run(
            lambda: self._placed.network.generate(
                encoder_outputs=self._encode(features),
                prompt_ids=self._placed.put(self._prompt),
                max_new_tokens=12 + int(6 * seconds),
                return_dict_in_generate=True,
                output_scores=True,
                force_unique_generate_call=True,
                **self._language,
            ),
            check,
        )
        tokens = output.sequences[0, -len(output.scores) :]
        text = self._processor.decode(tokens, skip_special_tokens=True)
        text = re.sub(r"\[.*?\]|\(.*?\)|\*.*?\*|\u266a", "", text).strip()  # "[music]"
        text = re.sub(r"^(.+[.?!])(?: \1)+$", r"\1", text)  # a short window can make it stammer
        words = re.findall(r"\w+", text.lower())
        if not words or len(set(words)) * 4 < len(words):  # noise sends it round in circles
            return "", 0.0
        chances = [
            float(scores.flatten().float().log_softmax(-1)[token])
            for scores, token in zip(output.scores, tokens, strict=True)
        ]
        return text, float(np.mean(chances))


class Vosk:
    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(folder))

    def transcribe(self, samples: np.ndarray, check: CancelCheck = never_cancelled) -> str | None:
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
