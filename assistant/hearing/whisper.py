"""Whisper, primed with what the user is likely to say."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from assistant.core.settings import Settings
from assistant.devices.playback import RATE
from assistant.hearing.expectation import Expectation
from assistant.hearing.near_misses import as_known_word, with_names
from assistant.hearing.whisper_networks import Network
from model.core.errors import CancelCheck, never_cancelled

OF_QUESTIONS = (
    "Who's, what's, when does and how much start questions"
    " on the dose, expiry date, nuts, brand or total of a thing."
)
"""Whisper takes the commands and then this as what was said before. It holds no whole question,
which Whisper would parrot, and ends with no opening of one, which it would take as said already.
"""
CUTTING_IN = "Stop. Stop."
MIN_LOG_PROBABILITY, SURE_LOG_PROBABILITY = -1.0, -0.6
SHORTEST_WINDOW, SPARE_SECONDS, WHOLE_WINDOW = 10, 5, 30


class Whisper:
    def __init__(
        self, folder: Path, network: Network, settings: Settings, commands: Sequence[str]
    ) -> None:
        self._network, self._one_word = network, [x for x in commands if " " not in x]
        self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        config = json.loads((folder / "generation_config.json").read_bytes())
        marks = ["en", "transcribe"] * config.get("is_multilingual", False)
        marks = ["startofprev", "endoftext", "startoftranscript", *marks, "notimestamps"]
        ids: list[Any] = [self._tokenizer.token_to_id(f"<|{mark}|>") for mark in marks]
        self._before, self._end, *self._start = ids
        self._banned = [x for x in config.get("suppress_tokens") or () if x < self._end]
        self._expected = Expectation(settings.fitted("word_pairs"), self._tokenizer, self._end)
        called = [f"{settings.wake_word}, describe"] * bool(settings.wake_word)
        self._prompt = self._tokens(". ".join([*called, *commands, OF_QUESTIONS]))

    def transcribe(
        self,
        samples: np.ndarray,
        check: CancelCheck = never_cancelled,
        names: Sequence[str] = (),
        cut_in: bool = False,
    ) -> str | None:
        """A short utterance is tried in a short window, which is much quicker.

        The names in view are never in the prompt. Any of them could be a medicine's, and Whisper
        would then turn a spoken "lamotrigine" into the "Lamivudine" that it had been shown.
        """
        likely = self._tokens(CUTTING_IN) if cut_in else []
        prompt = [self._before, *self._prompt, *likely, *self._start]
        short = max(round(len(samples) / RATE) + SPARE_SECONDS, SHORTEST_WINDOW)
        for window in [short] * (short < WHOLE_WINDOW) + [WHOLE_WINDOW]:
            text, confidence = self._decode(samples, window, prompt, check)
            if text and confidence > SURE_LOG_PROBABILITY:
                return with_names(text, names)
        return with_names(text, names) if confidence > MIN_LOG_PROBABILITY else None

    def _tokens(self, text: str) -> list[int]:
        """Text is never taken for one of the model's control tokens, which come last."""
        pieces = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return [piece for piece in pieces if piece < self._end]

    def _decode(
        self, samples: np.ndarray, window: int, prompt: list[int], check: CancelCheck
    ) -> tuple[str, float]:
        """The words, and their mean log probability."""
        samples = samples[: window * RATE]
        step = self._network.hear(np.pad(samples, (0, window * RATE - len(samples))), check)
        tokens: list[int] = []
        chances = []
        for _ in range(12 + 6 * len(samples) // RATE):
            logits = step(tokens[-1:] or prompt)[: self._end + 1]
            logits[self._banned + [self._end] * (not tokens)] = -np.inf
            token = int((logits + self._expected.after(*tokens[-1:])).argmax())
            chances.append(-np.log(np.exp(logits - logits[token]).sum()))
            if token == self._end:
                break
            tokens.append(token)
            half = len(tokens) // 2
            if half > 1 and tokens[:half] == tokens[half:]:  # a short window can make it stammer
                tokens, chances = tokens[:half], chances[:half]
                break
        text = self._tokenizer.decode(tokens)
        text = re.sub(r"\[.*?\]|\(.*?\)|\*.*?\*|\u266a", "", text).strip()  # "[music]"
        words = re.findall(r"\w+", text.lower())
        if not words or len(set(words)) * 4 < len(words):  # noise sends it round in circles
            return "", 0.0
        return as_known_word(text, self._one_word), float(np.mean(chances))
