"""Whisper's network, in 8-bit integers on a CPU, or as published. Both give logits step by step."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from assistant.devices.playback import RATE
from model.core.errors import CancelCheck
from model.runtime.int8.store import converted, session

if TYPE_CHECKING:
    from model.runtime.int8.graph import Weights

FRAME, HOP = 400, 160
Step = Callable[[list[int]], np.ndarray]
"""Takes the tokens that follow those it has had, and gives the next one's logits."""


class Network(Protocol):
    def hear(self, samples: np.ndarray, check: CancelCheck) -> Step:
        """The samples fill the whole window, which is at most 30 seconds."""


def log_mel(samples: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """(1, mels, frames), as Whisper was trained on."""
    padded = np.pad(samples, FRAME // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME)[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1].astype(np.float32))) ** 2
    # Not by BLAS, whose threads go on spinning, and would slow the network that runs next.
    levels = np.log10(np.maximum(np.einsum("fb,bm->mf", power, filters), 1e-10))
    return ((np.maximum(levels, levels.max() - 8) + 4) / 4)[None].astype(np.float32)


def _filters(source: Path) -> np.ndarray:
    from transformers import WhisperFeatureExtractor

    extractor = WhisperFeatureExtractor.from_pretrained(source, local_files_only=True)
    assert extractor.sampling_rate == RATE
    return np.asarray(extractor.mel_filters, np.float32)


class QuickNetwork:
    def __init__(self, folder: Path) -> None:
        self._encoder, self._decoder = (session(folder / f"{x}coder.onnx") for x in ("en", "de"))
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._places, self._filters = (np.load(folder / f"{x}.npy") for x in ("places", "filters"))

    @classmethod
    def load(cls, source: Path) -> "QuickNetwork":
        def convert(weights: "Weights", folder: Path) -> None:
            from model.runtime.int8 import whisper

            whisper.convert(weights, json.loads((source / "config.json").read_bytes()), folder)
            np.save(folder / "filters.npy", _filters(source))

        return converted(source, convert, cls)

    def hear(self, samples: np.ndarray, check: CancelCheck) -> Step:
        heard = self._encoder.run(None, {"x": log_mel(samples, self._filters)})
        feeds = {f"heard{n}": part for n, part in enumerate(heard)}
        past = [part[:, :, :0].copy() for part in heard]

        def step(tokens: list[int]) -> np.ndarray:
            check()
            first = past[0].shape[2]
            total = first + len(tokens)
            feeds.update({f"past{n}": part for n, part in enumerate(past)})
            feeds.update(last=np.array([total - 1], np.int32), total=np.array(total, np.int32))
            x = self._words[tokens] + self._places[first:total]
            logits, *past[:] = self._decoder.run(None, {"x": x[None], **feeds})
            return np.asarray(logits[0, 0])

        return step


class StockNetwork:
    def __init__(self, source: Path, device: str, notify: Callable[[str], None]) -> None:
        from transformers import WhisperForConditionalGeneration

        from model.runtime.devices import DeviceNetwork

        network = WhisperForConditionalGeneration.from_pretrained(source, local_files_only=True)
        self._placed, self._filters = DeviceNetwork(network, device, notify), _filters(source)

    def hear(self, samples: np.ndarray, check: CancelCheck) -> Step:
        import torch

        placed, features = self._placed, torch.tensor(log_mel(samples, self._filters))
        had: list[int] = []
        kept: dict[str, tuple[Any, Any]] = {}  # by device, as it may fall back to the CPU

        def decode(new: int) -> np.ndarray:
            heard, cache = kept.get(placed.device) or (self._encode(features), None)
            tokens = placed.put(torch.tensor([had if cache is None else had[-new:]]))
            output = placed.network(encoder_outputs=(heard,), decoder_input_ids=tokens, cache=cache)
            kept[placed.device] = heard, output.cache
            return np.asarray(output.logits[0, -1].float().cpu())

        def step(tokens: list[int]) -> np.ndarray:
            had.extend(tokens)
            return placed.run(lambda: decode(len(tokens)), check)

        return step

    def _encode(self, features: Any) -> Any:
        """As the encoder's own forward pass, which takes nothing but 30 seconds."""
        from torch.nn.functional import gelu

        encoder = self._placed.network.model.encoder
        x = gelu(encoder.conv2(gelu(encoder.conv1(self._placed.put(features))))).mT
        x = x + encoder.embed_positions.weight[: x.shape[1]]
        for layer in encoder.layers:
            x = layer(x, None)
        return encoder.layer_norm(x)
